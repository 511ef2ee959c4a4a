import { randomUUID } from 'node:crypto';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { connectRedis } from '#libs/runtime';
import { silentLog, startRedis } from '#test/servers';
import { createCommands } from './index.ts';

const server = await startRedis();
const redis = connectRedis(server.url, silentLog);
beforeEach(() => redis.flushall());
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

function say(text, { id = randomUUID(), memberships = ['role:approve'], budget = {}, flush = async () => {} } = {}) {
  const context = {
    redis,
    policy: Policy.parse({ budget }),
    bus: { publish: async () => {} },
    listActive: async () => ({ changes: [] }),
    trail: () => ({ add: () => {}, flush }),
  };
  const asker = { id: 'key:ann', person: 'ann', memberships };
  return createCommands({ ...context, keeping: { read: () => undefined } }, [])(
    { id, asOf: '2027-01-15T09:00:00Z', conversation: 'budget', input: { text }, asker, language: 'en' },
    [],
  );
}
const extra = async () => (await redis.hvals('allowance:2027-01-15')).reduce((sum, tokens) => sum + Number(tokens), 0);

test.each([
  ["extend today's budget by 200k", 200_000],
  ['Please extend today’s token budget by 200,000 tokens!', 200_000],
  ['  EXTEND  TODAYS BUDGET BY 200 K ', 200_000],
  ['can you raise the daily budget by 0.5m for the incident?', 500_000],
  ['increase the token limit for today by half a million', 500_000],
  ["bump the budget by another 50k, we're in an incident", 50_000],
  ['top up budget 75000', 75_000],
  ['extend budget by two hundred thousand tokens today', 200_000],
  ["add 100k tokens to today's budget", 100_000],
  ['give us 100k more tokens', 100_000],
  ['budget +200k', 200_000],
  ['raise the budget to 500k', 200_000],
  ['extend the budget by 10%', 30_000],
  ['double the budget for today', 300_000],
  ['extend budget', 150_000],
  ["extend today's token budget please", 150_000],
  ['토큰 예산 20만 늘려줘', 200_000],
  ['토큰예산 20만만 더 늘려 주세요', 200_000],
  ['오늘 토큰 예산을 200,000 토큰 증액해줘', 200_000],
  ['장애 대응 중이라 오늘 예산 좀 이십만 올려줄래?', 200_000],
  ['예산 20만 5천 추가 부탁드립니다', 205_000],
  ['토큰 한도 오늘만 200k 늘려줘', 200_000],
  ['토큰 예산 백만 늘려줘', 1_000_000],
  ['토큰 예산 만 개 늘려줘', 10_000],
  ['30만 토큰 추가해 주세요', 300_000],
  ['토큰 예산 50만으로 올려줘', 200_000],
  ['토큰 예산 두 배로 늘려줘', 300_000],
  ['토큰 예산 좀 늘려줘', 150_000],
  ['오늘 예산 연장', 150_000],
])('%j adds %i', async (text, tokens) => {
  expect(await say(text)).toMatchObject({ status: 'answered' });
  expect(await extra()).toBe(tokens);
});

test.each([
  ['extend the budget by 200', 'clarify'],
  ['extend the budget by 200.000', 'clarify'],
  ['extend the budget by 1,5m', 'clarify'],
  ['extend the budget by -50k', 'clarify'],
  ['extend the budget by $5000', 'clarify'],
  ['extend the budget by a lot', 'clarify'],
  ['extend the budget by 200k for tomorrow', 'clarify'],
  ['extend the budget by 100k 200k', 'clarify'],
  ['raise the budget to 100k', 'clarify'],
  ['토큰 예산 20 늘려줘', 'clarify'],
  ['extend the budget by 1000001', 'refused'],
  ['토큰 예산 1억 늘려줘', 'refused'],
  ['budget', 'answered'],
  ["What's the token budget?", 'answered'],
  ['how much budget is left today', 'answered'],
  ['예산', 'answered'],
  ['토큰 예산 얼마나 남았어?', 'answered'],
  ['오늘 토큰 예산 현황 보여줘', 'answered'],
  ["don't extend the budget", undefined],
  ['who extended the budget', undefined],
  ['error budget', undefined],
  ['extend the monthly budget by 200k', undefined],
  ['토큰', undefined],
  ['토큰 추가해줘', undefined],
  ['토큰 연장해줘', undefined],
  ['API 토큰 추가해줘', undefined],
  ['토큰 예산 늘리지 마', undefined],
  ['내일 토큰 예산 20만 늘려줘', undefined],
  ['20만 늘려줘', undefined],
])('%j adds nothing (%s)', async (text, status) => {
  expect((await say(text))?.status).toBe(status);
  expect(await extra()).toBe(0);
});

test('only an approver can, and only once it is on record', async () => {
  expect(await say('extend the budget', { memberships: ['role:ask'] })).toMatchObject({ status: 'refused' });
  await expect(say('extend the budget', { flush: () => Promise.reject(new Error('down')) })).rejects.toThrow('down');
  expect(await extra()).toBe(0);
});

test.each(['double the budget', 'raise the budget to 1.3m'])('a redelivery of %j changes nothing', async (text) => {
  const id = randomUUID();
  const [first] = await Promise.all([say(text, { id }), say(text, { id })]);
  const added = await extra();
  expect(await say(text, { id })).toEqual(first);
  expect(await extra()).toBe(added);
});

test('extensions made at once stay within the bound, and the default takes what is left', async () => {
  const replies = await Promise.all([1, 2, 3, 4, 5].map(() => say('extend the budget by 300k')));
  expect(replies.filter(({ status }) => status === 'answered')).toHaveLength(3);
  await say('extend the budget');
  expect(await extra()).toBe(1_000_000);
  expect((await say('extend the budget')).answer.headline).toContain('0 of those are left');
});
