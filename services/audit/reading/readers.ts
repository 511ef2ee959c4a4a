import { Piscina } from 'piscina';
import { shipped } from '#libs/base';
import type { LokiCall, LokiReply } from '#libs/logql';
import type { Location } from '../storage/database.ts';

const DEADLINE_MS = 30_000;
const THREADS = 4;
const MAX_WAITING = 100;
const IDLE_MS = 60_000;
const HEAP_MB = 512;

/** Answers queries in threads that start on demand, so that no query can hold up a write. */
export interface Readers {
  respond(call: LokiCall, deadlineMs?: number): Promise<LokiReply>;
  close(): Promise<void>;
}

export function startReaders(location: Location): Readers {
  const pool = new Piscina<{ location: Location; call: LokiCall }, LokiReply>({
    filename: shipped('services/audit/reading/worker.ts'),
    name: 'answer',
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: IDLE_MS,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    // With atomics, an idle thread would block and could not service its database connection.
    atomics: 'disabled',
  });

  return {
    async respond(call, deadlineMs = DEADLINE_MS) {
      if (pool.queueSize >= MAX_WAITING)
        return { status: 429, body: 'Too many queries are waiting. Try again shortly.' };
      // Aborting ends the thread, whatever it is in the middle of.
      const signal = AbortSignal.timeout(deadlineMs);
      try {
        return await pool.run({ location, call }, { signal });
      } catch (error) {
        if (!signal.aborted) throw error;
        const body = `The query was stopped after ${deadlineMs / 1000} s. Shorten its range, or add labels to its selector.`;
        return { status: 504, body };
      }
    },
    close: () => pool.destroy(),
  };
}
