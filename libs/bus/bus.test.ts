import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { OpsError } from '#libs/errors';
import { connectRedis } from '#libs/redis';
import { silentLog as log, startNats, startRedis } from '#test/servers';
import { connectBus } from './bus.ts';

const key = randomBytes(32);
let nats, redisServer, redis, buses;

beforeAll(async () => {
  redisServer = await startRedis();
  redis = connectRedis(redisServer.url, log);
});
afterAll(() => {
  redis.disconnect();
  return redisServer.stop();
});
beforeEach(async () => {
  nats = await startNats();
  buses = [];
});
afterEach(async () => {
  for (const bus of buses) await bus.drain(0).then(() => bus.close().catch(() => {}));
  await nats.stop();
});

async function replica(options = {}) {
  const bus = await connectBus({ url: nats.url, key, redis, log, leaseMs: 1_000, ...options });
  buses.push(bus);
  return bus;
}

const say = (bus, id, text = id) => bus.publish('announcements', id, { id, text });

function listen(bus, worker = {}) {
  const heard = [];
  const givenUp = [];
  bus.consume('announcements', {
    concurrency: 4,
    ...worker,
    async handle(payload, delivery) {
      heard.push(payload.text);
      await worker.handle?.(payload, delivery);
    },
    giveUp: async ({ id }) => void givenUp.push(id),
  });
  return { heard, givenUp };
}

async function inspect(look) {
  const { host, username, password } = new URL(nats.url);
  const connection = await connect({ servers: host, user: username, pass: password });
  const manager = await jetstreamManager(connection);
  return look(manager.streams).finally(() => connection.close());
}
const waiting = (name) => inspect(async (streams) => (await streams.info(`opsgate-v1-${name}`)).state.messages);

test('a repeated id is delivered once', async () => {
  const bus = await replica();
  for (const id of ['a', 'a', 'b']) await say(bus, id);
  const { heard } = listen(bus);
  await expect.poll(() => waiting('announcements')).toBe(0);
  expect(heard).toEqual(['a', 'b']);
});

test('a payload is unreadable on the server', async () => {
  await say(await replica(), 'a', 'kim@example.com');
  const stored = await inspect((streams) => streams.getMessage('opsgate-v1-announcements', { seq: 1 }));
  expect(stored.data.length).toBeGreaterThan(15);
  expect(stored.string()).not.toContain('kim@');
});

test('a payload too large for NATS travels by reference, which is then freed', async () => {
  const bus = await replica();
  const text = 'x'.repeat(3_000_000);
  await say(bus, 'large', text);
  expect(await redis.dbsize()).toBe(1);
  const { heard } = listen(bus);
  await expect.poll(() => redis.dbsize()).toBe(0);
  expect(heard[0] === text).toBe(true);
});

test('long work keeps its message from other replicas', async () => {
  const [first, second] = [await replica(), await replica()];
  const handle = () => sleep(2_500);
  const listeners = [listen(first, { handle }), listen(second, { handle })];
  await say(first, 'slow');
  await expect.poll(() => waiting('announcements')).toBe(0);
  expect(listeners.flatMap(({ heard }) => heard)).toEqual(['slow']);
});

test('a busy replica leaves the rest of the queue to others', async () => {
  const [busy, idle] = [await replica(), await replica()];
  for (const id of ['a', 'b', 'c']) await say(busy, id);
  const release = Promise.withResolvers();
  const first = listen(busy, { concurrency: 1, handle: () => release.promise });
  await expect.poll(() => first.heard).toEqual(['a']);
  const second = listen(idle);
  await expect.poll(() => second.heard).toEqual(['b', 'c']);
  release.resolve();
});

test('a failure is retried, then given up with a last word and a dead letter', async () => {
  const bus = await replica();
  const { heard, givenUp } = listen(bus, { attempts: 3, handle: () => Promise.reject(new Error('down')) });
  await say(bus, 'a');
  await expect.poll(() => waiting('dead')).toBe(1);
  expect({ heard, givenUp }).toEqual({ heard: ['a', 'a', 'a'], givenUp: ['a'] });
  await expect.poll(() => waiting('announcements')).toBe(0);
});

test('an error that retrying cannot help is given up at once', async () => {
  const bus = await replica();
  const { heard, givenUp } = listen(bus, { handle: () => Promise.reject(new OpsError('No.', { code: 'no' })) });
  await say(bus, 'a');
  await expect.poll(() => givenUp).toEqual(['a']);
  expect(heard).toEqual(['a']);
});

test('a message sealed with another key reaches no handler', async () => {
  await say(await replica({ key: randomBytes(32) }), 'forged');
  const { heard } = listen(await replica());
  await expect.poll(() => waiting('dead')).toBe(1);
  expect(heard).toEqual([]);
});

test('draining finishes short work and hands long work to another replica', async () => {
  const leaving = await replica();
  const first = listen(leaving, {
    handle: ({ id }, { signal }) => sleep(id === 'short' ? 100 : 60_000, undefined, { signal }),
  });
  await say(leaving, 'short');
  await say(leaving, 'long');
  await expect.poll(() => first.heard).toHaveLength(2);
  await leaving.drain(1_000);

  const second = listen(await replica());
  await expect.poll(() => waiting('announcements')).toBe(0);
  expect(second.heard).toEqual(['long']);
});

test('publishing fails while NATS is down, and stored work survives its crash', async () => {
  const bus = await replica();
  await say(bus, 'before');
  await nats.kill();
  const { heard } = listen(bus);
  await expect(say(bus, 'during')).rejects.toThrow(/./);
  expect(bus.isConnected()).toBe(false);

  await nats.revive();
  await expect.poll(() => bus.isConnected()).toBe(true);
  await say(bus, 'after');
  await expect.poll(() => heard).toEqual(expect.arrayContaining(['before', 'after']));
});
