// A description tells a model what one server holds, such as its metric names. It goes into the prompt.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Run } from '../run.ts';

const FRESH_MS = 10 * 60_000;
const RETRY_MS = 30_000;
const WAIT_MS = 1_500;

/**
 * Matches a name that people chose. Addresses, and names with a long number or a hash, count as data and do not match.
 */
const PLAIN_NAME = /^(?!.*(?:\d{4}|\d+[.:-]\d+[.:-]\d|[\da-f]{12}))[a-z_*][\w.:/*-]{0,79}$/i;

/** One line of a description. It lists the plain names among `names`, in order, until `maxChars` is used up. */
export function listNames(heading: string, names: string[], maxChars: number): string {
  let room = maxChars;
  const shown = names.filter((name) => PLAIN_NAME.test(name) && (room -= name.length + 1) >= 0);
  return shown.length === 0 ? '' : `${heading}: ${shown.join(' ')}${shown.length < names.length ? ' …' : ''}`;
}

/**
 * Caches a description. If the read fails, the previous description is used, or else an empty one: a model that lacks
 * it only needs one more turn. After `waitMs` the prompt is built without the description, and the read finishes in the
 * background for the next prompt.
 */
export function cacheDescription(read: (run: Run) => Promise<string>, waitMs = WAIT_MS): (run: Run) => Promise<string> {
  const cache = new LRUCache<'text', string, Run>({
    max: 1,
    ttl: FRESH_MS,
    allowStale: true,
    fetchMethod: (_, stale, { context, options }) =>
      read(inBackground(context)).catch(() => {
        options.ttl = RETRY_MS;
        return stale ?? '';
      }),
  });
  return async (run) =>
    (await Promise.race([cache.fetch('text', { context: run }), sleep(waitMs, '', { ref: false })])) ?? '';
}

/**
 * Copies a run for background reads. The reads still pass the gate, but add no notes to the answer and may outlast it.
 */
function inBackground(run: Run): Run {
  const ignore = (): void => {};
  const signal = AbortSignal.timeout(RETRY_MS);
  return { ...run, signal, notice: ignore, incomplete: ignore, window: ignore, link: ignore };
}
