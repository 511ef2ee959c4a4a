import type { Redis } from 'ioredis';
import type { Results } from './results.ts';

/** No longer than a result is kept, so that a claim does not outlive its request. */
export const CLAIM_HOURS = 24;
/** How long a retry gives the call that came first to hand its request in. */
const HAND_IN_MS = 2_000;

/** Sets the key unless someone else has since it was read, and gives what it then holds. */
const SUCCEED = `
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return holder end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return ARGV[2]`;

/**
 * Makes a call and its retries one request, on whichever replicas they land: each offers a claim for the same `place`,
 * and all are given the one that came first. A claim that is `spent` gives way.
 */
export async function claim(
  redis: Redis,
  place: string,
  offered: string,
  spent = '',
  keepMs = CLAIM_HOURS * 3_600_000,
): Promise<string> {
  return String(await redis.eval(SUCCEED, 1, place, spent, offered, keepMs));
}

/** False when whoever claimed the request died or failed before handing it in, so that the retry has to. */
export async function isHandedIn(results: Results, id: string): Promise<boolean> {
  if (await results.has(id)) return true;
  return (await results.waitFor(id, AbortSignal.timeout(HAND_IN_MS), () => true)) !== undefined;
}
