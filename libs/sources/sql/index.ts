import type { Connector } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const sql: Connector = { catalog, read: () => import('./read/index.ts'), check: () => import('./check.ts') };
