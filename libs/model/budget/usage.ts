import { hash } from 'node:crypto';
import type { Redis } from 'ioredis';
import { DateTime } from 'luxon';
import type { Policy } from '#libs/config';

/** How long a budget key lives after its last write. This is longer than a month, the longest budget period. */
export const KEEP_SECONDS = 32 * 24 * 3600;

/** All alerts count as this one person, whose share has a limit of its own. Real people are in lower case. */
export const ALL_ALERTS = 'Alerts';

/** Days and months begin at midnight in `timezone`. */
export interface BudgetStore extends Pick<Policy, 'budget' | 'timezone'> {
  redis: Redis;
}

/** One limit on tokens, and what has been spent against it. */
export interface Account {
  scope: 'month' | 'day' | 'person' | 'alerts';
  /** The key of a Redis hash with two fields: `spent`, and `closed`, which is the limit at which tokens ran out. */
  key: string;
  limit: number;
  spent: number;
  isClosed: boolean;
  /** When the account's period ends, formatted for people to read. */
  resets: string;
}

/** Where the budget stands for one person. */
export interface BudgetUsage extends Record<'month' | 'day' | 'person', Account> {
  /** The tokens that approvers have added to today's budget. Each account's `limit` includes them. */
  extra: number;
  /** The Redis hash behind `extra`: its key, and the tokens that each request added, by request id. */
  extensions: { key: string; tokens: Record<string, string> };
}

/** Reads a person's three accounts at the time `at`. It writes nothing, so any service may call it. */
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
    // The person is hashed, because the owner of an API key may be named by an email address.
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
  // An earlier day's extension may have taken the month past its limit. Today's extension must still be usable.
  const monthly = extra > 0 ? Math.max(budget.monthlyTokens, month.spent - day.spent) : budget.monthlyTokens;
  const account = (scope: Account['scope'], { spent, closed }: typeof day, usual: number): Account => ({
    scope,
    key: keys[scope === 'alerts' ? 'person' : scope],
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
    // What approvers add to the day is for people.
    person:
      person === ALL_ALERTS
        ? account('alerts', own, budget.alertTokens - extra)
        : account('person', own, Math.floor((budget.dailyTokens * budget.percentPerPerson) / 100)),
    extra,
    extensions: { key: keys.extensions, tokens },
  };
}
