// Builds and sends the GraphQL queries for a batch of zones or an account, and splits any that is too heavy.
import pMap from 'p-map';
import { z } from 'zod';
import { OpsError, type Window } from '#libs/base';
import type { CloudflareApi, Zone } from '../api.ts';
import { parse } from '../kit/parse.ts';
import { dateFilter, DAY_SECONDS, splitWindow, timeFilter, windowSeconds } from './window.ts';

/** The most rows that Cloudflare returns for one dataset of one zone. */
export const MAX_ROWS = 10_000;
/** The limit on zones times datasets in a query. Cloudflare's own cap is unpublished, but it has refused 50. */
const MAX_NODES = 20;
/** One zone goes nearer to that cap, because finding it too high costs only one more call. */
const MAX_NODES_ALONE = 40;
/** How many times a query that Cloudflare finds too heavy is halved before the read fails. */
const MAX_HALVINGS = 5;

/** The `plan` of an owner that is an account. */
export const ACCOUNT = 'account';

/** The zone or account that rows belong to. `hosts` are the only ones that are wanted of a zone. */
export type Owner = Zone & { hosts?: string[] };

/** What to read from one analytics dataset. */
export interface Selection<Row> {
  dataset: string;
  fields: string;
  row: z.ZodType<Row>;
  window: Window;
  /** The dataset has one row for each UTC day. */
  daily?: boolean;
  /** Conditions that apply in addition to the window. */
  filter?: object;
  orderBy?: string | undefined;
  /** The number of rows to keep in a ranking. Without a limit, every row is wanted. */
  limit?: number | undefined;
  /** Splits the window even if the plan would allow it whole, so that each slice fits in a page. */
  widestSeconds?: number;
}

/** One field of a query: a selection for one slice of its window. */
export interface Node<Row> {
  selection: Selection<Row>;
  slice: Window;
}

/** One zone's rows for one node. */
export interface Page<Row> {
  zone: string;
  selection: Selection<Row>;
  rows: Row[];
  /** Whether the page reached its row limit, in which case more rows may exist. */
  full: boolean;
}

interface Batch<Row> {
  zones: NonEmpty<Owner>;
  nodes: Node<Row>[];
  bulk: boolean;
}

export function nodesPerQuery(zones: Owner[]): number {
  return zones.length === 1 ? MAX_NODES_ALONE : Math.floor(MAX_NODES / zones.length);
}

/**
 * Reads every zone and node of a batch, in queries that are small enough for Cloudflare to run. A zone that Cloudflare
 * omits from a reply has no pages at all.
 */
export async function queryPages<Row>(api: CloudflareApi, batch: Batch<Row>): Promise<Page<Row>[]> {
  const omitted = new Set<string>();
  async function read(part: Batch<Row>, halvings: number): Promise<Page<Row>[]> {
    try {
      const pages = await sendQuery(api, part);
      for (const { name } of part.zones) if (!pages.some(({ zone }) => zone === name)) omitted.add(name);
      return pages;
    } catch (error) {
      const isTooMuch = error instanceof OpsError && error.code === 'cloudflare_too_complex';
      const smaller = isTooMuch && halvings < MAX_HALVINGS ? halve(part) : [];
      if (smaller.length < 2) throw error;
      // Read one half at a time. If halving does not help, the first failure then ends the read after few queries.
      return (await pMap(smaller, (half) => read(half, halvings + 1), { concurrency: 1 })).flat();
    }
  }
  const pages = await pMap(chunks(batch.nodes, nodesPerQuery(batch.zones)), (nodes) => read({ ...batch, nodes }, 0));
  return pages.flat().filter(({ zone }) => !omitted.has(zone));
}

/**
 * Splits a batch that Cloudflare found too heavy: by zones, then by nodes, and only then within a slice. Splitting a
 * slice comes last because a ranking that is merged from parts of a window may be approximate.
 */
function halve<Row>(batch: Batch<Row>): Batch<Row>[] {
  const { zones, nodes } = batch;
  if (zones.length > 1) return halves(zones).map((half) => ({ ...batch, zones: half }));
  if (nodes.length > 1) return halves(nodes).map((half) => ({ ...batch, nodes: half }));
  return nodes.flatMap(({ selection, slice }) => {
    const unit = selection.daily ? DAY_SECONDS : 60;
    const slices = splitWindow(slice, Math.ceil(windowSeconds(slice) / 2 / unit) * unit);
    return slices.map((half) => ({ ...batch, nodes: [{ selection, slice: half }] }));
  });
}

async function sendQuery<Row>(api: CloudflareApi, { zones, nodes, bulk }: Batch<Row>): Promise<Page<Row>[]> {
  const [{ account, plan }] = zones;
  const filters = nodes.map(({ selection: { daily, filter }, slice }, index) => [
    `filter${index}`,
    { ...(daily ? dateFilter : timeFilter)(slice), ...filter },
  ]);
  const tags = plan === ACCOUNT ? { accountTag: account.id } : { zoneTags: zones.map(({ id }) => id) };
  const kind = plan === ACCOUNT ? 'account' : 'zone';
  const viewer = await api.graphql(
    account,
    queryText(kind, nodes),
    { ...tags, ...Object.fromEntries(filters) },
    { bulk },
  );
  const owners = parse(z.array(z.looseObject({})), parse(z.looseObject({}), viewer)[`${kind}s`]);

  return zones.flatMap((zone) => {
    const own = owners.find((owner) => owner[`${kind}Tag`] === zone.id);
    if (own === undefined) return [];
    return nodes.map(({ selection }, index) => {
      const rows = parse(z.array(selection.row), own[`rows${index}`]);
      return { zone: zone.name, selection, rows, full: rows.length >= (selection.limit ?? MAX_ROWS) };
    });
  });
}

const SCOPES = {
  zone: { type: 'Zone', variable: '$zoneTags: [string!]', field: 'zones(filter: { zoneTag_in: $zoneTags })' },
  account: {
    type: 'Account',
    variable: '$accountTag: string!',
    field: 'accounts(filter: { accountTag: $accountTag })',
  },
};

function queryText(kind: keyof typeof SCOPES, nodes: Node<unknown>[]): string {
  const { type, variable, field } = SCOPES[kind];
  const variables = nodes.map(
    ({ selection: { dataset } }, index) =>
      `$filter${index}: ${type}${dataset.charAt(0).toUpperCase()}${dataset.slice(1)}Filter_InputObject!`,
  );
  const fields = nodes.map(({ selection: { dataset, limit = MAX_ROWS, orderBy, ...selection } }, index) => {
    const order = orderBy === undefined ? '' : `, orderBy: [${orderBy}]`;
    return `rows${index}: ${dataset}(filter: $filter${index}, limit: ${limit}${order}) { ${selection.fields} }`;
  });
  return `query (${variable}, ${variables.join(', ')}) {
    viewer { ${field} { ${kind}Tag ${fields.join(' ')} } }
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
