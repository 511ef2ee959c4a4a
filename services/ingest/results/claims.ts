// A claim is a Redis key that the first caller sets. Claims turn a call and its retries into one request, even when
// they reach different replicas.
import type { Redis } from 'ioredis';
import type { Results } from './results.ts';

/** How long a claim lasts. A result is kept at least as long, so a claim does not outlive its request. */
export const CLAIM_HOURS = 24;

/** Sets the key to ARGV[2] if the key is unset or holds ARGV[1]. Returns the value that the key then holds. */
const CLAIM = `
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return holder end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return ARGV[2]`;

/**
 * Offers a value for a key, and returns the value that the key then holds. The first value offered on any replica wins.
 * The exception is a held value equal to `replaces`, which gives way to the new value.
 */
export async function claim(
  redis: Redis,
  redisKey: string,
  offered: string,
  replaces = '',
  keepMs = CLAIM_HOURS * 3_600_000,
): Promise<string> {
  return String(await redis.eval(CLAIM, 1, redisKey, replaces, offered, keepMs));
}

/**
 * Whether the call that claimed a request id has submitted it, or does so within `waitMs`. If not, that call has died
 * or failed, and its retry must submit the request.
 */
export async function isSubmitted(
  results: Pick<Results, 'has' | 'waitFor'>,
  id: string,
  waitMs: number,
): Promise<boolean> {
  if (await results.has(id)) return true;
  return (await results.waitFor(id, AbortSignal.timeout(waitMs), () => true)) !== undefined;
}
