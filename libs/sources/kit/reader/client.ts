import PQueue, { TimeoutError } from 'p-queue';
import { z } from 'zod';
import type { Catalog } from '../source.ts';
import type { Run } from '../run.ts';
import { malformed } from './arguments.ts';
import { timeout } from './failures.ts';

const MAX_QUERIES = 200;

/** How hard one replica may press one server. */
export const loadLimits = {
  concurrency: z.int().min(1).max(32).default(4).describe('Calls that one replica makes at once.'),
  timeoutSeconds: z.number().positive().max(60).default(20).describe('The time limit of one call.'),
};
export type LoadLimits = z.infer<z.ZodObject<typeof loadLimits>>;

/** One run's dealings with one server. */
export interface InstanceClient {
  run: Run;
  instance: string;
  /** The server as a reader knows it, such as "Loki" or "Loki (eu)". */
  title: string;
  /** Passes the gate, waits for its turn, and gives `work` a signal that ends with the run or the time limit. */
  send<Result>(summary: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}

/** All runs share one queue to the server, so that no number of questions can overload it. */
export function createClientFactory(
  catalog: Catalog,
  instance: string,
  limits: LoadLimits,
): (run: Run) => InstanceClient {
  const queue = new PQueue({ concurrency: limits.concurrency, timeout: limits.timeoutSeconds * 1_000 });
  const title = instance === 'default' ? catalog.title : `${catalog.title} (${instance})`;

  return (run) => {
    let queries = 0;

    async function inTurn<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
      if (++queries > MAX_QUERIES) {
        throw malformed(`A program may send ${title} ${MAX_QUERIES} queries. Ask for many things in one query.`);
      }
      try {
        // A run's first query goes ahead of another run's hundredth.
        return await queue.add(({ signal = run.signal }) => work(signal), { signal: run.signal, priority: -queries });
      } catch (error) {
        throw error instanceof TimeoutError ? timeout(title) : error;
      }
    }

    return {
      run,
      instance,
      title,
      send: (summary, work) =>
        run.pass({ source: catalog.name, instance }, { class: 'read', summary, read: work }, inTurn),
    };
  };
}
