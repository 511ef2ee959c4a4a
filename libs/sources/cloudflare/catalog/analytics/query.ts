// Builds and sends the GraphQL queries for one batch of zones, and splits a query that Cloudflare finds too heavy.
import pMap from 'p-map';
import { z } from 'zod';
import { OpsError, type Window } from '#libs/base';
import type { CloudflareApi, Zone } from '../api.ts';
import { parse } from '../kit/parse.ts';
import { dateFilter, DAY_SECONDS, splitWindow, timeFilter, windowMinutes } from './window.ts';

/** The most rows that Cloudflare returns for one dataset of one zone. */
export const MAX_ROWS = 10_000;
/** The limit on zones times datasets in a query. Cloudflare's own cap is unpublished, but it has refused 50. */
const MAX_NODES = 20;
/** How many times a query that Cloudflare finds too heavy is halved before the read fails. */
const MAX_HALVINGS = 5;

/** What to read from one of a zone's analytics datasets. */
export interface Selection<Row> {
  dataset: string;
  fields: string;
  row: z.ZodType<Row>;
  /** The dataset has one row for each UTC day. */
  daily?: boolean;
  /** Conditions that apply in addition to the window and the batch's conditions. */
  filter?: object;
  orderBy?: string;
  /** The number of rows to keep in a ranking. Without a limit, every row is wanted. */
  limit?: number;
  /** Whether to also ask for the total count, because adding up a truncated page would not give the total. */
  withTotal?: boolean;
}

/** One zone's rows for one slice of the window. */
export interface Page<Row> {
  zone: string;
  rows: Row[];
  /** Whether the page reached its row limit, in which case more rows may exist. */
  full: boolean;
  total: number;
}

export interface Batch {
  zones: NonEmpty<Zone>;
  slices: Window[];
  /** Extra filters. They are joined with AND, so they narrow the selection's filter and cannot replace part of it. */
  conditions: object[];
  bulk: boolean;
}

const Viewer = z.object({ zones: z.array(z.looseObject({ zoneTag: z.string() })) });
const Totals = z.array(z.object({ count: z.number() })).default([]);

/**
 * Reads every zone and slice of a batch, in queries that are small enough for Cloudflare to run. A zone that Cloudflare
 * omits from its reply has no pages.
 */
export async function queryPages<Row>(
  api: CloudflareApi,
  batch: Batch,
  selection: Selection<Row>,
): Promise<Page<Row>[]> {
  async function read(part: Batch, halvings: number): Promise<Page<Row>[]> {
    try {
      return await sendQuery(api, part, selection);
    } catch (error) {
      const isTooMuch = error instanceof OpsError && error.code === 'cloudflare_too_complex';
      const smaller = isTooMuch && halvings < MAX_HALVINGS ? halve(part, selection) : [];
      if (smaller.length < 2) throw error;
      // Read one half at a time. If halving does not help, the first failure then ends the read after few queries.
      return (await pMap(smaller, (half) => read(half, halvings + 1), { concurrency: 1 })).flat();
    }
  }
  const slicesPerQuery = Math.floor(MAX_NODES / batch.zones.length / (selection.withTotal ? 2 : 1));
  return (await pMap(chunks(batch.slices, slicesPerQuery), (slices) => read({ ...batch, slices }, 0))).flat();
}

/**
 * Splits a batch that Cloudflare found too heavy: by zones, then by slices, and only then within a slice. Splitting a
 * slice comes last because a ranking that is merged from parts of a window may be approximate.
 */
function halve(batch: Batch, { daily }: Selection<unknown>): Batch[] {
  const { zones, slices } = batch;
  if (zones.length > 1) return halves(zones).map((half) => ({ ...batch, zones: half }));
  if (slices.length > 1) return halves(slices).map((half) => ({ ...batch, slices: half }));
  const unit = daily ? DAY_SECONDS : 60;
  return slices
    .flatMap((slice) => splitWindow(slice, Math.ceil((windowMinutes(slice) * 60) / 2 / unit) * unit))
    .map((half) => ({ ...batch, slices: [half] }));
}

async function sendQuery<Row>(
  api: CloudflareApi,
  { zones, slices, conditions, bulk }: Batch,
  selection: Selection<Row>,
): Promise<Page<Row>[]> {
  const filter = { ...selection.filter, ...(conditions.length > 0 && { AND: conditions }) };
  const during = selection.daily ? dateFilter : timeFilter;
  const filters = slices.map((slice, index) => [`filter${index}`, { ...during(slice), ...filter }] as const);
  const variables = { zoneTags: zones.map(({ id }) => id), ...Object.fromEntries(filters) };
  const query = queryText(selection, slices.length);
  const viewer = parse(Viewer, await api.graphql(zones[0].account, query, variables, { bulk }));

  const Rows = z.array(selection.row);
  return zones.flatMap((zone) => {
    const nodes = viewer.zones.find(({ zoneTag }) => zoneTag === zone.id);
    if (nodes === undefined) return [];
    return slices.map((_, index) => {
      const rows = parse(Rows, nodes[`rows${index}`]);
      const total = parse(Totals, nodes[`total${index}`])[0]?.count ?? 0;
      return { zone: zone.name, rows, full: rows.length >= (selection.limit ?? MAX_ROWS), total };
    });
  });
}

function queryText({ dataset, fields, orderBy, limit, withTotal }: Selection<unknown>, slices: number): string {
  const filterType = `Zone${dataset.charAt(0).toUpperCase()}${dataset.slice(1)}Filter_InputObject!`;
  const order = orderBy === undefined ? '' : `, orderBy: [${orderBy}]`;
  const indexes = Array.from({ length: slices }, (_, index) => index);
  const variables = indexes.map((index) => `$filter${index}: ${filterType}`);
  const nodes = indexes.flatMap((index) => [
    `rows${index}: ${dataset}(filter: $filter${index}, limit: ${limit ?? MAX_ROWS}${order}) { ${fields} }`,
    ...(withTotal ? [`total${index}: ${dataset}(filter: $filter${index}, limit: 1) { count }`] : []),
  ]);
  return `query ($zoneTags: [string!], ${variables.join(', ')}) {
    viewer { zones(filter: { zoneTag_in: $zoneTags }) { zoneTag ${nodes.join(' ')} } }
  }`;
}

export type NonEmpty<Item> = [Item, ...Item[]];

/** Groups the items by key. */
export function partition<Item>(items: Item[], key: (item: Item, index: number) => unknown): NonEmpty<Item>[] {
  return [...Map.groupBy(items, key).values()].filter((group): group is NonEmpty<Item> => group.length > 0);
}

export function chunks<Item>(items: Item[], size: number): NonEmpty<Item>[] {
  return partition(items, (_, index) => Math.floor(index / size));
}

export function halves<Item>(items: Item[]): NonEmpty<Item>[] {
  return chunks(items, Math.ceil(items.length / 2));
}
