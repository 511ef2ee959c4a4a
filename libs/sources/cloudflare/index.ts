import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const cloudflare: Source = {
  catalog,
  read: () => import('./read/index.ts'),
  write: () => import('./write/index.ts'),
  check: () => import('./read/check.ts'),
};
