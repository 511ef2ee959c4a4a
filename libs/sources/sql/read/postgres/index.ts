// The PostgreSQL dialect: its driver, and the grammar that the guard reads its queries with.
import pg from 'pg';
import { CONNECT_TIMEOUT_MS, MAX_ROWS, POOL_SIZE } from '../../catalog/limits.ts';
import type { Statement } from '../guard/grammar.ts';
import { collect, watchdog, type Diagnosis, type Driver, type Fetched, type Row } from '../driver/index.ts';
import { LITERALS } from '../driver/literals.ts';
import { lockTimeoutMs, watchForLock, type Blockers } from '../driver/locks.ts';
import { createSchemaReader } from './schema.ts';
import { decoderFor } from './values.ts';

export { grammar } from './grammar.ts';
export const title = 'PostgreSQL';
export const literals = LITERALS.postgres;
export const quote = (name: string): string => (/^[a-z_][a-z\d_]*$/.test(name) ? name : pg.escapeIdentifier(name));

const UNTYPED_PARAMETER = '42P18';
const LOCK_NOT_AVAILABLE = '55P03';
const AS_TEXT = { getTypeParser: () => (text: string) => text };

/**
 * Starts a read-only transaction. The settings are local to it, so they work behind a pooler such as PgBouncer and end
 * with the transaction.
 */
const begin = (timeoutMs: number): string => `BEGIN READ ONLY;
  SET LOCAL statement_timeout = ${timeoutMs};
  SET LOCAL lock_timeout = ${lockTimeoutMs(timeoutMs)};
  SET LOCAL standard_conforming_strings = on;
  SET LOCAL client_encoding = 'UTF8';
  SET LOCAL DateStyle = ISO;
  SET LOCAL cursor_tuple_fraction = 1;
  SELECT pg_backend_pid() AS pid`;

export function createDriver(url: string, timeoutMs: number): Driver {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'opsgate',
    max: POOL_SIZE,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    allowExitOnIdle: true,
  });
  // Error events can be ignored: a lost connection fails the query that is using it, and the pool drops it.
  const ignore = (): void => {};
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));

  async function readOnly<Result>(
    read: (client: pg.PoolClient, pid: number | undefined) => Promise<Result>,
  ): Promise<Result> {
    const client = await pool.connect();
    // The time limit applies separately to planning and to fetching, so the watchdog allows twice the limit.
    using _ = watchdog(client.connection.stream, 2 * timeoutMs);
    try {
      const results = (await client.query(begin(timeoutMs))) as unknown as pg.QueryResult<{ pid: number }>[];
      return await read(client, results.at(-1)?.rows[0]?.pid);
    } finally {
      await client.query('ROLLBACK').then(() => client.release(), client.release.bind(client));
    }
  }

  const readSchema = createSchemaReader();
  return {
    diagnose,
    readSchema: (tableNames) => readOnly((client) => readSchema(client, tableNames)),
    execute: (statement) =>
      readOnly((client, pid) =>
        watchForLock(fetchRows(client, statement), {
          timeoutMs,
          readBlockers: () => readOnly((other) => readBlockers(other, pid)),
          gaveUp: (error) => diagnose(error)?.code === LOCK_NOT_AVAILABLE,
        }),
      ),
  };
}

async function fetchRows(client: pg.PoolClient, { text, values }: Statement): Promise<Fetched> {
  // The extended protocol accepts only one statement, and a cursor accepts only a query that writes nothing.
  const declare = { text: `DECLARE result NO SCROLL CURSOR FOR ${text}`, values, queryMode: 'extended' };
  await client.query(declare);
  return collect(client.connection.stream, (sink) => {
    const config = { text: `FETCH ${MAX_ROWS + 1} FROM result`, rowMode: 'array', types: AS_TEXT };
    let isFirst = true;
    const fetch = new pg.Query<Row>(config).on('row', (row, result) => {
      if (isFirst && result) {
        sink.fields(result.fields.map(({ name, dataTypeID }) => ({ name, decode: decoderFor(dataTypeID) })));
      }
      isFirst = false;
      sink.row(row);
    });
    client.query(fetch.on('end', sink.end).on('error', sink.fail));
  });
}

function diagnose(error: unknown): Diagnosis | undefined {
  if (!(error instanceof pg.DatabaseError)) return undefined;
  const { code = '', position } = error;
  const kind = code === '57014' ? 'timeout' : /^(08|28|3D|53300|57P)/.test(code) ? 'connection' : 'query';
  // An error with a position was found in the text, before any value was bound or any row read.
  return { kind, code, isAboutNames: code === UNTYPED_PARAMETER || (code.startsWith('42') && position !== undefined) };
}

const BLOCKERS = `
  WITH RECURSIVE ahead (pid) AS (
    SELECT unnest(pg_blocking_pids($1)) UNION SELECT unnest(pg_blocking_pids(pid)) FROM ahead)
  SELECT pid, cardinality(pg_blocking_pids(pid)) > 0 AS "isQueued" FROM ahead ORDER BY pid LIMIT 20`;

async function readBlockers(client: pg.ClientBase, pid: number | undefined): Promise<Blockers | undefined> {
  const { rows } = await client.query<{ pid: number; isQueued: boolean }>(BLOCKERS, [pid]);
  const pids = (isQueued: boolean): number[] => rows.filter((row) => row.isQueued === isQueued).map((row) => row.pid);
  return rows.length > 0 ? { holders: pids(false), queued: pids(true) } : undefined;
}
