import type { Catalog, Source } from '#libs/sources/kit';
import { audit } from './audit/index.ts';
import { cloudflare } from './cloudflare/index.ts';
import { docs } from './docs/index.ts';
import { github } from './github/index.ts';
import { loki } from './loki/index.ts';
import { mcp } from './mcp/index.ts';
import { prometheus } from './prometheus/index.ts';
import { sql } from './sql/index.ts';
import { streams } from './streams/index.ts';
import { tempo } from './tempo/index.ts';

/** Every source that opsgate can reach. */
export const allSources: Source[] = [
  // In the order that help and doctor list them.
  cloudflare,
  sql,
  prometheus,
  loki,
  tempo,
  streams,
  github,
  docs,
  mcp,
  audit,
];

export const catalogs: Catalog[] = allSources.map(({ catalog }) => catalog);
