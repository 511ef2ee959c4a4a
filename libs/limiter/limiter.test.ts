import { randomUUID } from 'node:crypto';
import * as fc from 'fast-check';
import type { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectRedis } from '#libs/runtime';
import { silentLog, startRedis, type TestServer } from '#test/servers';
import { createLimiter } from './limiter.ts';
import type { Quota } from './quota.ts';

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
const small = { quotas: [quota], person: 'ann', bulk: false };
const bulk = { ...small, bulk: true };

function replicas(credential = randomUUID()) {
  return [createLimiter(clients[0]!, credential), createLimiter(clients[1]!, credential)] as const;
}

test('replicas share one quota, and another credential has its own', async () => {
  const both = replicas();
  const outcomes = await Promise.allSettled(
    Array.from({ length: 30 }, (_, n) => both[n % 2]!.acquire({ ...small, person: `p${n}` }, signal)),
  );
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
  expect(await other.estimate({ ...small, person: 'bob' }, 3)).toBe(0);
});

test('no window holds more than the limit, and waiting calls all get through', async () => {
  const both = replicas();
  const claim = { ...small, quotas: [{ ...quota, limit: 5, bulkLimit: 5, windowMs: 60 }] };
  const started = Date.now();
  const passed = await Promise.all(
    Array.from({ length: 20 }, (_, n) => both[n % 2]!.acquire(claim, signal).then(() => Date.now() - started)),
  );
  for (const [index, ms] of passed.sort((a, b) => a - b).entries()) {
    expect(ms).toBeGreaterThanOrEqual(Math.floor(index / 5) * 59);
  }
});

test('a call that one quota refuses costs nothing of the other', async () => {
  const [limiter] = replicas();
  const both = { ...small, quotas: [quota, { ...quota, name: 'graphql', limit: 1, bulkLimit: 1 }] };
  await limiter.acquire(both, signal);
  await expect(limiter.acquire(both, signal)).rejects.toThrow('about 5 minutes');
  expect(await limiter.estimate(bulk, 5)).toBe(0);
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

/** How many calls go at once, one after another. */
async function taken(limiter, claim, most = Infinity) {
  let count = 0;
  while (count < most && (await limiter.estimate(claim, 1)) === 0) {
    await limiter.acquire(claim, signal);
    count++;
  }
  return count;
}

const wide = { quotas: [{ ...quota, limit: 240, bulkLimit: 204 }] };
const by = (person: string, isBulk = false) => ({ ...wide, person, bulk: isBulk });

test('a lone scan gets all of the bulk limit, and its owner can still ask small questions', async () => {
  const [limiter] = replicas();
  expect(await taken(limiter, by('ann', true))).toBe(204);
  expect(await taken(limiter, by('ann'))).toBe(9);
});

test('whatever one person does, another has room for a short scan and for small calls, and leaves some', async () => {
  const moves = fc.array(fc.record({ bulk: fc.boolean(), calls: fc.integer({ min: 1, max: 150 }) }), { maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(moves, async (made) => {
      const [one, other] = replicas();
      for (const move of made) await taken(one, by('ann', move.bulk), move.calls);
      await taken(one, by('ann'));
      expect(await taken(other, by('bob', true))).toBe(15);
      expect(await taken(other, by('bob'))).toBe(9);
      expect(await taken(one, by('cho'))).toBe(3);
    }),
    { seed: 1, numRuns: 2 },
  );
});

test("a call that has to wait does not stand in line behind another person's", async () => {
  const [limiter] = replicas();
  const paced = { quotas: [{ ...quota, limit: 1, bulkLimit: 1, windowMs: 40 }], bulk: false };
  const over = new AbortController();
  let passed = 0;
  const flood = Array.from({ length: 200 }, () =>
    limiter.acquire({ ...paced, person: 'ann' }, over.signal).then(() => passed++),
  );
  await limiter.acquire({ ...paced, person: 'bob' }, signal);
  over.abort();
  await Promise.allSettled(flood);
  expect(passed).toBeLessThan(50);
});

test('only three requests of a person wait for a spent quota, even if they began by waiting for its pace', async () => {
  const [limiter] = replicas();
  const claim = { ...bulk, quotas: [{ name: 'pace', limit: 3, bulkLimit: 3, windowMs: 30 }, quota] };
  const requests = Array.from({ length: 12 }, () => new AbortController());
  const refused: string[] = [];
  const calls = requests.map((request) =>
    limiter.acquire(claim, request.signal).catch((error) => request.signal.aborted || refused.push(error.message)),
  );
  await expect.poll(() => refused).toEqual(Array(3).fill(expect.stringContaining('3 of your requests')));

  for (const request of requests) request.abort();
  await Promise.all(calls);
  const later = limiter.acquire(claim, AbortSignal.timeout(50));
  await expect(later).rejects.toThrow('aborted');
});

test('neither the credential nor the person is stored', async () => {
  const credential = randomUUID();
  await replicas(credential)[0].acquire(small, signal);
  const keys = await clients[0]!.keys('*');
  expect(keys.length).toBeGreaterThan(0);
  expect(keys.join()).not.toMatch(new RegExp(`${credential}|ann`));
});

const roomy: Quota = { name: 'rest', limit: 100, bulkLimit: 80, windowMs: 300_000 };

/** How many calls in a row the person gets without a wait. */
async function spend(limiter, person: string, most = Infinity): Promise<number> {
  const claim = { quotas: [roomy], person, bulk: false };
  let calls = 0;
  for (; calls < most && (await limiter.estimate(claim, 1)) === 0; calls++) await limiter.acquire(claim, signal);
  return calls;
}

test('booked calls are kept from a heavy user, on every replica, but the reserve stays open', async () => {
  const [one, other] = replicas();
  expect(await one.book(roomy, 'plan', 50, 900_000)).toMatchObject({ startInMs: 0, endInMs: 0 });
  expect([await spend(other, 'greedy'), await spend(one, 'plan', 50)]).toEqual([35, 50]);
  expect(await spend(other, 'modest', 5)).toBe(5);
});

test('a booking shrinks as it is used, and what is left of it can be given back', async () => {
  const [one, other] = replicas();
  const booking = await one.book(roomy, 'plan', 50, 900_000);
  await spend(one, 'plan', 20);
  expect(await spend(other, 'greedy')).toBe(35);
  await booking.cancel();
  expect(await spend(other, 'greedy')).toBe(30);
});

test('bookings queue by their ends, and one that is a window away starts at once', async () => {
  const [one, other] = replicas();
  await spend(one, 'greedy', 60);
  const first = await one.book(roomy, 'first', 80, 800_000);
  const second = await other.book(roomy, 'second', 180, 900_000);
  expect([first.startInMs > 0, first.endInMs <= roomy.windowMs]).toEqual([true, true]);
  expect([second.startInMs, second.endInMs > 2 * roomy.windowMs]).toEqual([0, true]);
  expect((await one.book(roomy, 'first', 20, 800_000)).endInMs).toBe(0);
});
