import type { Connector } from '#libs/source';
import { catalog } from './catalog/index.ts';

export const sql: Connector = { catalog, read: () => import('./read/index.ts'), check: () => import('./check.ts') };
