import { aborted } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Run } from '#libs/sources/kit';

export interface SharedCache<Value> {
  /** Returns the cached value, or waits for a load in progress, or calls `load`. Failures are not cached. */
  get(key: string, run: Run, load: () => Promise<Value>): Promise<Value>;
  peek(key: string): Value | undefined;
  forget(key: string): void;
}

/**
 * Creates a cache that all requests share. A load counts against the rate limit of the person whose request began it,
 * so only that person's other requests wait for the load. Anyone else starts a separate load, and so is not held up
 * when the first person's share of the limit is spent.
 */
export function createSharedCache<Value extends object>(ttlMs: number): SharedCache<Value> {
  const values = new LRUCache<string, Value>({ max: 5_000, ttl: ttlMs });
  const loads = new Map<string, { owner: Run; value: Promise<Value> }>();

  async function get(key: string, run: Run, load: () => Promise<Value>): Promise<Value> {
    const known = values.get(key);
    if (known) return known;

    const loading = JSON.stringify([run.person, key]);
    const running = loads.get(loading);
    if (!running) {
      const value = load().finally(() => loads.delete(loading));
      loads.set(loading, { owner: run, value });
      values.set(key, await value);
      return value;
    }
    await Promise.race([running.value.catch(() => undefined), aborted(run.signal, running)]);
    run.signal.throwIfAborted();
    // If the request that began the load was cancelled, load again for this one.
    return running.value.catch(() => (running.owner.signal.aborted ? get(key, run, load) : running.value));
  }

  return { get, peek: (key) => values.get(key), forget: (key) => void values.delete(key) };
}
