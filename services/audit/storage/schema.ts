import { sql, type Kysely } from 'kysely';
import type { Migration } from 'kysely/migration';

/** An event as it is stored. Its hash covers every column, the labels of its stream, and the hash before it. */
export interface EventRow {
  sequence: number;
  id: string;
  /** The event's time in epoch nanoseconds. Select it as text, since it is too large for a JavaScript number. */
  time: bigint;
  stream: number;
  request_id: string;
  actor: string;
  place: string;
  /** For a write that took effect or may have: the area that it changed, such as `dns`. Otherwise null. */
  changed: string | null;
  tokens: number | null;
  ms: number | null;
  line: string;
  hash: Uint8Array;
}

export interface Tables {
  events: EventRow;
  /** One row for each set of labels, as JSON. */
  streams: { id: number; labels: string };
  /** Has a single row, which holds the last link of the chain. */
  head: { sequence: number; hash: Uint8Array };
  /** The sums of each stream's events over the period that begins at `start` and lasts `minutes`. */
  rollups: { minutes: number; start: bigint; stream: number; entries: number; bytes: number; tokens: number | null };
}

export type Database = Kysely<Tables>;
export type Engine = 'sqlite' | 'postgres';

export const GENESIS = Buffer.alloc(32);

/** Returns the migrations. Add new ones but never change old ones, because a database records which it has run. */
export function migrationsFor(engine: Engine): Record<string, Migration> {
  return { '001-chained-events': { up: (database: Database) => createTables(database, engine) } };
}

async function createTables(database: Database, engine: Engine): Promise<void> {
  const { schema } = database;
  const sqlite = engine === 'sqlite';
  const bytes = sqlite ? 'blob' : 'bytea';

  await schema
    .createTable('events')
    // SQLite orders a table by its key only when the type is spelled this way.
    .addColumn('sequence', sqlite ? 'integer' : 'bigint', (column) => column.primaryKey())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('time', 'bigint', (column) => column.notNull())
    .addColumn('stream', 'integer', (column) => column.notNull())
    .addColumn('request_id', 'text', (column) => column.notNull())
    .addColumn('actor', 'text', (column) => column.notNull())
    .addColumn('place', 'text', (column) => column.notNull())
    .addColumn('changed', 'text')
    .addColumn('tokens', 'bigint')
    .addColumn('ms', 'bigint')
    .addColumn('hash', bytes, (column) => column.notNull())
    .addColumn('line', 'text', (column) => column.notNull())
    .execute();
  // Event ids are random, so an index on `id` alone would write a page for each insert. This index finds both a
  // request's events and duplicate events.
  await schema.createIndex('events_by_request').on('events').columns(['request_id', 'id']).unique().execute();
  await schema.createIndex('events_by_time').on('events').columns(['time', 'stream']).execute();
  await schema.createIndex('events_by_stream').on('events').columns(['stream', 'time']).execute();
  await schema
    .createIndex('changes_by_request')
    .on('events')
    .columns(['request_id', 'changed'])
    .where('changed', 'is not', null)
    .execute();

  await schema
    .createTable('streams')
    .addColumn('id', 'integer', (column) => column.primaryKey())
    .addColumn('labels', 'text', (column) => column.notNull().unique())
    .execute();

  await schema
    .createTable('rollups')
    .addColumn('minutes', 'integer')
    .addColumn('start', 'bigint')
    .addColumn('stream', 'integer')
    .addColumn('entries', 'bigint', (column) => column.notNull())
    .addColumn('bytes', 'bigint', (column) => column.notNull())
    .addColumn('tokens', 'bigint')
    .addPrimaryKeyConstraint('rollups_key', ['minutes', 'start', 'stream'])
    .modifyEnd(sqlite ? sql`without rowid` : sql``)
    .execute();

  await schema
    .createTable('head')
    .addColumn('sequence', 'bigint', (column) => column.notNull())
    .addColumn('hash', bytes, (column) => column.notNull())
    .execute();
  await database.insertInto('head').values({ sequence: 0, hash: GENESIS }).execute();
}

/** Keeps a statement well inside the 32,766 parameters that SQLite allows. */
const ROWS_PER_STATEMENT = 1_000;

export function* chunked<T>(rows: T[]): Iterable<T[]> {
  for (let at = 0; at < rows.length; at += ROWS_PER_STATEMENT) yield rows.slice(at, at + ROWS_PER_STATEMENT);
}
