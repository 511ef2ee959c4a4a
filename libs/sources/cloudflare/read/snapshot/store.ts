// Keeps the snapshot in Redis: compressed, sealed, expiring and limited in size.
import { hash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import type { Sealer } from '#libs/base';
import type { Instance } from '#libs/sources/kit';
import { DAY_MS, HOUR_MS, MAX_REPLY_BYTES, MAX_TOTAL_BYTES } from './limits.ts';

const Packed = z.object({ version: z.literal(1), deflated: z.string() });

/** Counts the bytes of the kept replies by the hour in which they expire, so that expired ones drop out of the sum. */
const SIZES = 'snapshot:sizes';
/** About what Redis needs for a key beside its value. */
const KEY_BYTES = 200;

/** Replaces a value if the total has room. KEYS: the value, the sizes. ARGV: the value, its lifetime, the total's limit. */
const KEEP = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function hour(ms) return math.floor(ms / ${HOUR_MS}) end

local oldEnd = redis.call('PEXPIRETIME', KEYS[1])
if oldEnd > 0 then
  redis.call('HINCRBY', KEYS[2], hour(oldEnd), -redis.call('STRLEN', KEYS[1]) - ${KEY_BYTES})
  redis.call('UNLINK', KEYS[1])
end

local size, total, sizes = #ARGV[1] + ${KEY_BYTES}, 0, redis.call('HGETALL', KEYS[2])
for at = 1, #sizes, 2 do
  if tonumber(sizes[at]) < hour(now) then redis.call('HDEL', KEYS[2], sizes[at]) else total = total + sizes[at + 1] end
end
if total + size <= tonumber(ARGV[3]) then
  redis.call('SET', KEYS[1], ARGV[1], 'PXAT', now + ARGV[2])
  redis.call('HINCRBY', KEYS[2], hour(now + ARGV[2]), size)
end
redis.call('PEXPIRE', KEYS[2], ${DAY_MS})`;

/** What is kept for one instance. A value that does not open, or is of another version, counts as missing. */
export interface Store {
  get(name: string): Promise<unknown>;
  /** Keeps a reply, if the limits on size allow. Either way, the earlier one is gone. */
  keep(name: string, value: unknown, forMs: number): Promise<void>;
  /** Stores a value for a day, outside the limits. */
  set(name: string, value: unknown): Promise<void>;
  /** Like `set`, but leaves an existing value alone and returns it. */
  setIfNew(name: string, value: unknown): Promise<unknown>;
}

export const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 22);

export function createStore(redis: Redis, sealer: Sealer, instance: Instance, maxBytes = MAX_TOTAL_BYTES): Store {
  // Another token may see other things, so it gets other keys.
  const { CLOUDFLARE_READ_TOKEN, CLOUDFLARE_ACCOUNT_ID, CLOUDFLARE_BASE_URL } = instance.variables;
  const owner = digest(instance.name, CLOUDFLARE_READ_TOKEN, CLOUDFLARE_ACCOUNT_ID, CLOUDFLARE_BASE_URL);
  const keyOf = (name: string): string => `snapshot:${digest(owner, name)}`;

  const pack = (value: unknown, key: string): Buffer =>
    sealer.seal({ version: 1, deflated: deflateRawSync(JSON.stringify(value)).toString('base64') }, key);

  function unpack(sealed: Buffer | null, key: string): unknown {
    if (!sealed) return undefined;
    try {
      const { deflated } = Packed.parse(sealer.open(sealed, key));
      return JSON.parse(inflateRawSync(Buffer.from(deflated, 'base64')).toString());
    } catch {
      return undefined;
    }
  }

  return {
    get: async (name) => unpack(await redis.getBuffer(keyOf(name)), keyOf(name)),

    async keep(name, value, forMs) {
      const key = keyOf(name);
      const sealed = pack(value, key);
      const room = forMs >= 1 && sealed.length <= MAX_REPLY_BYTES ? maxBytes : 0;
      await redis.eval(KEEP, 2, key, SIZES, sealed, Math.floor(forMs), room);
    },

    async set(name, value) {
      await redis.set(keyOf(name), pack(value, keyOf(name)), 'PX', DAY_MS);
    },

    async setIfNew(name, value) {
      const key = keyOf(name);
      return unpack(await redis.setBuffer(key, pack(value, key), 'PX', DAY_MS, 'NX', 'GET'), key);
    },
  };
}
