import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { DateTime } from 'luxon';
import type { Policy } from '#libs/config';

/** Longer than any period, counted from the last write in it. */
export const KEEP_SECONDS = 32 * 24 * 3600;

/** Days and months begin at midnight in `timezone`. */
export interface BudgetStore extends Pick<Policy, 'budget' | 'timezone'> {
  redis: Redis;
}

/** One limit on tokens, and what has been spent against it. */
export interface Account {
  scope: 'month' | 'day' | 'person';
  /** Of a hash: `spent`, and `closed`, the limit at which it ran out. */
  key: string;
  limit: number;
  spent: number;
  isClosed: boolean;
  /** When its period ends, as people are told. */
  resets: string;
}

/** Where the budget stands for one person. */
export interface BudgetUsage extends Record<Account['scope'], Account> {
  /** What approvers have added to the day, which the limits include. */
  extra: number;
  /** The parts of `extra`, by the request that added each, and the key of that hash. */
  extensions: { key: string; tokens: Record<string, string> };
}

/** Only reads, so any service may. */
export async function readBudgetUsage(
  { redis, budget, timezone }: BudgetStore,
  person: string,
  at: number,
): Promise<BudgetUsage> {
  const now = DateTime.fromMillis(at, { zone: timezone, locale: 'en' });
  const date = now.toFormat('yyyy-MM-dd');
  const keys = {
    month: `budget:${now.toFormat('yyyy-MM')}`,
    day: `budget:${date}`,
    // A key's owner may be an email address.
    person: `budget:${date}:person:${hash('sha256', person).slice(0, 32)}`,
    extensions: `allowance:${date}`,
  };
  const read = async (key: string): Promise<{ spent: number; closed: string | null | undefined }> => {
    const [spent, closed] = await redis.hmget(key, 'spent', 'closed');
    return { spent: Number(spent), closed };
  };
  const [month, day, own, tokens] = await Promise.all([
    read(keys.month),
    read(keys.day),
    read(keys.person),
    redis.hgetall(keys.extensions),
  ]);

  const extra = Object.values(tokens).reduce((sum, added) => sum + Number(added), 0);
  // An earlier day's extension may have taken the month past its cap, and today's must still be there to spend.
  const monthly = extra > 0 ? Math.max(budget.monthlyTokens, month.spent - day.spent) : budget.monthlyTokens;
  const account = (scope: Account['scope'], { spent, closed }: typeof day, usual: number): Account => ({
    scope,
    key: keys[scope],
    limit: usual + extra,
    spent,
    isClosed: closed === String(usual + extra),
    resets: `${now
      .endOf(scope === 'month' ? 'month' : 'day')
      .plus(1)
      .toFormat('yyyy-MM-dd HH:mm')} (${timezone})`,
  });
  return {
    month: account('month', month, monthly),
    day: account('day', day, budget.dailyTokens),
    person: account('person', own, Math.floor((budget.dailyTokens * budget.percentPerPerson) / 100)),
    extra,
    extensions: { key: keys.extensions, tokens },
  };
}
