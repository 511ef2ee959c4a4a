import { aborted } from 'node:util';

/**
 * How many requests of one person may be in a long wait at once. A waiting request occupies one of its replica's
 * workers, which everyone shares.
 */
export const MAX_WAITING_REQUESTS = 3;

/** The calls of one process that wait for room in a quota. */
interface WaitQueues {
  /**
   * Runs `wait` once the call is first in its queue. Only that call asks Redis again. Otherwise each freed place would
   * wake every waiting call.
   */
  inQueue<Result>(queue: string, signal: AbortSignal, wait: () => Promise<Result>): Promise<Result>;
  /**
   * Takes one of the person's slots for a long wait. Calls with the same signal belong to one request, and share a
   * slot. Undefined when the person has none left.
   */
  slot(person: string, signal: AbortSignal): Disposable | undefined;
}

export function createWaitQueues(): WaitQueues {
  const queues = new Map<string, Promise<void>>();
  /** For each person and each of their requests, the number of calls that hold the request's slot. */
  const slots = new Map<string, Map<AbortSignal, number>>();

  return {
    async inQueue(queue, signal, wait) {
      const ahead = queues.get(queue) ?? Promise.resolve();
      const turn = Promise.withResolvers<void>();
      const end: Promise<void> = ahead
        .then(() => turn.promise)
        .then(() => {
          if (queues.get(queue) === end) queues.delete(queue);
        });
      queues.set(queue, end);
      try {
        await Promise.race([ahead, aborted(signal, turn)]);
        signal.throwIfAborted();
        return await wait();
      } finally {
        turn.resolve();
      }
    },

    slot(person, signal) {
      const requests = slots.get(person) ?? new Map<AbortSignal, number>();
      if (!requests.has(signal) && requests.size >= MAX_WAITING_REQUESTS) return undefined;
      slots.set(person, requests.set(signal, (requests.get(signal) ?? 0) + 1));
      return {
        [Symbol.dispose]() {
          const left = (requests.get(signal) ?? 0) - 1;
          if (left > 0) requests.set(signal, left);
          else requests.delete(signal);
          if (requests.size === 0) slots.delete(person);
        },
      };
    },
  };
}
