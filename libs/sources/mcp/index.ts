import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog.ts';

export const mcp: Source = {
  catalog,
  read: () => import('./read.ts'),
  write: () => import('./write.ts'),
  check: () => import('./check.ts'),
};
