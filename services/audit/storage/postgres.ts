import {
  CompiledQuery,
  PostgresAdapter,
  PostgresDialect,
  PostgresDriver,
  type DatabaseConnection,
  type Dialect,
  type TransactionSettings,
} from 'kysely';

const CONNECT_MS = 10_000;
const STATEMENT_MS = 30_000;

// A pooler such as PgBouncer refuses start-up parameters, and gives each transaction whichever session is free.
// So no setting and no lock here outlasts a transaction.

/** The second limit keeps a replica that stalls in the middle of a write from holding up the others for ever. */
const LIMITS = CompiledQuery.raw(
  `set local statement_timeout = ${STATEMENT_MS}; set local idle_in_transaction_session_timeout = ${STATEMENT_MS}`,
);

/** The number is that of Kysely's own lock, which an older replica may hold. */
export const MIGRATION_LOCK = CompiledQuery.raw('select pg_advisory_xact_lock(3853314791062309107)');

class LimitedDriver extends PostgresDriver {
  override async beginTransaction(connection: DatabaseConnection, settings: TransactionSettings): Promise<void> {
    await super.beginTransaction(connection, settings);
    await connection.executeQuery(LIMITS);
  }
}

/** Kysely would lock the session. Whoever migrates takes `MIGRATION_LOCK` instead. */
class UnlockedAdapter extends PostgresAdapter {
  override async acquireMigrationLock(): Promise<void> {}
  override async releaseMigrationLock(): Promise<void> {}
}

export async function postgres(connectionString: string): Promise<Dialect> {
  const { Pool, TypeOverrides, types } = await import('pg');
  const numbers = new TypeOverrides();
  for (const type of [types.builtins.INT8, types.builtins.NUMERIC]) numbers.setTypeParser(type, Number);
  const pool = new Pool({
    connectionString,
    types: numbers,
    max: 2,
    connectionTimeoutMillis: CONNECT_MS,
    // For a statement outside a transaction, and a server that has gone silent.
    query_timeout: 2 * STATEMENT_MS,
  });
  // A broken connection fails its next statement, which reports it. With no listener, the event would end the process.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return Object.assign(new PostgresDialect({ pool }), {
    createDriver: () => new LimitedDriver({ pool }),
    createAdapter: () => new UnlockedAdapter(),
  });
}
