import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { connectRedis } from '#libs/runtime';
import { silentLog, startRedis } from '#test/servers';
import { extendDay, createBudget } from './budget.ts';
import { readBudgetUsage } from './usage.ts';

const server = await startRedis();
const redis = connectRedis(server.url, silentLog);
let announced: string[];

beforeEach(async () => {
  announced = [];
  await redis.flushall();
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

const TODAY = '2027-01-15T14:59:00Z';
const TOMORROW = '2027-01-15T15:00:00Z';

function replica({ budget = {}, person = 'ann', ...options } = {}, time = TODAY) {
  const budgetStore = {
    redis,
    budget: { dailyTokens: 1000, monthlyTokens: 10_000, percentPerPerson: 100, maxExtraTokens: 5000, ...budget },
    timezone: 'Asia/Seoul',
  };
  const reserve = createBudget({
    ...budgetStore,
    announce: async ({ text }) => void announced.push(text),
    log: silentLog,
    now: () => Date.parse(time),
    ...options,
  }).bind(null, person);
  const extend = async (id: string, tokens: number) =>
    extendDay(budgetStore, await readBudgetUsage(budgetStore, person, Date.parse(time)), { id, tokens });
  return { reserve, extend, spend: async (tokens: number) => (await reserve(tokens))(tokens) };
}

test('replicas together never hold more than the budget, and get back what they did not use', async () => {
  const outcomes = await Promise.allSettled(Array.from({ length: 30 }, () => replica().reserve(100)));
  const granted = outcomes.filter((outcome) => outcome.status === 'fulfilled');
  expect(granted).toHaveLength(10);

  await Promise.all(granted.map(({ value: settle }) => settle(10)));
  expect(announced).toEqual([]);
  await replica().spend(900);
  await expect(replica().reserve(1)).rejects.toMatchObject({ code: 'budget_spent', retryable: false });
});

test('one warning and one notice, however many replicas see them', async () => {
  await replica().spend(799);
  expect(announced).toEqual([]);
  await Promise.all([1, 2, 3].map(() => replica().spend(10)));
  await Promise.allSettled([1, 2, 3].map(() => replica().spend(500)));
  await expect(replica().spend(1)).rejects.toThrow('resets at 2027-01-16 00:00 (Asia/Seoul). Recipes still work');
  expect(announced).toEqual([expect.stringMatching(/^80% of the daily/), expect.stringContaining('829 / 1,000')]);
});

test("the day ends at the installation's midnight, and the month carries on", async () => {
  const budget = { dailyTokens: 1000, monthlyTokens: 1500 };
  await replica({ budget }).spend(1000);
  const tomorrow = replica({ budget }, '2027-01-15T15:00:00Z');
  await tomorrow.spend(500);
  await expect(tomorrow.spend(1)).rejects.toThrow(/monthly.*2027-02-01 00:00/);
  await replica({ budget }, '2027-01-31T15:00:00Z').spend(1);
});

test('raising a spent budget opens it again', async () => {
  await expect(replica({ budget: { dailyTokens: 0, monthlyTokens: 10_000 } }).spend(1)).rejects.toThrow('daily');
  await expect(replica().spend(1)).resolves.toBeUndefined();
});

test('an announcement that failed is made by the next call', async () => {
  await replica({ announce: () => Promise.reject(new Error('bus down')) }).spend(800);
  await replica().spend(1);
  expect(announced).toHaveLength(1);
});

const sharing = (person: string, time = TODAY) => replica({ budget: { percentPerPerson: 50 }, person }, time);

test('one person stops at their share, counting their calls under way, and the others go on', async () => {
  const outcomes = await Promise.allSettled(Array.from({ length: 10 }, () => sharing('ann@example.com').reserve(100)));
  const granted = outcomes.filter((outcome) => outcome.status === 'fulfilled');
  expect(granted).toHaveLength(5);
  await sharing('bob').spend(200);

  await Promise.all(granted.map(({ value: settle }) => settle(100)));
  await expect(sharing('ann@example.com').spend(1)).rejects.toThrow(/^Your share.*500 \/ 500.*An approver can say/);
  await sharing('bob').spend(50);
  await sharing('ann@example.com', TOMORROW).spend(500);
  expect(announced).toEqual([]);
  expect((await redis.keys('*')).join()).not.toContain('ann');
});

test('a hold lasts as long as its call, and lapses once its replica is gone', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'], now: Date.parse('2027-01-15T03:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  const live = () => replica({ now: Date.now });
  await live().reserve(900);
  vi.advanceTimersByTime(600_000);
  await expect(live().reserve(200)).rejects.toThrow('calls under way');

  await replica({ now: () => Date.now() + 30_000 }).spend(1000);
});

test('an extension opens a spent share, day and month, by as much and for that day alone', async () => {
  const budget = { monthlyTokens: 1000, percentPerPerson: 50 };
  const [ann, bob] = [replica({ budget }), replica({ budget, person: 'bob' })];
  await Promise.all([ann.spend(500), bob.spend(500)]);
  await expect(ann.spend(1)).rejects.toThrow('monthly');
  await ann.extend('one', 300);
  await ann.spend(300);
  await expect(bob.spend(1)).rejects.toThrow('1,300 / 1,300');

  const tomorrow = replica({ budget }, TOMORROW);
  await expect(tomorrow.spend(1)).rejects.toThrow('1,300 / 1,000');
  await tomorrow.extend('two', 200);
  await tomorrow.spend(200);
  await expect(tomorrow.spend(1)).rejects.toThrow('1,500 / 1,500');
});
