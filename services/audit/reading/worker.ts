// The entry point of a reader thread. It is a file of its own because readers.ts loads it by its path.
import { answerLoki, type LokiCall, type LokiReply } from '#libs/logql';
import { openForReading, type Location } from '../storage/database.ts';
import type { Database } from '../storage/schema.ts';
import { openLogStore } from './log-store.ts';

let database: Database | undefined;

/** Answers one query in a thread of the pool. Each thread keeps its own database connection. */
export async function answer({ location, call }: { location: Location; call: LokiCall }): Promise<LokiReply> {
  database ??= await openForReading(location);
  // The query runs in a transaction, because PostgreSQL's time limit is set for each transaction.
  return database.transaction().execute((transaction) => answerLoki(openLogStore(transaction, location.engine), call));
}
