// Copies opsgate's Redis keys to and from lines of JSON.
import { createReadStream } from 'node:fs';
import type { Redis } from 'ioredis';
import pMap from 'p-map';
import { z } from 'zod';
import { KEY_PREFIX } from '#libs/messages';

const KEYS_AT_ONCE = 32;

/** These two hashes are read in one step, because an API key that is missing from `api-key-names` cannot be revoked. */
const API_KEYS = ['api-keys', 'api-key-names'];
export const PLAN_PREFIX = 'plan:';
/** Sign-in codes and sessions are left out, so that a restore cannot revive a used code or an ended session. */
const SESSION_PREFIX = 'console:';

/** The fleet snapshot and its marks are left out too. They would be out of date, and can be read again. */
const SNAPSHOT_PREFIX = 'snapshot';

const WRITERS = { string: 'SET', hash: 'HSET', zset: 'ZADD', list: 'RPUSH', set: 'SADD' };

/** One Redis key in a backup. `DUMP` would be shorter, but an older server refuses what a newer one has dumped. */
const StoredKey = z.object({
  name: z.string(),
  type: z.enum(Object.keys(WRITERS) as (keyof typeof WRITERS)[]),
  /** An absolute time, so that a restore does not extend a key's life. -1 means never. */
  expiresAt: z.int(),
  /** The arguments for the command in `WRITERS`, in base 64. */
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
const ReadReply = z.array(z.tuple([z.coerce.string(), z.number(), z.array(z.instanceof(Buffer))]));

/**
 * Yields the keys under a prefix in batches, with the prefix removed. The functions in this file take a connection with
 * no `keyPrefix`.
 */
export async function* namesUnder(redis: Redis, prefix: string): AsyncGenerator<string[]> {
  for await (const keys of redis.scanStream({ match: `${prefix}*`, count: 1_000 }) as AsyncIterable<string[]>) {
    const names = keys.map((key) => key.slice(prefix.length));
    while (names.length > 0) yield names.splice(0, KEYS_AT_ONCE);
  }
}

/**
 * Yields one line of JSON for each key. Plans are read first, so that the copies of a plan's claims, replies and
 * indexes are never older than the copy of the plan.
 */
export async function* readRecords(redis: Redis): AsyncGenerator<string> {
  async function* dumpKeys(names: string[]): AsyncGenerator<string> {
    const keys = names.map((name) => KEY_PREFIX + name);
    const found = ReadReply.parse(await redis.callBuffer('EVAL', READ, keys.length, ...keys));
    for (const [index, [type, expiresAt, bytes]] of found.entries()) {
      if (type === 'none') continue;
      const values = bytes.map((value) => value.toString('base64'));
      yield `${JSON.stringify(StoredKey.parse({ name: names[index], type, expiresAt, values }))}\n`;
    }
  }
  const isRest = (name: string): boolean =>
    !API_KEYS.includes(name) &&
    ![PLAN_PREFIX, SESSION_PREFIX, SNAPSHOT_PREFIX].some((prefix) => name.startsWith(prefix));

  yield* dumpKeys(API_KEYS);
  for await (const ids of namesUnder(redis, KEY_PREFIX + PLAN_PREFIX))
    yield* dumpKeys(ids.map((id) => PLAN_PREFIX + id));
  for await (const names of namesUnder(redis, KEY_PREFIX)) yield* dumpKeys(names.filter(isRest));
}

export async function writeRecords(redis: Redis, prefix: string, file: string): Promise<void> {
  async function write(line: string): Promise<void> {
    const { name, type, expiresAt, values } = StoredKey.parse(JSON.parse(line));
    const key = prefix + name;
    const bytes = values.map((value) => Buffer.from(value, 'base64'));
    // The key is deleted first, because the backup's scan may have listed it twice.
    const commands = redis
      .pipeline()
      .del(key)
      .call(WRITERS[type], [key, ...bytes]);
    if (expiresAt >= 0) commands.pexpireat(key, expiresAt);
    for (const [error] of (await commands.exec()) ?? []) if (error) throw error;
  }
  await pMap(linesIn(file), write, { concurrency: KEYS_AT_ONCE });
}

/** Yields a file's lines. `readline` is not used, because it would buffer a thousand lines, however long they are. */
export async function* linesIn(file: string): AsyncGenerator<string> {
  let start = '';
  for await (const chunk of createReadStream(file, 'utf8') as AsyncIterable<string>) {
    const [first = '', ...more] = chunk.split('\n');
    const lines = [start + first, ...more];
    start = lines.pop() ?? '';
    yield* lines;
  }
}
