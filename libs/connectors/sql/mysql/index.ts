import type { Socket } from 'node:net';
import { promisify } from 'node:util';
import mysql, { type FieldPacket, type PoolConnection } from 'mysql2';
import { z } from 'zod';
import { CONNECT_TIMEOUT_MS, MAX_RESULT_BYTES, MAX_ROWS, POOL_SIZE } from '../catalog/limits.ts';
import { words } from '../guard/grammar.ts';
import { collect, watchdog, type Diagnosis, type Driver } from '../read/driver.ts';
import { readSchema } from './schema.ts';
import { fieldOf, parameterOf, textOf } from './values.ts';

export { grammar } from './grammar.ts';
export const title = 'MySQL';
export const quote = (name: string): string => (/^[a-z_]\w*$/i.test(name) ? name : mysql.escapeId(name, true));

const ServerError = z.object({ code: z.string().default('unknown'), sqlState: z.string() });

const ABOUT_NAMES = words(`ER_NON_UNIQ_ERROR ER_BAD_FIELD_ERROR ER_WRONG_FIELD_WITH_GROUP ER_WRONG_GROUP_FIELD
  ER_INVALID_GROUP_FUNC_USE ER_MIX_OF_GROUP_FUNC_AND_FIELDS ER_OPERAND_COLUMNS ER_DERIVED_MUST_HAVE_ALIAS
  ER_SUBQUERY_NO_1_ROW ER_WRONG_PARAMCOUNT_TO_NATIVE_FCT ER_FIELD_IN_ORDER_NOT_SELECT ER_NONUNIQ_TABLE
  ER_TABLEACCESS_DENIED_ERROR ER_COLUMNACCESS_DENIED_ERROR`);

/**
 * The mode makes the server read quotes, and `COUNT (*)`, as the guard does. GROUP_CONCAT cuts its result in silence,
 * so its limit is put past ours, which is reported.
 */
const settings = (timeoutMs: number): string => `SET NAMES utf8mb4, sql_mode = 'ONLY_FULL_GROUP_BY,IGNORE_SPACE',
  max_execution_time = ${timeoutMs}, group_concat_max_len = ${2 * MAX_RESULT_BYTES}, sql_select_limit = DEFAULT`;

const socketOf = (connection: PoolConnection): Socket => (connection as PoolConnection & { stream: Socket }).stream;

export function createDriver(url: string, timeoutMs: number): Driver {
  const pool = mysql.createPool({
    uri: url,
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
    // A lost connection fails the query that is using it, and the pool drops it.
    connection.on('error', () => {});
    // An idle one must not keep a stopping service alive.
    socketOf(connection).unref();
  });
  const connect = promisify(pool.getConnection.bind(pool));

  async function readOnly<Result>(read: (connection: PoolConnection) => Promise<Result>): Promise<Result> {
    const connection = await connect();
    const session = connection.promise();
    const socket = socketOf(connection);
    using _ = watchdog(socket, timeoutMs);
    try {
      await session.query(settings(timeoutMs));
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
    execute: ({ text, values }) =>
      readOnly(async (connection) => {
        await connection.promise().query(`SET sql_select_limit = ${MAX_ROWS + 1}`);
        return collect(socketOf(connection), (sink) => {
          connection
            .execute({ sql: text, rowsAsArray: true }, values.map(parameterOf))
            .on('fields', (fields: FieldPacket[]) => sink.fields(fields.map(fieldOf)))
            .on('result', (row: Parameters<typeof textOf>[0][]) => sink.row(row.map(textOf)))
            .on('error', sink.fail)
            .on('end', sink.end);
        });
      }),
  };
}

function diagnose(error: unknown): Diagnosis | undefined {
  const { data } = ServerError.safeParse(error);
  if (!data) return undefined;
  const { code, sqlState } = data;
  const isLost = /^(08|28)/.test(sqlState) || ['ER_BAD_DB_ERROR', 'ER_DBACCESS_DENIED_ERROR'].includes(code);
  const kind = code === 'ER_QUERY_TIMEOUT' ? 'timeout' : isLost ? 'connection' : 'query';
  return { kind, code, isAboutNames: ABOUT_NAMES.has(code) };
}
