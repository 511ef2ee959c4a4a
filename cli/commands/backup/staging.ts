import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { OpsError } from '#libs/base';
import { KEY_PREFIX } from '#libs/messages';
import { namesUnder } from './records.ts';

const STAGED = 'opsgate:restoring:';

const COMMIT = `
local staged, live = unpack(ARGV)
if #redis.call('KEYS', live .. '*') > 0 then return 0 end
for _, key in ipairs(redis.call('KEYS', staged .. '*')) do
  redis.call('RENAME', key, live .. string.sub(key, #staged + 1))
end
return 1`;

/**
 * Holds the restored keys under a prefix that no service can see. `commit` makes them all live at once, so a restore
 * that is cut short leaves nothing live.
 */
export interface Staging extends AsyncDisposable {
  prefix: string;
  commit(): Promise<void>;
}

const notEmpty = (): OpsError =>
  new OpsError(
    'Redis already holds opsgate data, and a restore overwrites nothing. Use an empty data directory, volume or server.',
    { code: 'not_empty' },
  );

/** Opens a staging area. Throws if Redis already holds opsgate's data, or if opsgate is connected to it. */
export async function openStaging(redis: Redis): Promise<Staging> {
  // Every ingest replica subscribes to a channel, so a running system is noticed even after its data was wiped.
  if ((await redis.pubsub('CHANNELS', `${KEY_PREFIX}*`)).length > 0)
    throw new OpsError('opsgate is running on that Redis. Stop every service first.', { code: 'already_running' });
  for await (const _ of namesUnder(redis, KEY_PREFIX)) throw notEmpty();

  async function clear(prefix: string): Promise<void> {
    for await (const names of namesUnder(redis, prefix)) await redis.unlink(names.map((name) => prefix + name));
  }
  const prefix = `${STAGED}${randomUUID()}:`;
  let leftOver = prefix;
  return {
    prefix,
    async commit() {
      if (!(await redis.eval(COMMIT, 0, prefix, KEY_PREFIX))) throw notEmpty();
      // No other restore can succeed now, so the keys that killed restores left behind can be removed too.
      leftOver = STAGED;
    },
    [Symbol.asyncDispose]: () => clear(leftOver).catch(() => console.error(`Remove the keys ${leftOver}* from Redis.`)),
  };
}
