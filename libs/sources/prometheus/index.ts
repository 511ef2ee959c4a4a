// Prometheus, or any server with its query API: metrics, in PromQL. Read-only.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const prometheus: Source = {
  catalog,
  read: () => import('./read/index.ts'),
  check: () => import('./read/index.ts'),
};
