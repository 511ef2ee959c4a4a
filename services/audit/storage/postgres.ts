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

/**
 * Sets a transaction's time limits. The idle limit keeps a replica that stalls in the middle of a write from blocking
 * the other replicas for ever.
 */
const LIMITS = CompiledQuery.raw(
  `set local statement_timeout = ${STATEMENT_MS}; set local idle_in_transaction_session_timeout = ${STATEMENT_MS}`,
);

/** Locks out other migrations. It uses the same lock number as Kysely, because an older replica may hold that lock. */
export const MIGRATION_LOCK = CompiledQuery.raw('select pg_advisory_xact_lock(3853314791062309107)');

class LimitedDriver extends PostgresDriver {
  override async beginTransaction(connection: DatabaseConnection, settings: TransactionSettings): Promise<void> {
    await super.beginTransaction(connection, settings);
    await connection.executeQuery(LIMITS);
  }
}

/** Turns off Kysely's migration lock, which belongs to the session. `migrate` takes `MIGRATION_LOCK` instead. */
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
    // This client-side limit covers a statement outside a transaction, and a server that has stopped responding.
    query_timeout: 2 * STATEMENT_MS,
  });
  // Error events are ignored, because the next statement on a broken connection fails and reports the error. With no
  // listener, such an event would end the process.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  return Object.assign(new PostgresDialect({ pool }), {
    createDriver: () => new LimitedDriver({ pool }),
    createAdapter: () => new UnlockedAdapter(),
  });
}
