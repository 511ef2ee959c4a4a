import PQueue, { TimeoutError } from 'p-queue';
import type { Catalog } from '../source.ts';
import type { Run } from '../run.ts';
import { malformed } from './arguments.ts';
import { timeout } from './failures.ts';
import type { LoadLimits } from './load-limits.ts';

const MAX_QUERIES = 200;

/** One run's dealings with one server. */
export interface Visit {
  run: Run;
  instance: string;
  /** The server as a reader knows it, such as "Loki" or "Loki (eu)". */
  title: string;
  /** Passes the gate, waits for its turn, and gives `work` a signal that ends with the run or the time limit. */
  send<Result>(summary: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}

/** All runs share one queue to the server, so that no number of questions can overload it. */
export function createVisits(catalog: Catalog, instance: string, limits: LoadLimits): (run: Run) => Visit {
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
