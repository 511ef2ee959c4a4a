import { afterAll, beforeEach, expect, test } from 'vitest';
import { connectRedis } from '#libs/redis';
import { silentLog, startRedis } from '#test/servers';
import { createBudget, type BudgetOptions } from './budget.ts';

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

function replica(options: Partial<BudgetOptions> = {}, time = '2027-01-15T14:59:00Z') {
  const reserve = createBudget({
    redis,
    budget: { dailyTokens: 1000, monthlyTokens: 10_000 },
    timezone: 'Asia/Seoul',
    announce: async ({ text }) => void announced.push(text),
    log: silentLog,
    now: () => Date.parse(time),
    ...options,
  });
  return { reserve, spend: async (tokens: number) => (await reserve(tokens))(tokens) };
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
