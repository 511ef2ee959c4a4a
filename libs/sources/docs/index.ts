import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog.ts';

export const docs: Source = { catalog, read: () => import('./read.ts'), check: () => import('./check.ts') };
