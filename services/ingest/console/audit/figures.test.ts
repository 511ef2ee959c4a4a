import { fastify } from 'fastify';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { answerLoki, createMemoryStore, lokiApi } from '#libs/logql';
import { createBudget } from '#libs/model';
import { connectRedis, createAuditClient } from '#libs/runtime';
import { silentLog, startRedis } from '#test/servers';
import { search } from './search.ts';
import { usage } from './usage.ts';

const LOCALE = { language: 'en', timezone: 'UTC' } as const;
const DAY = { from: '2026-09-14T10:07:00.000Z', to: '2026-09-15T10:07:00.000Z' };
const QUESTIONS = 35;

const lineAt = (ms, labels, event = {}) => ({
  time: BigInt(Date.parse(DAY.from) + ms) * 1_000_000n,
  labels,
  line: JSON.stringify(event),
  metadata: { tokens: '2' },
});
const store = createMemoryStore([
  // Some fall exactly on the edge of a step.
  ...Array.from({ length: QUESTIONS }, (_, n) => lineAt(60_000 + n * 2_430_000, { kind: 'question' })),
  ...Array.from({ length: 201 }, (_, n) =>
    lineAt(1_000 * (n + 1), { kind: 'outcome', covered: 'false' }, { question: `q${n}` }),
  ),
]);

let loki, audit;
beforeAll(async () => {
  loki = fastify();
  await loki.register(lokiApi, { respond: (call) => answerLoki(store, call) });
  audit = createAuditClient({ url: await loki.listen({ host: '127.0.0.1', port: 0 }), key: '' });
});
afterAll(() => loki.close());

describe('the chart of a metric query', () => {
  const chartOf = async (query) => (await search(audit, { query, limit: 1, ...DAY }, LOCALE)).charts[0];
  const valuesOf = ({ bars }) => bars.map(({ text }) => Number(text));
  const totalOf = (chart) => valuesOf(chart).reduce((sum, value) => sum + value);

  test.each([
    ['5m', 'Step 5m. A bar is the sum of 3 steps.'],
    ['1m', 'Step 1m. A bar is the sum of 15 steps.'],
    ['7m', 'Step 7m. A bar is the sum of 3 steps.'],
    ['1m30s', 'Step 90s. A bar is the sum of 10 steps.'],
    ['12500ms', 'Step 12500ms. A bar is the sum of 72 steps.'],
    ['15m', 'Step 15m.'],
  ])('counts every event once with [%s], and says how', async (range, scale) => {
    const chart = await chartOf(`sum(count_over_time({kind="question"}[${range}]))`);
    expect([totalOf(chart), chart.scale]).toEqual([QUESTIONS, scale]);
    expect(chart.bars.length).toBeLessThanOrEqual(101);
    expect(totalOf(await chartOf(`sum(sum_over_time({kind="question"} | unwrap tokens [${range}]))`))).toBe(
      2 * QUESTIONS,
    );
  });

  test.each([
    'sum(rate({kind="question"}[1m])) * 60',
    'max(count_over_time({kind="question"}[1m]))',
    'sum(count_over_time({kind="nothing"}[1h])) or sum(count_over_time({kind="question"}[1m]))',
  ])('misses no event of %s, whose steps cannot be added', async (query) => {
    const chart = await chartOf(query);
    expect(valuesOf(chart).filter(Boolean)).toEqual(Array(QUESTIONS).fill(1));
    expect(chart.scale).toContain('the highest of 15 steps');
  });

  test('says when bars overlap, and refuses a range too short to cover the period', async () => {
    expect((await chartOf('count_over_time({kind="question"}[1h])')).scale).toContain('covers the 1h before it');
    await expect(chartOf('count_over_time({kind="question"}[1s])')).rejects.toThrow('more than 11,000 steps');
  });
});

test('Usage shows the budget as it is enforced, and says when a list is cut', async () => {
  const server = await startRedis();
  const redis = connectRedis(server.url, silentLog);
  await using _servers = { [Symbol.asyncDispose]: () => (redis.disconnect(), server.stop()) };
  const budgetStore = { ...Policy.parse({ budget: { dailyTokens: 24_000, percentPerPerson: 100 } }), redis };
  const reserve = createBudget({ ...budgetStore, announce: async () => undefined, log: silentLog });
  const shown = () => usage(audit, DAY, budgetStore, LOCALE, Date.now());

  await (
    await reserve('alice', 23_000)
  )(22_851);
  expect((await shown()).budgets).toMatchObject([{ spent: '22,851', share: 22_851 / 24_000 }, { spent: '22,851' }]);
  await expect(reserve('bob', 2_000)).rejects.toMatchObject({ code: 'budget_spent' });
  const { budgets, uncovered, isUncoveredCut } = await shown();
  expect([budgets[0].share, uncovered.rows.length, isUncoveredCut]).toEqual([1, 200, true]);
});
