import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { OpsError } from '#libs/errors';

/** Longer than a call to Slack may take, so that a dead holder's last call has ended when its lease does. */
const LEASE_MS = 15_000;
const RENEW_MS = 2_000;
const PATIENCE_MS = 5_000;
const POLL_MS = 25;

/** An expiry of 0 releases it. */
const EXPIRE_IF_HELD = `if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('pexpire', KEYS[1], ARGV[2]) end`;

/** Runs `work` while no other replica runs work under the same key. */
export async function withLease(redis: Redis, key: string, work: () => Promise<void>): Promise<void> {
  const holder = randomUUID();
  const giveUpAt = performance.now() + PATIENCE_MS;
  while ((await redis.set(key, holder, 'PX', LEASE_MS, 'NX')) === null) {
    if (performance.now() > giveUpAt) {
      const options = { code: 'slack_message_busy', retryable: true, retryAfterMs: PATIENCE_MS };
      throw new OpsError('Another delivery is writing this message.', options);
    }
    await sleep(POLL_MS);
  }

  // With Redis away the lease runs out by itself, and the work fails at its next write.
  const expireIn = (ms: number): Promise<unknown> => redis.eval(EXPIRE_IF_HELD, 1, key, holder, ms).catch(() => {});
  const renewal = setInterval(() => void expireIn(LEASE_MS), RENEW_MS);
  try {
    await work();
  } finally {
    clearInterval(renewal);
    await expireIn(0);
  }
}
