import type { Redis } from 'ioredis';

/** Slack allows an app 50 edits a minute. Progress gets 30 of them, so that results do not wait behind it. */
const SHARE = { key: 'slack:progress-edits', edits: 5, seconds: 10 };

export async function mayEditProgress(redis: Redis): Promise<boolean> {
  const results = await redis.multi().incr(SHARE.key).expire(SHARE.key, SHARE.seconds, 'NX').exec();
  return Number(results?.[0]?.[1]) <= SHARE.edits;
}
