import PQueue, { TimeoutError } from 'p-queue';
import { z } from 'zod';
import type { Catalog } from '../source.ts';
import type { Run } from '../run.ts';
import { malformed } from './arguments.ts';
import { timeout } from './failures.ts';

const MAX_QUERIES = 200;

/** Keys for a source's policy. They limit the load that one replica of the query service puts on one server. */
export const loadLimits = {
  concurrency: z.int().min(1).max(32).default(4).describe('Calls that one replica makes at once.'),
  timeoutSeconds: z.number().positive().max(60).default(20).describe('The time limit of one call.'),
};
export type LoadLimits = z.infer<z.ZodObject<typeof loadLimits>>;

/** How one request calls one instance of a source. */
export interface InstanceClient {
  run: Run;
  instance: string;
  /** The instance's name in answers and errors, such as "Loki" or "Loki (eu)". */
  title: string;
  /**
   * Has the gate check and record a read, then queues the read. `work` gets a signal that aborts when the run ends or
   * the time limit passes.
   */
  send<Result>(summary: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}

/**
 * Returns a function that makes a run's client for one instance. All these clients share one queue, so that many
 * questions at once cannot overload the server.
 */
export function createClientFactory(
  catalog: Pick<Catalog, 'name' | 'title'>,
  instance: string,
  limits: LoadLimits,
): (run: Run) => InstanceClient {
  const queue = new PQueue({ concurrency: limits.concurrency, timeout: limits.timeoutSeconds * 1_000 });
  const title = instance === 'default' ? catalog.title : `${catalog.title} (${instance})`;

  return (run) => {
    let queries = 0;

    async function enqueue<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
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
        run.pass({ source: catalog.name, instance }, { class: 'read', summary, read: work }, enqueue),
    };
  };
}
