import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Run } from '../run.ts';

const FRESH_MS = 10 * 60_000;
const RETRY_MS = 30_000;
/** A prompt waits no longer. The reading goes on, and serves the next one. */
const PATIENCE_MS = 1_500;

/** A name that people gave to a thing. Addresses, and anything with a long number or hash in it, are data. */
const PLAIN_NAME = /^(?!.*(?:\d{4}|\d+[.:-]\d+[.:-]\d|[\da-f]{12}))[a-z_*][\w.:/*-]{0,79}$/i;

/** A line of a description: plain names only, in their given order, for as long as they fit. */
export function listNames(heading: string, names: string[], maxChars: number): string {
  let room = maxChars;
  const shown = names.filter((name) => PLAIN_NAME.test(name) && (room -= name.length + 1) >= 0);
  return shown.length === 0 ? '' : `${heading}: ${shown.join(' ')}${shown.length < names.length ? ' …' : ''}`;
}

/** Reads seldom and never fails: a description only saves a model a turn. */
export function cacheDescription(read: (run: Run) => Promise<string>): (run: Run) => Promise<string> {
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
    (await Promise.race([cache.fetch('text', { context: run }), sleep(PATIENCE_MS, '', { ref: false })])) ?? '';
}

/** Its calls pass the gate, but they are no part of the answer and may outlast it. */
function inBackground(run: Run): Run {
  const ignore = (): void => {};
  const signal = AbortSignal.timeout(RETRY_MS);
  return { ...run, signal, notice: ignore, incomplete: ignore, window: ignore, link: ignore };
}
