import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { silentLog as log, startRedis } from '#test/servers';
import { connectRedis } from './redis/connect.ts';
import { openTimers } from './timers.ts';

let server, redis;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, log);
});
afterAll(() => {
  redis.disconnect();
  return server.stop();
});

/** Timers that are set to the given times, on a clock that starts at 1000. */
async function running(times, fire, options = {}) {
  const timers = openTimers(redis, randomUUID());
  await redis.zadd(timers.key, ...Object.entries(times).flatMap(([id, at]) => [at, id]));
  const [clock, fired] = [{ now: 1_000 }, []];
  const start = () =>
    onTestFinished(
      timers.run({ everyMs: 5, now: () => clock.now, log, fire: (id) => fire(id, timers, fired.push(id)), ...options }),
    );
  start();
  return { timers, clock, fired, start };
}
const cancel = (id, timers) => timers.cancel(id);

test('a timer fires on one replica at its time, also if that passed while none ran', async () => {
  const { timers, clock, fired, start } = await running({ missed: 10, later: 2_000, moved: 2_000 }, cancel);
  start();
  await expect.poll(() => fired).toEqual(['missed']);
  await Promise.all([timers.reschedule('moved', 9_000), timers.reschedule('missed', 1_500)]);
  clock.now = 2_000;
  await expect.poll(() => fired).toEqual(['missed', 'later']);
  await expect.poll(() => redis.zrange(timers.key, 0, -1)).toEqual(['moved']);
});

test('timers that fail fire again, and keep no other from its turn', async () => {
  const failing = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`failing-${index}`, index]));
  const { clock, fired } = await running({ ...failing, last: 999 }, () => Promise.reject(new Error('No.')));
  await expect.poll(() => fired).toContain('last');
  clock.now += 5;
  await expect.poll(() => fired.length).toBe(302);
});

test('side by side, a slow timer holds up no other, and does not fire again while it runs', async () => {
  const slow = Promise.withResolvers();
  const fire = (id, timers) => (id === 'slow' ? slow.promise : timers.cancel(id));
  const { clock, fired } = await running({ slow: 10, next: 20, later: 2_000 }, fire, { sideBySide: true });
  await expect.poll(() => fired).toEqual(['slow', 'next']);
  clock.now = 2_000;
  await expect.poll(() => fired).toEqual(['slow', 'next', 'later']);
  slow.resolve();
  clock.now = 3_000;
  await expect.poll(() => fired).toEqual(['slow', 'next', 'later', 'slow']);
});

test('after an outage, nothing fires until the others have had time to catch up', async () => {
  let isUp = false;
  const { clock, fired } = await running({ due: 10 }, cancel, { afterOutage: { waitMs: 100, isUp: () => isUp } });
  clock.now = 5_000;
  await sleep(50);
  isUp = true;
  clock.now = 5_099;
  await sleep(50);
  expect(fired).toEqual([]);
  clock.now = 5_200;
  await expect.poll(() => fired).toEqual(['due']);
});
