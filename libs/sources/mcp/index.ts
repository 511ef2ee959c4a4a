import type { Connector } from '#libs/sources/kit';
import { catalog } from './catalog.ts';

export const mcp: Connector = {
  catalog,
  read: () => import('./read.ts'),
  write: () => import('./write.ts'),
  check: () => import('./check.ts'),
};
