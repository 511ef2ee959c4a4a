import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { Kysely, sql, SqliteDialect, type Dialect } from 'kysely';
import { Migrator } from 'kysely/migration';
import { LRUCache } from 'lru-cache';
import { messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { MIGRATION_LOCK, postgres } from './postgres.ts';
import { migrationsFor, type Database, type Engine } from './schema.ts';

const WAIT_MS = 10_000;

/** Where the audit log is kept. */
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

/** Creates the audit log, or brings its schema up to date. */
export async function openForWriting({ engine, address, checkpointFile }: Location): Promise<Database> {
  mkdirSync(dirname(checkpointFile), { recursive: true, mode: 0o700 });
  let db: Database | undefined;
  try {
    db = new Kysely({ dialect: engine === 'sqlite' ? sqliteWriter(address) : await postgres(address) });
    await migrate(db, engine);
    return db;
  } catch (cause) {
    await db?.destroy();
    const remedy = 'Check AUDIT_DATABASE_URL or OPSGATE_DATA_DIR, and that no newer opsgate wrote it.';
    throw new OpsError(`The audit database cannot be opened (${messageOf(cause)}). ${remedy}`, {
      code: 'audit_unavailable',
      cause,
    });
  }
}

/** Runs the migrations in one transaction under a lock, so that replicas that start together take turns. */
async function migrate(database: Database, engine: Engine): Promise<void> {
  async function run(db: Database): Promise<void> {
    const provider = { getMigrations: async () => migrationsFor(engine) };
    const { error } = await new Migrator({ db, provider }).migrateToLatest();
    if (error) throw error;
  }
  if (engine === 'postgres') {
    return database.transaction().execute(async (transaction) => {
      await transaction.executeQuery(MIGRATION_LOCK);
      await run(transaction);
    });
  }
  await sql`begin immediate`.execute(database);
  await run(database);
  await sql`commit`.execute(database);
}

function sqliteWriter(path: string): Dialect {
  closeSync(openSync(path, 'a', 0o600));
  const connection = new DatabaseSync(path, { timeout: WAIT_MS });
  connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  // A large batch changes thousands of index pages. With a smaller cache and write-ahead log, each page would be
  // written several times.
  connection.exec('PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 16000');
  return sqlite(connection);
}

/** Adapts a `node:sqlite` connection to the interface of better-sqlite3, which Kysely expects. */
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
