import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { createSealer } from '#libs/base';
import { Policy } from '#libs/config';
import { createTokenizer } from '#libs/privacy';
import { connectRedis } from '#libs/runtime';
import { alertOf, bodyOf } from '#test/alerts';
import { silentLog, startRedis } from '#test/servers';
import { createAlertIntake } from './intake.ts';
import { admit } from './rations.ts';
import { readDelivery } from './senders.ts';
import { openGroupStore } from './store.ts';

let server, redis, store;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, silentLog);
  store = openGroupStore(redis, createSealer(randomBytes(32)), Date.now);
});
beforeEach(() => redis.flushall());
afterAll(() => {
  redis.disconnect();
  return server.stop();
});

function replica() {
  const tokenizer = ({ conversation }) => createTokenizer(Buffer.alloc(32), conversation);
  const take = createAlertIntake({ redis, store, tokenizer, policy: Policy.parse({}), now: Date.now });
  return async (body, key = 'key:a') =>
    (await take(key, readDelivery('alertmanager', body, new Date().toISOString())))[0];
}

test('two replicas that take one group at once lose no alert, and open one thread', async () => {
  const replicas = [replica(), replica()];
  const bodies = Array.from({ length: 100 }, (_, pod) => bodyOf('g', alertOf({ alertname: 'Down', pod: `${pod}` })));
  const [id] = await Promise.all(bodies.map((body, at) => replicas[at % 2](body)));
  const { threads } = (await store.read(id)).group;
  expect(threads.map(({ episodes, telling }) => [episodes.length, telling.kind])).toEqual([[100, 'look']]);
  expect(await replicas[0](bodies[0], 'key:b')).not.toBe(id);
});

test('a full store forgets the oldest group, but refuses an alert rather than forget one that is untold', async () => {
  const take = replica();
  const oldest = await take(bodyOf('old', alertOf({ alertname: 'Old' })));
  await redis.hset('alerts:sizes', 'total', 64_000_000, oldest, 64_000_000);
  const next = bodyOf('new', alertOf({ alertname: 'New' }));
  await expect(take(next)).rejects.toMatchObject({ code: 'alerts_overloaded' });
  await store.markTold(oldest, 1);
  await take(next);
  expect((await store.read(oldest)).group).toBeUndefined();
});

test('steady alerts that are no storm still get only their share of looks', async () => {
  const kinds = [];
  for (let at = 0; at < 32; at++) {
    const wish = { thread: `t${at}`, place: { kind: 'console' }, kind: 'look', names: 1 };
    kinds.push((await admit(redis, wish, at * 10_000)).kind);
  }
  expect(kinds).toEqual([...Array(20).fill('look'), ...Array(10).fill('rationed'), 'look', 'look']);
});
