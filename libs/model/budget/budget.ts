// The token budget that all replicas share in Redis. A model call first reserves ("holds") the most tokens that it
// could use in three accounts: the month's, the day's and the person's. Afterwards it is charged what it really used.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Logger } from '#libs/base';
import { KEEP_SECONDS, readBudgetUsage, type Account, type BudgetStore, type BudgetUsage } from './usage.ts';
import { budgetAnnouncement, budgetSpent } from './wording.ts';

const WARNING_SHARE = 0.8;
/**
 * A sorted set with one hold for each model call under way. A member is `<tokens> <the person's account> <id>`, and its
 * score is the time at which the hold expires.
 */
const HOLDS = 'budget:holds';
/** How long a hold lasts. A running call renews its hold, so only the holds of a killed replica expire. */
const LEASE_MS = 30_000;

/**
 * Holds tokens for one call.
 * KEYS: the set of holds, then the accounts, with the person's account last.
 * ARGV: the new hold, its tokens, the person's account, the time, then each account's limit.
 * When a call needs more than an account has left, the account closes until its period ends or its limit changes.
 * Returns nothing on success. Otherwise returns the number of the account that refused, and whether it is closed.
 */
const RESERVE = `
  local hold, tokens, own, now = ARGV[1], tonumber(ARGV[2]), ARGV[3], tonumber(ARGV[4])
  redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
  local heldByAll, heldByPerson, busy = 0, 0, nil
  for _, other in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do
    local held, holder = string.match(other, '^(%d+) (%S+)')
    heldByAll = heldByAll + held
    if holder == own then heldByPerson = heldByPerson + held end
  end

  for account = 1, #KEYS - 1 do
    local key, limit = KEYS[account + 1], ARGV[account + 4]
    local state = redis.call('HMGET', key, 'spent', 'closed')
    local left = limit - (state[1] or 0)
    if state[2] == limit or tokens > left then
      redis.call('HSET', key, 'closed', limit)
      redis.call('EXPIRE', key, ${KEEP_SECONDS})
      return {account, 1}
    end
    if tokens + (key == KEYS[#KEYS] and heldByPerson or heldByAll) > left then busy = busy or {account, 0} end
  end
  if busy then return busy end
  redis.call('ZADD', KEYS[1], now + ${LEASE_MS}, hold)`;
const Refusal = z.tuple([z.int(), z.int()]).nullable();

/**
 * Releases a hold and charges the accounts. Returns what each account has now spent.
 * KEYS: the same as for `RESERVE`. ARGV: the hold, and the tokens that the call used.
 */
const SETTLE = `
  redis.call('ZREM', KEYS[1], ARGV[1])
  local totals = {}
  for account = 1, #KEYS - 1 do
    totals[account] = redis.call('HINCRBY', KEYS[account + 1], 'spent', ARGV[2])
    redis.call('EXPIRE', KEYS[account + 1], ${KEEP_SECONDS})
  end
  return totals`;
const Totals = z.array(z.int());

export interface BudgetOptions extends BudgetStore {
  announce: (announcement: { id: string; text: string }) => Promise<void>;
  log: Logger;
  now?: () => number;
}

/** Holds tokens for a call, or throws `budget_spent`. Returns a function that charges what the call really used. */
type Reserve = (person: string, tokens: number) => Promise<(used: number) => Promise<void>>;

export function createBudget({ announce, log, now = Date.now, ...budgetStore }: BudgetOptions): Reserve {
  const { redis, budget } = budgetStore;

  /**
   * Marks an announcement as made only after it is published, so a crash cannot lose it. Until then a short lock keeps
   * other replicas from making it too.
   */
  async function announceOnce(account: Account, percent: 80 | 100): Promise<void> {
    // A person's own usage is not announced: it concerns only that person and an approver. Alerts tell of theirs
    // in their threads.
    if (account.scope === 'person' || account.scope === 'alerts') return;
    const id = `${account.key}:${account.limit}:${percent}`;
    try {
      if (!(await redis.set(id, 'announcing', 'EX', 60, 'NX'))) return;
      await announce({ id, text: budgetAnnouncement(account, percent, budget) }).catch(async (error: unknown) => {
        await redis.del(id);
        throw error;
      });
      await redis.set(id, 'announced', 'EX', KEEP_SECONDS);
    } catch (err) {
      log.warn({ err, id }, 'budget announcement failed');
    }
  }

  const run = (script: string, accounts: Account[], ...args: (string | number)[]): Promise<unknown> =>
    redis.eval(script, 1 + accounts.length, HOLDS, ...accounts.map(({ key }) => key), ...args);

  async function settle(accounts: Account[], hold: string, used: number): Promise<void> {
    const totals = Totals.parse(await run(SETTLE, accounts, hold, used));
    for (const [index, account] of accounts.entries()) {
      const spent = totals[index] ?? 0;
      if (spent < account.limit * WARNING_SHARE) continue;
      await announceOnce({ ...account, spent }, spent >= account.limit ? 100 : 80);
    }
  }

  return async (person, tokens) => {
    const { month, day, person: own } = await readBudgetUsage(budgetStore, person, now());
    // When several accounts have run out, the asker is told about the first in this order, which matters most.
    const accounts = [month, day, own];
    const hold = `${tokens} ${own.key} ${randomUUID()}`;
    const limits = accounts.map(({ limit }) => limit);
    const refusal = Refusal.parse(await run(RESERVE, accounts, hold, tokens, own.key, now(), ...limits));
    const [position = 0, closed] = refusal ?? [];
    const account = accounts[position - 1];
    if (account) {
      if (closed) await announceOnce(account, 100);
      throw budgetSpent({ ...account, isClosed: Boolean(closed) }, budget);
    }

    const renewal = setInterval(() => {
      redis.zadd(HOLDS, 'XX', now() + LEASE_MS, hold).catch((err: unknown) => log.warn({ err }, 'hold not renewed'));
    }, LEASE_MS / 3).unref();
    return (used) => {
      clearInterval(renewal);
      // The reply is already paid for, so a brief Redis outage must not discard it.
      return settle(accounts, hold, used).catch((err: unknown) => log.warn({ err }, 'budget not settled'));
    };
  };
}

/**
 * Records an extension of the day's budget.
 * KEYS: the hash of the day's extensions. ARGV: the new extension's id, its tokens, and the most extra tokens per day.
 */
const EXTEND = `
  if redis.call('HGET', KEYS[1], ARGV[1]) then return 1 end
  local total, earlier = tonumber(ARGV[2]), redis.call('HGETALL', KEYS[1])
  for value = 2, #earlier, 2 do total = total + earlier[value] end
  if total > tonumber(ARGV[3]) then return 0 end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('EXPIRE', KEYS[1], ${KEEP_SECONDS})
  return 1`;

/**
 * Adds tokens to the budget of the day for which the usage was read. A repeated id adds nothing. Returns false when the
 * day's extra tokens would exceed `budget.maxExtraTokens`.
 */
export async function extendDay(
  { redis, budget }: BudgetStore,
  { extensions }: BudgetUsage,
  { id, tokens }: { id: string; tokens: number },
): Promise<boolean> {
  return (await redis.eval(EXTEND, 1, extensions.key, id, tokens, budget.maxExtraTokens)) === 1;
}
