// Cloudflare: questions about zones, DNS, traffic, rules, R2 and the audit log, and a short list of approved changes.
// `catalog/` describes the source and holds its recipes. `read/` sends the reads and turns writes into steps of a plan.
// `write/` applies approved steps, and only the approval service loads it.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const cloudflare: Source = {
  catalog,
  read: () => import('./read/index.ts'),
  write: () => import('./write/index.ts'),
  check: () => import('./read/check.ts'),
};
