import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { Kysely, PostgresDialect, sql, SqliteDialect, type Dialect } from 'kysely';
import { Migrator } from 'kysely/migration';
import { LRUCache } from 'lru-cache';
import type { Environment } from '#libs/config';
import { messageOf, OpsError } from '#libs/errors';
import { migrationsFor, type Database, type Engine } from './schema.ts';

const WAIT_MS = 10_000;
const STATEMENT_MS = 30_000;

/** Where the record is kept. */
export interface Location {
  engine: Engine;
  /** A file's path, or a server's URL. */
  address: string;
  checkpointFile: string;
}

export function locate({ AUDIT_DATABASE_URL: url }: Environment, directory: string): Location {
  if (url === undefined) {
    const checkpointFile = join(directory, 'audit-checkpoint.json');
    return { engine: 'sqlite', address: join(directory, 'audit.db'), checkpointFile };
  }
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new OpsError('AUDIT_DATABASE_URL: Use an address such as postgres://user:password@host/audit.', {
      code: 'settings_invalid',
    });
  }
  return { engine: 'postgres', address: url, checkpointFile: join(directory, 'audit-checkpoint.postgres.json') };
}

export async function openForReading({ engine, address }: Location): Promise<Database> {
  if (engine === 'postgres') return new Kysely({ dialect: await postgres(address) });
  if (!existsSync(address)) {
    throw new OpsError(`There is no audit log at ${address}. Check OPSGATE_DATA_DIR.`, { code: 'audit_missing' });
  }
  return new Kysely({ dialect: sqlite(new DatabaseSync(address, { readOnly: true, timeout: WAIT_MS })) });
}

/** Creates the record, or brings its schema up to date. */
export async function openForWriting({ engine, address, checkpointFile }: Location): Promise<Database> {
  mkdirSync(dirname(checkpointFile), { recursive: true, mode: 0o700 });
  const db: Database = new Kysely({ dialect: engine === 'sqlite' ? sqliteWriter(address) : await postgres(address) });
  const provider = { getMigrations: async () => migrationsFor(engine) };
  try {
    // Kysely wraps migrations in a transaction on PostgreSQL only.
    if (engine === 'sqlite') await sql`begin immediate`.execute(db);
    const { error } = await new Migrator({ db, provider }).migrateToLatest();
    if (error) throw error;
    if (engine === 'sqlite') await sql`commit`.execute(db);
    return db;
  } catch (cause) {
    await db.destroy();
    const remedy = 'Check AUDIT_DATABASE_URL or OPSGATE_DATA_DIR, and that no newer opsgate wrote it.';
    throw new OpsError(`The audit database cannot be opened (${messageOf(cause)}). ${remedy}`, {
      code: 'audit_unavailable',
      cause,
    });
  }
}

function sqliteWriter(path: string): Dialect {
  closeSync(openSync(path, 'a', 0o600));
  const connection = new DatabaseSync(path, { timeout: WAIT_MS });
  connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  // A large batch dirties thousands of index pages. With less room, each would be written several times over.
  connection.exec('PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 16000');
  return sqlite(connection);
}

/** Kysely expects the interface of better-sqlite3. */
function sqlite(connection: DatabaseSync): Dialect {
  const prepared = new LRUCache<string, StatementSync>({ max: 16, memoMethod: (text) => connection.prepare(text) });
  return new SqliteDialect({
    database: {
      close: () => connection.close(),
      get inTransaction() {
        return connection.isTransaction;
      },
      prepare(text) {
        const statement = prepared.memo(text);
        return {
          reader: statement.columns().length > 0,
          all: (values) => statement.all(...(values as SQLInputValue[])),
          run: (values) => statement.run(...(values as SQLInputValue[])),
          iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
        };
      },
    },
  });
}

async function postgres(connectionString: string): Promise<Dialect> {
  const { Pool, TypeOverrides, types } = await import('pg');
  const numbers = new TypeOverrides();
  for (const type of [types.builtins.INT8, types.builtins.NUMERIC]) numbers.setTypeParser(type, Number);
  const pool = new Pool({
    connectionString,
    types: numbers,
    max: 2,
    connectionTimeoutMillis: WAIT_MS,
    statement_timeout: STATEMENT_MS,
    // A replica that stalls in the middle of a write must not hold up the others for ever.
    idle_in_transaction_session_timeout: STATEMENT_MS,
  });
  // A broken connection fails its next statement, which reports it. Unheard, the event would end the process.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return new PostgresDialect({ pool });
}
