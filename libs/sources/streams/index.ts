// An application's Redis Streams: their entries, lag and stuck consumers. Read-only.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const streams: Source = {
  catalog,
  read: () => import('./read/index.ts'),
  check: () => import('./read/check.ts'),
};
