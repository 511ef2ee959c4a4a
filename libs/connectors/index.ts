import type { Catalog, Connector } from '#libs/source';
import { cloudflare } from './cloudflare/index.ts';
import { sql } from './sql/index.ts';

/** Every source that opsgate can reach. */
export const connectors: Connector[] = [cloudflare, sql];

export const catalogs: Catalog[] = connectors.map(({ catalog }) => catalog);
