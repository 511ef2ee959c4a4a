import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectRedis } from '#libs/redis';
import { silentLog, startRedis, type TestServer } from '#test/servers';
import { createLimiter, type Quota } from './index.ts';

let server: TestServer;
let clients: Redis[];
beforeAll(async () => {
  server = await startRedis();
  clients = [connectRedis(server.url, silentLog), connectRedis(server.url, silentLog)];
});
afterAll(async () => {
  for (const client of clients) client.disconnect();
  await server.stop();
});

const signal = new AbortController().signal;
const quota: Quota = { name: 'rest', limit: 10, bulkLimit: 6, windowMs: 300_000 };
const small = { quotas: [quota], bulk: false };
const bulk = { quotas: [quota], bulk: true };

function replicas(credential = randomUUID()) {
  return [createLimiter(clients[0]!, credential), createLimiter(clients[1]!, credential)] as const;
}

test('replicas share one quota, and another credential has its own', async () => {
  const both = replicas();
  const outcomes = await Promise.allSettled(Array.from({ length: 30 }, (_, n) => both[n % 2]!.acquire(small, signal)));
  expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(10);
  expect(outcomes.find(({ status }) => status === 'rejected')).toMatchObject({ reason: { code: 'rate_limited' } });
  await expect(replicas()[0].acquire(small, signal)).resolves.toBeUndefined();
});

test('a small call goes ahead of a waiting scan, and the wait can be abandoned', async () => {
  const [one, other] = replicas();
  for (let call = 0; call < 6; call++) await one.acquire(bulk, signal);
  const giveUp = new AbortController();
  const waits: number[] = [];
  const scan = Promise.allSettled([1, 2].map(() => one.acquire(bulk, giveUp.signal, (ms) => waits.push(ms))));
  await expect.poll(() => waits).toHaveLength(2);

  await other.acquire(small, signal);
  giveUp.abort();
  expect(await scan).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);
  expect(await other.estimate(small, 3)).toBe(0);
});

test('no window holds more than the limit, and waiting calls all get through', async () => {
  const both = replicas();
  const claim = { quotas: [{ ...quota, limit: 5, windowMs: 150 }], bulk: false };
  const started = Date.now();
  const passed = await Promise.all(
    Array.from({ length: 20 }, (_, n) => both[n % 2]!.acquire(claim, signal).then(() => Date.now() - started)),
  );
  for (const [index, ms] of passed.sort((a, b) => a - b).entries()) {
    expect(ms).toBeGreaterThanOrEqual(Math.floor(index / 5) * 149);
  }
});

test('a call that one quota refuses costs nothing of the other', async () => {
  const [limiter] = replicas();
  const both = { quotas: [quota, { ...quota, name: 'graphql', limit: 1 }], bulk: false };
  await limiter.acquire(both, signal);
  await expect(limiter.acquire(both, signal)).rejects.toThrow('about 5 minutes');
  expect(await limiter.estimate(small, 9)).toBe(0);
});

test('the estimate counts the windows that a scan needs', async () => {
  const [limiter] = replicas();
  await limiter.acquire(bulk, signal);
  const windows = (calls: number) => limiter.estimate(bulk, calls).then((ms) => Math.ceil(ms / quota.windowMs));
  expect(await Promise.all([0, 5, 6, 11, 12, 30].map(windows))).toEqual([0, 0, 1, 1, 2, 5]);
});

test('a pause reaches other replicas, is never shortened, and a long one is not waited out', async () => {
  const [one, other] = replicas();
  await one.pause(quota, 'bulk', 200_000);
  expect(await other.estimate(small, 1)).toBe(0);
  expect(await other.estimate(bulk, 1)).toBeGreaterThan(100_000);

  await one.pause(quota, 'all', 200_000);
  await one.pause(quota, 'all', 1);
  await expect(other.acquire(small, signal)).rejects.toThrow('rate limit');
  await expect(other.acquire(bulk, signal)).rejects.toThrow('rate limit');
});

test('the credential is not stored', async () => {
  const credential = randomUUID();
  await replicas(credential)[0].acquire(small, signal);
  const keys = await clients[0]!.keys('*');
  expect(keys.length).toBeGreaterThan(0);
  expect(keys.join()).not.toContain(credential);
});
