import { once } from 'node:events';
import { stringify } from 'csv-stringify/sync';
import ms, { type StringValue } from 'ms';
import { clip, commandName, resolveWindow, type Window } from '#libs/base';
import type { Environment } from '#libs/config';
import { parseQuery } from '#libs/logql';
import { textTable } from '#libs/replies';
import { createAuditClient, type AuditClient, type AuditEntry, type EntryQuery } from '#libs/runtime';
import { findApiKey } from '../../client.ts';
import { localUrl, readDataFile } from '../../data-directory/files.ts';
import { usage } from '../../usage.ts';

/** A table is limited, because all its rows are held in memory. The other formats print each row as it arrives. */
const MAX_TABLE_ROWS = 5_000;
const DETAIL_CHARS = 160;
const COLUMNS = ['at', 'level', 'service', 'kind', 'actor', 'place', 'request_id', 'detail'];

export interface QueryOptions {
  since?: string;
  from?: string;
  to?: string;
  limit: string;
  forward?: boolean;
  format: 'table' | 'jsonl' | 'csv';
}

type Row = Record<string, unknown>;

export async function queryAudit(env: Environment, query: string, options: QueryOptions): Promise<void> {
  const { format } = options;
  const limit = Number(options.limit);
  if (!Number.isSafeInteger(limit) || limit < 1) throw usage('--limit takes a whole number above zero.');
  if (format === 'table' && limit > MAX_TABLE_ROWS)
    throw usage(`A table holds ${MAX_TABLE_ROWS} rows. Add --format csv.`);
  const window = queryWindow(options);
  const isLogQuery = parseQuery(query).kind === 'logs';
  const client = connect(env);

  if (isLogQuery) {
    const direction = options.forward ? 'forward' : 'backward';
    return print(eventRows(client, { query, ...window, limit, direction }), COLUMNS, format);
  }
  if (options.since ?? options.from) throw usage('A metric query has its own range, such as [7d]. Give only --to.');
  const series = await client.instant(query, window.to);
  const columns = [...new Set(series.flatMap(({ labels }) => Object.keys(labels))), 'value'];
  const rows = series.map(({ labels, value }) => ({ ...labels, value }));
  return print(rows, columns, format);
}

function connect(env: Environment): AuditClient {
  const key = findApiKey(env);
  if (!key) throw usage(`Start opsgate with "${commandName()} up", or set OPSGATE_AUDIT_URL and OPSGATE_API_KEY.`);
  // Without this check, the API key of a remote system would be sent to a local audit service.
  if (env.OPSGATE_URL && !env.OPSGATE_AUDIT_URL) throw usage('OPSGATE_URL is set. Set OPSGATE_AUDIT_URL too.');
  const url =
    env.OPSGATE_AUDIT_URL ??
    readDataFile(env, 'running.json')?.auditUrl ??
    localUrl(env.OPSGATE_HOST ?? '127.0.0.1', env.OPSGATE_AUDIT_PORT ?? 8471);
  return createAuditClient({ url, key });
}

function queryWindow({ since, from, to }: QueryOptions): Window {
  if (since && from) throw usage('Give --since or --from, not both.');
  const hours = since === undefined ? undefined : /[a-z]/i.test(since) && ms(since.trim() as StringValue) / 3_600_000;
  if (hours !== undefined && !(hours && hours > 0)) throw usage('--since takes a duration such as 90m or 7d.');
  // A window ends on a whole second, so a second is added to include the events of the current second.
  const asOf = new Date(Date.now() + 1_000).toISOString();
  return resolveWindow({ hours, from, to }, { asOf, timezone: Intl.DateTimeFormat().resolvedOptions().timeZone });
}

async function* eventRows(client: AuditClient, query: EntryQuery): AsyncIterable<Row> {
  let count = 0;
  for await (const entry of client.entries({ ...query, limit: query.limit + 1 })) {
    if (++count <= query.limit) yield eventRow(entry);
    else console.error(`There are more than ${query.limit} events. Raise --limit, or narrow the query.`);
  }
  if (count === 0) console.error(`No event matches between ${query.from} and ${query.to}.`);
}

function eventRow({ at, labels: { level, service }, event }: AuditEntry): Row {
  const { kind, actor, place, request_id, ...detail } = event;
  return { at, level, service, kind, actor, place, request_id, detail };
}

async function print(
  rows: AsyncIterable<Row> | Row[],
  columns: string[],
  format: QueryOptions['format'],
): Promise<void> {
  if (format === 'table') {
    const cells = (await Array.fromAsync(rows)).map((row) => columns.map((column) => formatCell(row[column])));
    if (cells.length > 0) console.log(textTable([columns, ...cells]));
    return;
  }
  // Formulas are escaped, because a spreadsheet would run a cell that starts with "=".
  const csv = (values: unknown[]): string => stringify([values], { escape_formulas: true });
  if (format === 'csv') process.stdout.write(csv(columns));
  for await (const row of rows) {
    const line = format === 'csv' ? csv(columns.map((column) => row[column])) : `${JSON.stringify(row)}\n`;
    if (!process.stdout.write(line)) await once(process.stdout, 'drain');
  }
}

function formatCell(value: unknown = ''): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return clip(text, DETAIL_CHARS);
}
