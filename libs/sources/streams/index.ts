import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog.ts';

export const streams: Source = { catalog, read: () => import('./read.ts'), check: () => import('./check.ts') };
