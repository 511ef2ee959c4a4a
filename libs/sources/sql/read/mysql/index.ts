// The MySQL and MariaDB dialect: its driver, and the grammar that the guard reads its queries with.
import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import mysql, { type FieldPacket, type PoolConnection } from 'mysql2';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import { z } from 'zod';
import { CONNECT_TIMEOUT_MS, MAX_RESULT_BYTES, MAX_ROWS, POOL_SIZE } from '../../catalog/limits.ts';
import { words, type Statement } from '../guard/grammar.ts';
import { collect, watchdog, type Diagnosis, type Driver, type Fetched } from '../driver/index.ts';
import { LITERALS } from '../driver/literals.ts';
import { lockTimeoutMs, watchForLock, type Blockers } from '../driver/locks.ts';
import { connectionOptions } from './address.ts';
import { readSchema } from './schema.ts';
import { toField, toParameter, textOf } from './values.ts';

export { grammar } from './grammar.ts';
export const title = 'MySQL';
export const literals = LITERALS.mysql;
export const quote = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : mysql.escapeId(name, true));

const ServerError = z.object({ code: z.string().default('unknown'), errno: z.number(), sqlState: z.string() });

/** MariaDB's error number for a timeout. The driver has names only for MySQL's error numbers. */
const MARIADB_TIMEOUT = 1969;

const ABOUT_NAMES = words(`ER_NON_UNIQ_ERROR ER_BAD_FIELD_ERROR ER_WRONG_FIELD_WITH_GROUP ER_WRONG_GROUP_FIELD
  ER_INVALID_GROUP_FUNC_USE ER_MIX_OF_GROUP_FUNC_AND_FIELDS ER_OPERAND_COLUMNS ER_DERIVED_MUST_HAVE_ALIAS
  ER_SUBQUERY_NO_1_ROW ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT ER_FIELD_IN_ORDER_NOT_SELECT ER_NONUNIQ_TABLE
  ER_TABLEACCESS_DENIED_ERROR ER_COLUMNACCESS_DENIED_ERROR`);

/**
 * Builds the session's settings. The `sql_mode` makes the server read quotes and `COUNT (*)` as the guard does.
 * GROUP_CONCAT cuts its result silently, so its limit is set above `MAX_RESULT_BYTES`, where a cut is reported.
 */
function settings(timeoutMs: number, isMariaDb: boolean): string {
  const own = isMariaDb ? `max_statement_time = ${timeoutMs / 1_000}` : `max_execution_time = ${timeoutMs}`;
  return `SET NAMES utf8mb4, sql_mode = 'ONLY_FULL_GROUP_BY,IGNORE_SPACE', ${own},
    lock_wait_timeout = ${lockSeconds(timeoutMs)}, group_concat_max_len = ${2 * MAX_RESULT_BYTES}, sql_select_limit = DEFAULT`;
}

/** The lock timeout, in whole seconds as the server requires. */
const lockSeconds = (timeoutMs: number): number => Math.max(1, Math.floor(lockTimeoutMs(timeoutMs) / 1_000));

const socketOf = (connection: PoolConnection): Socket => (connection as PoolConnection & { stream: Socket }).stream;

