// PostgreSQL, MySQL and MariaDB. Read-only. Every query is parsed and checked in `read/guard/` before it is sent, and
// the personal data in its result is replaced by tokens.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const sql: Source = { catalog, read: () => import('./read/index.ts'), check: () => import('./read/check.ts') };
