import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { clip, type Sealer, type Window } from '#libs/base';
import { Signal } from '#libs/messages';

export const SIGNAL_DAYS = 30;
export const MAX_SIGNALS = 10_000;
const MAX_TITLE_CHARS = 300;
const KEEP_MS = SIGNAL_DAYS * 86_400_000;
const BY_TIME = 'signals';
const BY_ID = 'signals:by-id';

const Stored = Signal.extend({ version: z.literal(1) });

export interface Signals {
  /** Safe to repeat: a signal with the same id is kept once. */
  add(id: string, signal: Signal): Promise<void>;
  /** Oldest first. `isCut` is set if the window begins before what is still kept. */
  read(window: Window): Promise<{ signals: Signal[]; isCut: boolean }>;
}

const ADD = `
local byTime, byId = unpack(KEYS)
local id, at, sealed, oldest = unpack(ARGV)
redis.call('ZADD', byTime, at, id)
redis.call('HSET', byId, id, sealed)
local function drop(ids) for _, old in ipairs(ids) do redis.call('ZREM', byTime, old) redis.call('HDEL', byId, old) end end
drop(redis.call('ZRANGEBYSCORE', byTime, '-inf', oldest))
drop(redis.call('ZRANGE', byTime, 0, -${MAX_SIGNALS + 1}))
for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, ${KEEP_MS}) end`;

export function openSignals(redis: Redis, sealer: Sealer, now: () => number): Signals {
  /** A signal that was sealed under a secret since dropped, or by a later release, is passed over. */
  function open(sealed: Buffer | null): Signal[] {
    try {
      return sealed ? [Stored.parse(sealer.open(sealed, BY_ID))] : [];
    } catch {
      return [];
    }
  }

  return {
    async add(id, signal) {
      const title = { en: clip(signal.title.en, MAX_TITLE_CHARS), ko: clip(signal.title.ko, MAX_TITLE_CHARS) };
      const at = new Date(signal.at);
      const sealed = sealer.seal(Stored.parse({ ...signal, at: at.toISOString(), title, version: 1 }), BY_ID);
      await redis.eval(ADD, 2, BY_TIME, BY_ID, hash('sha256', id, 'base64url'), at.getTime(), sealed, now() - KEEP_MS);
    },

    async read({ from, to }) {
      const [ids, earlier, size] = await Promise.all([
        redis.zrangebyscore(BY_TIME, Date.parse(from), `(${Date.parse(to)}`),
        redis.zrangebyscore(BY_TIME, '-inf', Date.parse(from), 'LIMIT', 0, 1),
        redis.zcard(BY_TIME),
      ]);
      const sealed = ids.length > 0 ? await redis.hmgetBuffer(BY_ID, ...ids) : [];
      return {
        signals: sealed.flatMap(open),
        isCut: Date.parse(from) < now() - KEEP_MS || (size >= MAX_SIGNALS && earlier.length === 0),
      };
    },
  };
}
