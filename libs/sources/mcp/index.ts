// The tools of other MCP servers. `opsgate.yaml` says which tools only read, and which need a person's approval.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const mcp: Source = {
  catalog,
  read: () => import('./read/index.ts'),
  write: () => import('./write/index.ts'),
  check: () => import('./read/check.ts'),
};
