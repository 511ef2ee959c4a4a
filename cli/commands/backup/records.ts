import { createReadStream } from 'node:fs';
import type { Redis } from 'ioredis';
import pMap from 'p-map';
import { z } from 'zod';
import { KEY_PREFIX } from '#libs/messages';

const KEYS_AT_ONCE = 32;

/** A key that had lost its name could not be revoked, so these are read at one instant. */
const API_KEYS = ['api-keys', 'api-key-names'];
export const PLAN = 'plan:';
/** A spent sign-in code or an ended session must stay so. */
const SESSION = 'console:';

const WRITERS = { string: 'SET', hash: 'HSET', zset: 'ZADD', list: 'RPUSH', set: 'SADD' };

/** One key of Redis. `DUMP` would be shorter, but an older server refuses what a newer one has dumped. */
const Stored = z.object({
  name: z.string(),
  type: z.enum(Object.keys(WRITERS) as (keyof typeof WRITERS)[]),
  /** A time, so that nothing lives longer for having been restored. -1 is never. */
  expiresAt: z.int(),
  /** The arguments of its writer, in base 64. */
  values: z.array(z.string()),
});

const READ = `
local found = {}
for index, key in ipairs(KEYS) do
  local kind, values = redis.call('TYPE', key).ok, {}
  if kind == 'string' then values = { redis.call('GET', key) }
  elseif kind == 'hash' then values = redis.call('HGETALL', key)
  elseif kind == 'list' then values = redis.call('LRANGE', key, 0, -1)
  elseif kind == 'set' then values = redis.call('SMEMBERS', key)
  elseif kind == 'zset' then
    values = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
    for at = 1, #values, 2 do values[at], values[at + 1] = values[at + 1], values[at] end
  end
  found[index] = { kind, redis.call('PEXPIRETIME', key), values }
end
return found`;
const Found = z.array(z.tuple([z.coerce.string(), z.number(), z.array(z.instanceof(Buffer))]));

/** The names that follow a prefix, in batches. `redis` has no prefix of its own, here and below. */
export async function* namesUnder(redis: Redis, prefix: string): AsyncGenerator<string[]> {
  for await (const keys of redis.scanStream({ match: `${prefix}*`, count: 1_000 }) as AsyncIterable<string[]>) {
    const names = keys.map((key) => key.slice(prefix.length));
    while (names.length > 0) yield names.splice(0, KEYS_AT_ONCE);
  }
}

/** A line for each key. Plans come before the claims, replies and indexes that follow from them, so none is older than its plan. */
export async function* readRecords(redis: Redis): AsyncGenerator<string> {
  async function* linesOf(names: string[]): AsyncGenerator<string> {
    const keys = names.map((name) => KEY_PREFIX + name);
    const found = Found.parse(await redis.callBuffer('EVAL', READ, keys.length, ...keys));
    for (const [index, [type, expiresAt, bytes]] of found.entries()) {
      if (type === 'none') continue;
      const values = bytes.map((value) => value.toString('base64'));
      yield `${JSON.stringify(Stored.parse({ name: names[index], type, expiresAt, values }))}\n`;
    }
  }
  const isRest = (name: string): boolean =>
    !API_KEYS.includes(name) && !name.startsWith(PLAN) && !name.startsWith(SESSION);

  yield* linesOf(API_KEYS);
  for await (const ids of namesUnder(redis, KEY_PREFIX + PLAN)) yield* linesOf(ids.map((id) => PLAN + id));
  for await (const names of namesUnder(redis, KEY_PREFIX)) yield* linesOf(names.filter(isRest));
}

export async function writeRecords(redis: Redis, prefix: string, file: string): Promise<void> {
  async function write(line: string): Promise<void> {
    const { name, type, expiresAt, values } = Stored.parse(JSON.parse(line));
    const key = prefix + name;
    const bytes = values.map((value) => Buffer.from(value, 'base64'));
    // A scan may give a key twice.
    const commands = redis
      .pipeline()
      .del(key)
      .call(WRITERS[type], [key, ...bytes]);
    if (expiresAt >= 0) commands.pexpireat(key, expiresAt);
    for (const [error] of (await commands.exec()) ?? []) if (error) throw error;
  }
  await pMap(linesIn(file), write, { concurrency: KEYS_AT_ONCE });
}

/** `readline` would hold a thousand lines, however long they are. */
export async function* linesIn(file: string): AsyncGenerator<string> {
  let start = '';
  for await (const chunk of createReadStream(file, 'utf8') as AsyncIterable<string>) {
    const [first = '', ...more] = chunk.split('\n');
    const lines = [start + first, ...more];
    start = lines.pop() ?? '';
    yield* lines;
  }
}
