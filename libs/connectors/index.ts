import type { Catalog, Connector } from '#libs/source';
import { cloudflare } from './cloudflare/index.ts';

/** Every source that opsgate can reach. */
export const connectors: Connector[] = [cloudflare];

export const catalogs: Catalog[] = connectors.map(({ catalog }) => catalog);
