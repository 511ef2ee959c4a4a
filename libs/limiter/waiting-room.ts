import { aborted } from 'node:util';

/** A waiting request keeps one of its replica's workers, and everyone shares those. */
export const SEATS_PER_PERSON = 3;

/** The calls of one process that wait for room in a quota. */
export interface WaitingRoom {
  /** Only the first in a line asks Redis again; otherwise each freed place would wake every waiting call. */
  inLine<Result>(line: string, signal: AbortSignal, wait: () => Promise<Result>): Promise<Result>;
  /** For a long wait. Calls with one signal are one request, and share a seat. Undefined when the person has none left. */
  seat(person: string, signal: AbortSignal): Disposable | undefined;
}

export function openWaitingRoom(): WaitingRoom {
  const lines = new Map<string, Promise<void>>();
  /** For each person, how many calls of each request are seated. */
  const seats = new Map<string, Map<AbortSignal, number>>();

  return {
    async inLine(line, signal, wait) {
      const ahead = lines.get(line) ?? Promise.resolve();
      const turn = Promise.withResolvers<void>();
      const end: Promise<void> = ahead
        .then(() => turn.promise)
        .then(() => {
          if (lines.get(line) === end) lines.delete(line);
        });
      lines.set(line, end);
      try {
        await Promise.race([ahead, aborted(signal, turn)]);
        signal.throwIfAborted();
        return await wait();
      } finally {
        turn.resolve();
      }
    },

    seat(person, signal) {
      const requests = seats.get(person) ?? new Map<AbortSignal, number>();
      if (!requests.has(signal) && requests.size >= SEATS_PER_PERSON) return undefined;
      seats.set(person, requests.set(signal, (requests.get(signal) ?? 0) + 1));
      return {
        [Symbol.dispose]() {
          const left = (requests.get(signal) ?? 0) - 1;
          if (left > 0) requests.set(signal, left);
          else requests.delete(signal);
          if (requests.size === 0) seats.delete(person);
        },
      };
    },
  };
}
