// The token budget that all replicas share in Redis. A call first holds the most that it could use against three
// accounts: the month, the day and the person. Afterwards it is charged what it really used.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Logger } from '#libs/base';
import { KEEP_SECONDS, readBudgetUsage, type Account, type BudgetStore, type BudgetUsage } from './usage.ts';
import { budgetAnnouncement, budgetSpent } from './wording.ts';

const WARNING_SHARE = 0.8;
/** The calls under way, as `<tokens> <the person's account> <id>`, each scored by the end of its lease. */
const HOLDS = 'budget:holds';
/** A call renews its hold for as long as it lasts, so the tokens of a replica that was killed come back this soon. */
const LEASE_MS = 30_000;

/**
 * KEYS: the holds, then the accounts, the person's last.
 * ARGV: this hold, its tokens, its person's account, the time, then each limit.
 * Once one call does not fit an account, none is let in, until its period ends or its limit changes.
 * Returns nothing on success, else the refusing account's number and whether it is closed.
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

/** KEYS: as above. ARGV: the hold, and the tokens that it used. Returns what each account has now spent. */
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

/** Holds tokens for a call, or throws `budget_spent`. Gives the function that settles what the call really used. */
type Reserve = (person: string, tokens: number) => Promise<(used: number) => Promise<void>>;

export function createBudget({ announce, log, now = Date.now, ...budgetStore }: BudgetOptions): Reserve {
  const { redis, budget } = budgetStore;

  /**
   * Marks an announcement as made only after it is published, so a crash cannot lose it. Until then a short lock keeps
   * other replicas from making it too.
   */
  async function announceOnce(account: Account, percent: 80 | 100): Promise<void> {
    // How much one person uses is between them and an approver.
    if (account.scope === 'person') return;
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
    // When several have run out, the first is the one that the asker needs to hear of.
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
      // A reply that is paid for is not thrown away because Redis was briefly away.
      return settle(accounts, hold, used).catch((err: unknown) => log.warn({ err }, 'budget not settled'));
    };
  };
}

/** KEYS: the day's extensions. ARGV: this one's id and tokens, and the most that a day may get. */
const EXTEND = `
  if redis.call('HGET', KEYS[1], ARGV[1]) then return 1 end
  local total, earlier = tonumber(ARGV[2]), redis.call('HGETALL', KEYS[1])
  for value = 2, #earlier, 2 do total = total + earlier[value] end
  if total > tonumber(ARGV[3]) then return 0 end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('EXPIRE', KEYS[1], ${KEEP_SECONDS})
  return 1`;

/** Adds tokens to the day that the usage was read for, once for each id. False when that would pass `budget.maxExtraTokens`. */
export async function extendDay(
  { redis, budget }: BudgetStore,
  { extensions }: BudgetUsage,
  { id, tokens }: { id: string; tokens: number },
): Promise<boolean> {
  return (await redis.eval(EXTEND, 1, extensions.key, id, tokens, budget.maxExtraTokens)) === 1;
}
