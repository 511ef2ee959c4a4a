import { setInterval as every } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Logger } from '#libs/base';

const MAX_AT_ONCE = 100;

/**
 * Returns the timers that are due, and postpones each of them until the next poll. So a timer that keeps failing cannot
 * starve the others.
 */
const TAKE_DUE = `
local due = redis.call('ZRANGEBYSCORE', KEYS[1], 0, ARGV[1], 'LIMIT', 0, ${MAX_AT_ONCE})
for _, id in ipairs(due) do redis.call('ZADD', KEYS[1], ARGV[2], id) end
return due`;

/**
 * Timers that outlive a restart and that all replicas share. They are a sorted set in Redis: each member is a timer's
 * id, and its score is the due time in epoch milliseconds. So a Lua script can set a timer and write the timer's record
 * in one step.
 */
export interface Timers {
  key: string;
  /** Changes when a timer is due. It does nothing if the timer was cancelled. */
  reschedule(id: string, at: number): Promise<unknown>;
  cancel(id: string): Promise<unknown>;
  /** Starts firing timers as they fall due. Returns a function that stops the firing. */
  run(options: RunOptions): () => void;
}

interface RunOptions {
  /** Called for a due timer at every poll, on any replica, until the timer is cancelled. It must be safe to repeat. */
  fire: (id: string, stopping: AbortSignal) => Promise<unknown>;
  everyMs: number;
  /** Lets timers fire side by side, so that a slow one holds up no other. A replica still fires each once at a time. */
  sideBySide?: boolean;
  /** No timer fires until Redis has been reachable, and `isUp` has been true, for `waitMs`. */
  afterOutage?: { waitMs: number; isUp: () => boolean };
  now: () => number;
  log: Logger;
}

export function openTimers(redis: Redis, key: string): Timers {
  function run({ fire, everyMs, sideBySide, afterOutage, now, log }: RunOptions): () => void {
    const stopping = new AbortController();
    const firing = new Set<string>();
    let upSince = now();

    async function poll(): Promise<void> {
      if (afterOutage?.isUp() === false) upSince = now();
      const due = (await redis.eval(TAKE_DUE, 1, key, now(), now() + everyMs)) as string[];
      if (now() - upSince < (afterOutage?.waitMs ?? 0)) return;
      for (const id of due) {
        if (firing.has(id)) continue;
        firing.add(id);
        const fired = fire(id, stopping.signal)
          .catch((err: unknown) => log.error({ err, key, id }, 'timer failed'))
          .finally(() => firing.delete(id));
        if (!sideBySide) await fired;
      }
    }

    async function keepPolling(): Promise<void> {
      for await (const _ of every(everyMs, undefined, { ref: false })) {
        if (stopping.signal.aborted) return;
        await poll().catch((err: unknown) => {
          upSince = now();
          log.warn({ err, key }, 'timers not read');
        });
      }
    }
    void keepPolling();
    return () => stopping.abort();
  }

  return { key, run, reschedule: (id, at) => redis.zadd(key, 'XX', at, id), cancel: (id) => redis.zrem(key, id) };
}
