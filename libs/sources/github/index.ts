import type { Connector } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const github: Connector = {
  catalog,
  read: () => import('./read/index.ts'),
  write: () => import('./write/index.ts'),
  check: () => import('./check.ts'),
};
