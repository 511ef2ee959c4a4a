import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { connectRedis } from '#libs/runtime';
import { silentLog, startRedis } from '#test/servers';
import { createChangeIndex } from './change-index.ts';

const [alice, bob] = ['alice', 'bob'].map((id) => ({ id, memberships: [] }));
const approver = { id: 'carol', memberships: ['role:approve'] };

let server, redis, changeIndex, stored, reads;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, silentLog);
  changeIndex = createChangeIndex(
    { redis, policy: Policy.parse({}), now: Date.now },
    { summary: async (id) => (reads++, stored.get(id)) },
  );
});
beforeEach(async () => {
  await redis.flushall();
  [stored, reads] = [new Map(), 0];
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

const START = Date.now() - 60_000;

/** The reply to request `n`, with one card for each state. */
function replyOf(n, asker, ...states) {
  const expiresAt = new Date(Date.now() + 300_000).toISOString();
  return {
    request: { id: `r${n}`, asker, asOf: new Date(START + n).toISOString() },
    status: states.at(-1) === 'pending' ? 'awaiting_approval' : states.at(-1),
    cards: states.map((state, round) => ({ id: `c${n}-${round}`, state, expiresAt, steps: [] })),
  };
}

async function receive(reply) {
  await changeIndex.record(reply);
  stored.set(reply.request.id, reply);
}

const listed = async (which, viewer) => (await changeIndex.list(which, viewer)).map(({ request }) => request.id);

test('a list reads only what it shows, however many changes others have made', async () => {
  await receive(replyOf(0, alice, 'applied'));
  for (let n = 1; n <= 250; n++) for (const state of ['pending', 'rejected']) await receive(replyOf(n, bob, state));

  expect([await listed('pending', alice), await listed('past', alice), reads]).toEqual([[], ['r0'], 1]);
  expect(await listed('past', approver)).toEqual(Array.from({ length: 200 }, (_, n) => `r${250 - n}`));
  expect(reads).toBe(201);
});

test('a late reply about one round does not hide the next', async () => {
  await receive(replyOf(1, alice, 'applied', 'pending'));
  await changeIndex.record(replyOf(1, alice, 'pending'));
  expect(await listed('pending', approver)).toEqual(['r1']);
  await changeIndex.record(replyOf(1, alice, 'applied'));
  expect(await listed('pending', alice)).toEqual(['r1']);
  expect([await listed('pending', bob), await listed('past', alice)]).toEqual([[], []]);
});

test('a plan that is closing is always in one of the lists', async () => {
  const overdue = replyOf(1, alice, 'pending');
  overdue.cards[0].expiresAt = new Date(Date.now() - 1_000).toISOString();
  await receive(overdue);
  expect([await listed('pending', alice), await listed('past', alice)]).toEqual([['r1'], []]);
  await changeIndex.record(replyOf(1, alice, 'expired'));
  expect([await listed('pending', alice), await listed('past', alice)]).toEqual([[], ['r1']]);
});

test('a change that someone else planned again is listed for its author too', async () => {
  const resumed = replyOf(1, approver, 'applied');
  resumed.cards[0].requester = alice.id;
  await receive(resumed);
  expect([await listed('past', alice), await listed('past', bob)]).toEqual([['r1'], []]);
});
