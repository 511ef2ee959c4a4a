import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog.ts';

export const audit: Source = { catalog, read: () => import('./read.ts') };
