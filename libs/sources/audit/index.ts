import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const audit: Source = { catalog, read: () => import('./read/index.ts') };
