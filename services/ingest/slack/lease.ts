import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { OpsError } from '#libs/base';

/** Longer than we wait for a call to Slack. */
const LEASE_MS = 15_000;
const RENEW_MS = 2_000;
const PATIENCE_MS = 5_000;
const POLL_MS = 25;

/** An expiry of 0 releases it. */
const EXPIRE_IF_HELD = `if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('pexpire', KEYS[1], ARGV[2]) end`;
const WRITE_IF_HELD = `return redis.call('get', KEYS[1]) == ARGV[1] and redis.call('set', KEYS[2], ARGV[2], 'EX', ARGV[3])`;

export interface Lease {
  /** Throws when the lease has run out, as after a stall: another replica may have written since. */
  write(key: string, value: string, keepSeconds: number): Promise<void>;
}

/** Runs `work` while no other replica writes under the same lease. */
export async function withLease<T>(redis: Redis, key: string, work: (lease: Lease) => Promise<T>): Promise<T> {
  const holder = randomUUID();
  const giveUpAt = performance.now() + PATIENCE_MS;
  while ((await redis.set(key, holder, 'PX', LEASE_MS, 'NX')) === null) {
    if (performance.now() > giveUpAt) throw busy();
    await sleep(POLL_MS);
  }

  // With Redis away the lease runs out by itself, and the work fails at its next write.
  const expireIn = (ms: number): Promise<unknown> => redis.eval(EXPIRE_IF_HELD, 1, key, holder, ms).catch(() => {});
  const renewal = setInterval(() => void expireIn(LEASE_MS), RENEW_MS);
  try {
    return await work({
      async write(target, value, keepSeconds) {
        if (!(await redis.eval(WRITE_IF_HELD, 2, key, target, holder, value, keepSeconds))) throw busy();
      },
    });
  } finally {
    clearInterval(renewal);
    await expireIn(0);
  }
}

function busy(): OpsError {
  const options = { code: 'slack_message_busy', retryable: true, retryAfterMs: PATIENCE_MS };
  return new OpsError('Another delivery is writing this message.', options);
}
