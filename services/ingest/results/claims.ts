// Claims make a call and its retries one request, even when they reach different replicas.
import type { Redis } from 'ioredis';
import type { Results } from './results.ts';

/** No longer than a result is kept, so that a claim does not outlive its request. */
export const CLAIM_HOURS = 24;

/** Sets the key unless another value holds it, and returns its holder. */
const CLAIM = `
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return holder end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return ARGV[2]`;

/**
 * Offers a value for a key, and returns the one that holds it: the first to be offered, on any replica. A holder that
 * equals `reredisKeys` is given up for the new value.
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
