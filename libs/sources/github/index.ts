// GitHub: reads the issues of the repositories that the policy lists, triages them, and creates or closes an issue once
// a person approves.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const github: Source = {
  catalog,
  read: () => import('./read/index.ts'),
  write: () => import('./write/index.ts'),
  check: () => import('./read/check.ts'),
};
