import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createSealer, deriveKey } from '#libs/base';
import { connectRedis, TIMINGS } from '#libs/runtime';
import { silentLog, startRedis } from '#test/servers';
import { openLease } from './lease.ts';
import { createPlanStore } from './store.ts';

let server, redis, store;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, silentLog);
  store = createPlanStore(redis, createSealer(deriveKey('the-secret-of-this-test', 'plans')));
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

const FAILED = { state: 'failed', note: { en: 'No.', ko: '아니요.' } };
const intentAt = (sentAt) => ({ state: 'sending', sentAt, inspection: {} });
const leaseOf = (planId, ...targets) => openLease(redis, store, planId, targets, TIMINGS.approval.leaseMs);
/** Ends a lease, as if its replica had died or stalled. */
const runOut = ({ keys }) => Promise.all(keys.map((key) => redis.hset(key, 'until', 0)));
const names = () => Array.from({ length: 3 }, () => randomUUID());

test('a plan gets all its targets or none, and plans with none in common run side by side', async () => {
  const [x, y, z] = names();
  const [first, second, third] = [leaseOf('a', x, y), leaseOf('b', z, y), leaseOf('c', z)];
  expect([await first.take(), await second.take(), await third.take()]).toEqual([true, false, true]);
  await Promise.all([first.release(), third.release()]);
  expect(await second.take()).toBe(true);
});

test('a check is void once another plan has had the target, even if that plan is over', async () => {
  const [a, b, target] = names();
  const [stalled, other] = [leaseOf(a, target), leaseOf(b, target)];
  await stalled.take();
  await runOut(stalled);
  await other.take();
  await other.release();
  expect(await store.begin(a, 0, intentAt(1), stalled)).toBe('overtaken');
});

test('a write that is not settled outlasts its lease, for every plan but its own', async () => {
  const [a, b, target] = names();
  const dead = leaseOf(a, target);
  await dead.take();
  expect(await store.begin(a, 0, intentAt(1), dead)).toBe('stored');
  await runOut(dead);
  expect(await leaseOf(b, target).take()).toBe(false);

  const successor = leaseOf(a, target);
  expect([await successor.take(), await store.begin(a, 0, intentAt(2), successor)]).toEqual([true, 'taken']);
  await store.advance(a, 0, 'sending', FAILED, 1);
  await successor.release();
  expect(await leaseOf(b, target).take()).toBe(true);
});

test('what was read back of a withdrawn send does not settle the next one', async () => {
  const [a, target] = names();
  const lease = leaseOf(a, target);
  await lease.take();
  await store.begin(a, 0, intentAt(1), lease);
  expect([await store.withdraw(a, 0, intentAt(1)), await store.begin(a, 0, intentAt(2), lease)]).toEqual([
    true,
    'stored',
  ]);
  expect([await store.advance(a, 0, 'sending', FAILED, 1), await store.advance(a, 0, 'sending', FAILED, 2)]).toEqual([
    false,
    true,
  ]);
});
