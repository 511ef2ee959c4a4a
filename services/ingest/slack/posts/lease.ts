// A lease is a lock in Redis that expires. It lets only one replica at a time write a given Slack message.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { OpsError } from '#libs/base';
import type { Timings } from '#libs/runtime';

/** A lease is renewed this many times within its lifetime, so several renewals in a row can fail before it runs out. */
const RENEWALS_PER_LEASE = 7.5;
const POLL_MS = 25;

/** Sets the lease's expiry if the caller still holds the lease. An expiry of 0 releases the lease. */
const EXPIRE_IF_HELD = `if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('pexpire', KEYS[1], ARGV[2]) end`;
const WRITE_IF_HELD = `return redis.call('get', KEYS[1]) == ARGV[1] and redis.call('set', KEYS[2], ARGV[2], 'EX', ARGV[3])`;

export type LeaseTimings = Pick<Timings['ingest'], 'slackLeaseMs' | 'slackLeaseWaitMs'>;

export interface Lease {
  /**
   * Writes a Redis key. Throws if the lease has run out, as after a stall, because another replica may have written
   * since.
   */
  write(key: string, value: string, keepSeconds: number): Promise<void>;
}

/** Runs `work` while no other replica writes under the same lease. */
export async function withLease<T>(
  redis: Redis,
  key: string,
  { slackLeaseMs, slackLeaseWaitMs }: LeaseTimings,
  work: (lease: Lease) => Promise<T>,
): Promise<T> {
  const holder = randomUUID();
  const giveUpAt = performance.now() + slackLeaseWaitMs;
  while ((await redis.set(key, holder, 'PX', slackLeaseMs, 'NX')) === null) {
    if (performance.now() > giveUpAt) throw busy(slackLeaseWaitMs);
    await sleep(POLL_MS);
  }

  // A failed renewal is ignored. If Redis stays down the lease runs out, and the work fails at its next write.
  const expireIn = (ms: number): Promise<unknown> => redis.eval(EXPIRE_IF_HELD, 1, key, holder, ms).catch(() => {});
  const renewal = setInterval(() => void expireIn(slackLeaseMs), slackLeaseMs / RENEWALS_PER_LEASE);
  try {
    return await work({
      async write(target, value, keepSeconds) {
        if (!(await redis.eval(WRITE_IF_HELD, 2, key, target, holder, value, keepSeconds)))
          throw busy(slackLeaseWaitMs);
      },
    });
  } finally {
    clearInterval(renewal);
    await expireIn(0);
  }
}

function busy(retryAfterMs: number): OpsError {
  const options = { code: 'slack_message_busy', retryable: true, retryAfterMs };
  return new OpsError('Another delivery is writing this message.', options);
}
