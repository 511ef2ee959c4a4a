import { KEEP_SECONDS, type BudgetStore, type BudgetUsage } from './usage.ts';

/** KEYS: the day's extensions. ARGV: this one's id and tokens, and the most that a day may get. */
const EXTEND = `
  if redis.call('HGET', KEYS[1], ARGV[1]) then return 1 end
  local total, earlier = tonumber(ARGV[2]), redis.call('HGETALL', KEYS[1])
  for value = 2, #earlier, 2 do total = total + earlier[value] end
  if total > tonumber(ARGV[3]) then return 0 end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('EXPIRE', KEYS[1], ${KEEP_SECONDS})
  return 1`;

/** Adds to the day of `standing`, once for each id. False when that would pass `budget.maxExtraTokens`. */
export async function extendDay(
  { redis, budget }: BudgetStore,
  { extensions }: BudgetUsage,
  { id, tokens }: { id: string; tokens: number },
): Promise<boolean> {
  return (await redis.eval(EXTEND, 1, extensions.key, id, tokens, budget.maxExtraTokens)) === 1;
}
