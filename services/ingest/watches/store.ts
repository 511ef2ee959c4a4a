// Keeps watches in Redis. Three hashes hold each watch's record, memory and load by its id, and a timer says when to
// look at it next. They change together, and only if the record is still the one that was read.
import type { Redis } from 'ioredis';
import type { Logger, Sealer } from '#libs/base';
import { openTimers, resealHash, type Timers } from '#libs/runtime';
import { Memory } from './judging/memory.ts';
import { Load, WatchRecord } from './record.ts';

const RECORDS = 'watches';
const MEMORIES = 'watches:memories';
const LOADS = 'watches:loads';
const TIMERS = 'watches:timers';
const LAST_NUMBER = 'watches:last-number';
/** How long a request is known to have made its watch. It outlasts every retry of that request. */
const MADE_SECONDS = 86_400;

/** An empty record removes the watch, an empty memory keeps the one there is, and an empty time stops the timer. */
const REPLACE = `
local records, memories, loads, timers = unpack(KEYS)
local id, expected, record, memory, load, wakeAt = unpack(ARGV)
if (redis.call('HGET', records, id) or '') ~= expected then return 0 end
if wakeAt == '' then redis.call('ZREM', timers, id) else redis.call('ZADD', timers, wakeAt, id) end
if record == '' then
  for index = 1, 3 do redis.call('HDEL', KEYS[index], id) end
  return 1
end
redis.call('HSET', records, id, record)
redis.call('HSET', loads, id, load)
if memory ~= '' then redis.call('HSET', memories, id, memory) end
return 1`;

export interface Stored {
  record: WatchRecord;
  /** The record as it is stored. Every write changes it. */
  sealed: Buffer;
}

export interface Replacement {
  record: WatchRecord;
  memory?: Memory | undefined;
  wakeAt: number | undefined;
}

export interface WatchStore {
  /** The id for the watch that a request makes. The same request gets the same id. */
  idFor(requestId: string): Promise<string>;
  read(id: string): Promise<Stored | undefined>;
  memory(id: string): Promise<Memory>;
  all(): Promise<WatchRecord[]>;
  loads(): Promise<Map<string, Load>>;
  /** Returns what is now stored, or undefined if the watch is no longer as `before` has it. */
  replace(before: Stored | undefined, next: Replacement): Promise<Stored | undefined>;
  /** Returns false if the watch is no longer as `before` has it. */
  remove(before: Stored): Promise<boolean>;
  /** Encrypts everything again under the current key. It also sets any timer that a backup missed. */
  reseal(): Promise<void>;
  timers: Timers;
}

export function openWatchStore(redis: Redis, sealer: Sealer, log: Logger): WatchStore {
  /** A watch that was sealed under a secret since dropped, or by a later release, is left alone. */
  function open(id: string, sealed: Buffer): WatchRecord | undefined {
    try {
      return WatchRecord.parse(sealer.open(sealed, `${RECORDS}:${id}`));
    } catch {
      log.error({ watchId: id }, 'watch does not open');
      return undefined;
    }
  }

  async function write(
    id: string,
    before: Stored | undefined,
    ...values: (Buffer | string | number)[]
  ): Promise<boolean> {
    const keys = [RECORDS, MEMORIES, LOADS, TIMERS];
    return (await redis.eval(REPLACE, keys.length, ...keys, id, before?.sealed ?? '', ...values)) === 1;
  }

  return {
    timers: openTimers(redis, TIMERS),

    async idFor(requestId) {
      const [key, id] = [`watches:made:${requestId}`, `w${await redis.incr(LAST_NUMBER)}`];
      return (await redis.set(key, id, 'EX', MADE_SECONDS, 'NX', 'GET')) ?? id;
    },

    async read(id) {
      const sealed = await redis.hgetBuffer(RECORDS, id);
      const record = sealed && open(id, sealed);
      return record ? { record, sealed } : undefined;
    },

    async memory(id) {
      const sealed = await redis.hgetBuffer(MEMORIES, id);
      return sealed ? Memory.parse(sealer.open(sealed, `${MEMORIES}:${id}`)) : {};
    },

    async all() {
      const stored = Object.entries(await redis.hgetallBuffer(RECORDS));
      const number = (id: string): number => Number(id.slice(1));
      return stored.sort(([a], [b]) => number(a) - number(b)).flatMap(([id, sealed]) => open(id, sealed) ?? []);
    },

    async loads() {
      const stored = Object.entries(await redis.hgetall(LOADS));
      return new Map(stored.map(([id, load]) => [id, Load.parse(JSON.parse(load))]));
    },

    async replace(before, { record, memory, wakeAt }) {
      const { id } = record.watch;
      const sealed = sealer.seal(record, `${RECORDS}:${id}`);
      const remembered = memory ? sealer.seal(memory, `${MEMORIES}:${id}`) : '';
      const isWritten = await write(id, before, sealed, remembered, JSON.stringify(record.load), wakeAt ?? '');
      return isWritten ? { record, sealed } : undefined;
    },

    remove: (before) => write(before.record.watch.id, before, '', '', '', ''),

    async reseal() {
      await Promise.all([RECORDS, MEMORIES].map((hash) => resealHash(redis, hash, sealer)));
      const ids = Object.keys(await redis.hgetall(LOADS));
      if (ids.length > 0) await redis.zadd(TIMERS, 'NX', ...ids.flatMap((id) => [0, id]));
    },
  };
}
