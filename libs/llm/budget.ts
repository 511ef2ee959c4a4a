import type { Redis } from 'ioredis';
import { DateTime } from 'luxon';
import { z } from 'zod';
import type { Policy } from '#libs/config';
import { OpsError } from '#libs/errors';
import type { Logger } from '#libs/log';

const WARNING_SHARE = 0.8;
/** Longer than any period, counted from the last call in it. */
const KEEP_SECONDS = 32 * 24 * 3600;

/**
 * A period is a hash: `spent`, `held` by calls under way, and `closed`, the limit at which it ran out.
 * Once one call does not fit, none is let in, until the period ends or the limit changes.
 * Returns nothing on success, else the refusing period's number, its spending and whether it is closed.
 */
const RESERVE = `
  local tokens, busy = tonumber(ARGV[1]), nil
  for period, key in ipairs(KEYS) do
    local limit = ARGV[period + 2]
    local state = redis.call('HMGET', key, 'spent', 'held', 'closed')
    local spent, held = tonumber(state[1] or 0), tonumber(state[2] or 0)
    if state[3] == limit or spent + tokens > tonumber(limit) then
      redis.call('HSET', key, 'closed', limit)
      redis.call('EXPIRE', key, ARGV[2])
      return {period, spent, 1}
    end
    if spent + held + tokens > tonumber(limit) then busy = busy or {period, spent, 0} end
  end
  if busy then return busy end
  for _, key in ipairs(KEYS) do
    redis.call('HINCRBY', key, 'held', tokens)
    redis.call('EXPIRE', key, ARGV[2])
  end`;
const Refusal = z.tuple([z.int(), z.int(), z.int()]).nullable();

const SETTLE = `
  local totals = {}
  for period, key in ipairs(KEYS) do
    redis.call('HINCRBY', key, 'held', -tonumber(ARGV[1]))
    totals[period] = redis.call('HINCRBY', key, 'spent', ARGV[2])
  end
  return totals`;
const Totals = z.array(z.int());

/** The month comes first: when both have run out, its reset is the one that matters. */
const PERIODS = [
  { unit: 'month', format: 'yyyy-MM', setting: 'monthlyTokens', name: { en: 'monthly', ko: '월간' } },
  { unit: 'day', format: 'yyyy-MM-dd', setting: 'dailyTokens', name: { en: 'daily', ko: '일일' } },
] as const;

type Period = (typeof PERIODS)[number] & { key: string; limit: number; resets: string };

export interface BudgetOptions {
  redis: Redis;
  budget: Policy['budget'];
  /** Days and months begin at midnight here. */
  timezone: string;
  announce: (announcement: { id: string; text: string }) => Promise<void>;
  log: Logger;
  now?: () => number;
}

/** Holds tokens for a call, or throws `budget_spent`. Gives the function that settles what the call really used. */
export type Reserve = (tokens: number) => Promise<(used: number) => Promise<void>>;

export function createBudget({ redis, budget, timezone, announce, log, now = Date.now }: BudgetOptions): Reserve {
  function currentPeriods(): Period[] {
    const today = DateTime.fromMillis(now(), { zone: timezone, locale: 'en' });
    return PERIODS.map((period) => ({
      ...period,
      key: `budget:${today.toFormat(period.format)}`,
      limit: budget[period.setting],
      resets: `${today.endOf(period.unit).plus(1).toFormat('yyyy-MM-dd HH:mm')} (${timezone})`,
    }));
  }

  /** Marked only once it is out, so a crash cannot lose it. The lock keeps other replicas quiet meanwhile. */
  async function announceOnce(period: Period, percent: 80 | 100, spent: number): Promise<void> {
    const id = `${period.key}:${period.limit}:${percent}`;
    try {
      if (!(await redis.set(id, 'announcing', 'EX', 60, 'NX'))) return;
      await announce({ id, text: announcementOf(period, percent, spent) }).catch(async (error: unknown) => {
        await redis.del(id);
        throw error;
      });
      await redis.set(id, 'announced', 'EX', KEEP_SECONDS);
    } catch (err) {
      log.warn({ err, id }, 'budget announcement failed');
    }
  }

  async function settle(periods: Period[], held: number, used: number): Promise<void> {
    const keys = periods.map(({ key }) => key);
    const totals = Totals.parse(await redis.eval(SETTLE, keys.length, ...keys, held, used));
    for (const [index, period] of periods.entries()) {
      const spent = totals[index] ?? 0;
      if (spent >= period.limit * WARNING_SHARE) await announceOnce(period, spent >= period.limit ? 100 : 80, spent);
    }
  }

  return async (tokens) => {
    const periods = currentPeriods();
    const keys = periods.map(({ key }) => key);
    const limits = periods.map(({ limit }) => limit);
    const refusal = Refusal.parse(await redis.eval(RESERVE, keys.length, ...keys, tokens, KEEP_SECONDS, ...limits));
    const [position = 0, spent = 0, closed] = refusal ?? [];
    const period = periods[position - 1];
    if (period) {
      if (closed) await announceOnce(period, 100, spent);
      throw budgetSpent(period, Boolean(closed));
    }
    // A reply that is paid for is not thrown away because Redis blinked. Its tokens stay held instead.
    return (used) => settle(periods, tokens, used).catch((err: unknown) => log.warn({ err }, 'budget not settled'));
  };
}

function budgetSpent({ name, resets }: Period, closed: boolean): OpsError {
  const state = closed
    ? { en: 'is spent', ko: '모두 소진되었습니다' }
    : {
        en: 'has nothing left beyond what calls under way have reserved',
        ko: '진행 중인 요청에 모두 예약되어 있습니다',
      };
  return new OpsError(
    {
      en: `The ${name.en} model token budget ${state.en}. It resets at ${resets}. Recipes still work: say "help" to see them.`,
      ko: `${name.ko} 모델 토큰 예산이 ${state.ko}. ${resets}에 초기화됩니다. 레시피는 계속 쓸 수 있으니 "help"로 목록을 확인해 보세요.`,
    },
    { code: 'budget_spent' },
  );
}

/** A channel has no one language, so it is told in both. */
function announcementOf({ name, setting, limit, resets }: Period, percent: 80 | 100, spent: number): string {
  const figures = `${spent.toLocaleString('en')} / ${limit.toLocaleString('en')}`;
  const lines =
    percent === 80
      ? [
          `80% of the ${name.en} model token budget is used (${figures}). It resets at ${resets}.`,
          `${name.ko} 모델 토큰 예산의 80%를 사용했습니다(${figures}). ${resets}에 초기화됩니다.`,
        ]
      : [
          `The ${name.en} model token budget is spent: another call would pass 100% (${figures}). Model calls stop until ${resets}, or until budget.${setting} is raised. Recipes still work.`,
          `${name.ko} 모델 토큰 예산이 소진되었습니다(${figures}). ${resets}에 초기화되거나 budget.${setting} 값을 올릴 때까지 모델 호출을 중단합니다. 레시피는 계속 쓸 수 있습니다.`,
        ];
  return lines.join('\n');
}
