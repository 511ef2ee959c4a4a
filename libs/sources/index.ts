// The registry of sources: the systems that opsgate can read, and in some cases change. Each has a folder here, with
// `catalog/` (what every service knows of it), `read/` and, if it can be changed, `write/`. `kit/` defines what a
// source is. Services import this list. Libraries take it as an argument, so that none depends on a particular source.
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

/** In the order in which help and `opsgate doctor` list them. */
export const allSources: Source[] = [cloudflare, sql, prometheus, loki, tempo, streams, github, docs, mcp, audit];

export const catalogs: Catalog[] = allSources.map(({ catalog }) => catalog);
