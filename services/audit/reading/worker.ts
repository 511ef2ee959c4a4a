import { answerLoki, type LokiCall, type LokiReply } from '#libs/logql';
import { openForReading, type Location } from '../record/database.ts';
import type { Database } from '../record/schema.ts';
import { openLogStore } from './log-store.ts';

let database: Database | undefined;

/** Runs in a thread of the pool, which keeps its own connection. */
export async function answer({ location, call }: { location: Location; call: LokiCall }): Promise<LokiReply> {
  database ??= await openForReading(location);
  // PostgreSQL's time limit is set for each transaction.
  return database.transaction().execute((transaction) => answerLoki(openLogStore(transaction, location.engine), call));
}
