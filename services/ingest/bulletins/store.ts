// Keeps bulletins in Redis, encrypted. Each is a hash of its edition and its content. One sorted set holds them all,
// oldest first, another the threads by their latest bulletin, and each thread has a sorted set of its replies.
import type { Redis } from 'ioredis';
import type { Sealer } from '#libs/base';
import { KEY_PREFIX } from '#libs/messages';
import { KeptBulletin } from './bulletin.ts';

export const BULLETIN_DAYS = 30;
const MAX_BULLETINS = 5_000;
/** Of a longer thread, only this many of the latest replies are shown. */
const MAX_REPLIES = 50;
const KEEP_SECONDS = BULLETIN_DAYS * 86_400;
const ALL = 'bulletins:all';
const THREADS = 'bulletins:threads';

const bulletinKey = (id: string): string => `bulletins:${id}`;
const repliesKey = (id: string): string => `bulletins:${id}:replies`;

/** Each bulletin gets a score above all earlier ones, so that a score can be the cursor of a page. */
const PUT = `
local bulletin, replies, all, threads = unpack(KEYS)
local id, first, edition, sealed, now = unpack(ARGV)
local held = redis.call('HGET', bulletin, 'edition')
if held and tonumber(held) >= tonumber(edition) then return end
redis.call('HSET', bulletin, 'edition', edition, 'sealed', sealed)
local score = math.max(tonumber(now), tonumber(redis.call('ZRANGE', all, -1, -1, 'WITHSCORES')[2] or 0) + 1)
redis.call('ZADD', all, score, id)
if first ~= id then
  redis.call('ZADD', replies, 'NX', score, id)
  redis.call('ZADD', all, 'XX', score, first)
  redis.call('EXPIRE', '${KEY_PREFIX}${bulletinKey('')}' .. first, ${KEEP_SECONDS})
end
if not held then redis.call('ZADD', threads, score, first) end
for _, key in ipairs(KEYS) do redis.call('EXPIRE', key, ${KEEP_SECONDS}) end
for _, old in ipairs(redis.call('ZRANGE', all, 0, -${MAX_BULLETINS + 1})) do
  redis.call('DEL', '${KEY_PREFIX}${bulletinKey('')}' .. old, '${KEY_PREFIX}${bulletinKey('')}' .. old .. ':replies')
  redis.call('ZREM', all, old)
  redis.call('ZREM', threads, old)
end`;

export interface BulletinStore {
  /** Keeps a bulletin, unless this or a later edition is kept. */
  put(bulletin: KeptBulletin): Promise<void>;
  read(id: string): Promise<KeptBulletin | undefined>;
  /** The replies under a bulletin, oldest first, and how many earlier ones are left out. */
  replies(id: string): Promise<{ replies: KeptBulletin[]; earlier: number }>;
  /** The ids of the threads, the one with the newest bulletin first. The next page is `before` the last `cursor`. */
  threads(count: number, before?: number): Promise<{ id: string; cursor: number }[]>;
}

export function openBulletinStore(redis: Redis, sealer: Sealer, now: () => number): BulletinStore {
  /** A bulletin that was sealed under a secret since dropped, or by a later release, counts as missing. */
  async function read(id: string): Promise<KeptBulletin | undefined> {
    const sealed = await redis.hgetBuffer(bulletinKey(id), 'sealed');
    try {
      return sealed ? KeptBulletin.parse(sealer.open(sealed, bulletinKey(id))) : undefined;
    } catch {
      return undefined;
    }
  }

  return {
    read,

    async put(bulletin) {
      const { id, under: first = id, edition } = bulletin;
      const keys = [bulletinKey(id), repliesKey(first), ALL, THREADS];
      await redis.eval(PUT, keys.length, ...keys, id, first, edition, sealer.seal(bulletin, bulletinKey(id)), now());
    },

    async replies(id) {
      const [ids, count] = await Promise.all([
        redis.zrevrange(repliesKey(id), 0, MAX_REPLIES - 1),
        redis.zcard(repliesKey(id)),
      ]);
      const replies = (await Promise.all(ids.toReversed().map(read))).filter((each) => each !== undefined);
      return { replies, earlier: count - replies.length };
    },

    async threads(count, before) {
      const from = before === undefined ? '+inf' : `(${before}`;
      const flat = await redis.zrevrangebyscore(THREADS, from, '-inf', 'WITHSCORES', 'LIMIT', 0, count);
      return flat.flatMap((id, index) => (index % 2 === 0 ? [{ id, cursor: Number(flat[index + 1]) }] : []));
    },
  };
}