export function createDriver(url: string, timeoutMs: number): Driver {
  const pool = mysql.createPool({
    ...connectionOptions(url),
    connectionLimit: POOL_SIZE,
    connectTimeout: CONNECT_TIMEOUT_MS,
    // The server's limit on prepared statements is shared with the application.
    maxPreparedStatements: 16,
    flags: ['-LOCAL_FILES', '-MULTI_STATEMENTS'],
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
  });
  pool.on('connection', (connection) => {
    // The error event can be ignored: a lost connection fails the query that is using it, and the pool drops it.
    connection.on('error', () => {});
    // An idle connection must not keep a stopping service alive.
    socketOf(connection).unref();
  });
  const connect = promisify(pool.getConnection.bind(pool));
  const versions = new WeakMap<Socket, string>();

  async function readOnly<Result>(read: (connection: PoolConnection) => Promise<Result>): Promise<Result> {
    const connection = await connect();
    const session = connection.promise();
    const socket = socketOf(connection);
    using _ = watchdog(socket, timeoutMs);
    try {
      if (!versions.has(socket)) versions.set(socket, await readVersion(session));
      await session.query(settings(timeoutMs, versions.get(socket)?.includes('MariaDB') ?? false));
      await session.query('START TRANSACTION READ ONLY');
      return await read(connection);
    } finally {
      const isClean = !socket.destroyed && (await session.query('ROLLBACK').catch(() => false));
      if (isClean) connection.release();
      else connection.destroy();
    }
  }

  return {
    diagnose,
    readSchema: (tableNames) => readOnly((connection) => readSchema(connection.promise(), tableNames)),
    execute: (statement) =>
      readOnly((connection) =>
        watchForLock(fetchRows(connection, statement), {
          timeoutMs,
          readBlockers: () => readOnly((other) => readBlockers(other.promise(), connection.threadId)),
          // With a time limit of one second or less, the query times out before its wait for the lock does.
          gaveUp: (error, wasBlocked) =>
            diagnose(error)?.code === 'ER_LOCK_WAIT_TIMEOUT' ||
            (wasBlocked && diagnose(error)?.kind === 'timeout' && timeoutMs <= 1_000),
        }),
      ),
  };
}

async function fetchRows(connection: PoolConnection, { text, values }: Statement): Promise<Fetched> {
  await connection.promise().query(`SET sql_select_limit = ${MAX_ROWS + 1}`);
  return collect(socketOf(connection), (sink) => {
    connection
      .execute({ sql: text, rowsAsArray: true }, values.map(toParameter))
      .on('fields', (fields: FieldPacket[]) => sink.fields(fields.map(toField)))
      .on('result', (row: Parameters<typeof textOf>[0][]) => sink.row(row.map(textOf)))
      .on('error', sink.fail)
      .on('end', sink.end);
  });
}

async function readVersion(session: Connection): Promise<string> {
  const [[row]] = await session.query<RowDataPacket[]>('SELECT version() AS version');
  return String(row?.version);
}

function diagnose(error: unknown): Diagnosis | undefined {
  const { data } = ServerError.safeParse(error);
  if (!data) return undefined;
  const { code, errno, sqlState } = data;
  const isLost = /^(08|28)/.test(sqlState) || ['ER_BAD_DB_ERROR', 'ER_DBACCESS_DENIED_ERROR'].includes(code);
  const kind = code === 'ER_QUERY_TIMEOUT' || errno === MARIADB_TIMEOUT ? 'timeout' : isLost ? 'connection' : 'query';
  return { kind, code, isAboutNames: ABOUT_NAMES.has(code) };
}

// Finds out whether a session is waiting for a lock. An account can always see its own sessions in this table.
const WAITING = `SELECT id FROM information_schema.processlist WHERE id = ? AND state LIKE 'Waiting for%lock'`;

// Finds the sessions that block a query. Other waiting readers are left out: they wait with the query or are served
// before it, and do not block it.
const BLOCKERS = `
  SELECT t.processlist_id AS pid, max(other.lock_status = 'PENDING') AS isQueued
  FROM performance_schema.threads me
  JOIN performance_schema.metadata_locks mine ON mine.owner_thread_id = me.thread_id AND mine.lock_status = 'PENDING'
  JOIN performance_schema.metadata_locks other USING (object_type, object_schema, object_name)
  JOIN performance_schema.threads t ON t.thread_id = other.owner_thread_id AND t.thread_id <> me.thread_id
  WHERE me.processlist_id = ? AND (other.lock_status = 'GRANTED' OR other.lock_type NOT IN ('SHARED_READ', 'SHARED_WRITE'))
  GROUP BY pid ORDER BY pid LIMIT 20`;

async function readBlockers(connection: Connection, pid: number): Promise<Blockers | undefined> {
  const [waiting] = await connection.query<RowDataPacket[]>(WAITING, [pid]);
  if (waiting.length === 0) return undefined;
  // Few accounts may read performance_schema, so a failure here only leaves the blockers unknown.
  const [rows] = await connection.query<RowDataPacket[]>(BLOCKERS, [pid]).catch((): [RowDataPacket[]] => [[]]);
  const pids = (isQueued: number): number[] =>
    rows.filter((row) => Number(row.isQueued) === isQueued).map((row) => Number(row.pid));
  return { holders: pids(0), queued: pids(1) };
}
