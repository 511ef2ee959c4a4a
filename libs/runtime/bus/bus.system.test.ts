import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { createSealer, OpsError } from '#libs/base';
import { CONSUMER, streamName, topics } from '#libs/messages';
import { fromPath, silentLog as log, startNats, startRedis } from '#test/servers';
import { prepareNats } from '../local-servers/nats.ts';
import { connectRedis } from '../redis/connect.ts';
import { TIMINGS } from '../timings.ts';
import { isBusy, openBus } from './bus.ts';
import { openDeadLetters } from './dead-letters.ts';
import { connectNats } from './connect.ts';
import { MAX_WAITING, provision } from './queues.ts';

const STREAM = streamName('announcements');
/** One for each queue, and one for dead letters. */
const STREAMS = Object.keys(topics).length + 1;
const LEASE_MS = 300;
const QUICK = { ...TIMINGS.bus, firstRetryMs: 5, refetchMs: 10, handBackMs: 100 };
const sealer = createSealer(randomBytes(32));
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
  await redis.flushall();
});
afterEach(async () => {
  for (const bus of buses) await bus.drain(0).then(() => bus.close().catch(() => {}));
  await nats.stop();
});

const dial = () => connectNats({ NATS_URL: nats.url }, 'test');

async function replica({ leaseMs = LEASE_MS, publishMs = QUICK.publishMs, ...options } = {}) {
  const connection = await dial();
  await provision(connection, { replicas: 1, leaseMs: LEASE_MS });
  const bus = openBus({ connection, sealer, redis, log, timings: { ...QUICK, leaseMs, publishMs }, ...options });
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
  const connection = await dial();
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
  const handle = () => sleep(2.5 * LEASE_MS);
  const listeners = [listen(first, { handle }), listen(second, { handle })];
  await say(first, 'slow');
  await expect.poll(() => waiting('announcements')).toBe(0);
  expect(listeners.flatMap(({ heard }) => heard)).toEqual(['slow']);
});

/** Its heartbeats come too late for the queue's lease, as those of an overloaded replica do. */
const lateReplica = () => replica({ leaseMs: 600_000 });
const redelivered = (times) =>
  expect
    .poll(async () => {
      await using connection = await dial();
      const { delivered } = await (await jetstreamManager(connection)).consumers.info(STREAM, CONSUMER);
      return delivered.consumer_seq;
    })
    .toBeGreaterThan(times);

test('a replica that is late with its heartbeats neither starts the work again nor uses up attempts', async () => {
  const bus = await lateReplica();
  const stalled = Promise.withResolvers();
  const attempts = [];
  const handle = (_, { attempt }) => attempts.push(attempt) === 1 && stalled.promise;
  const { givenUp } = listen(bus, { attempts: 2, handle });
  await say(bus, 'a');
  await redelivered(2);
  stalled.reject(new Error('down'));
  await expect.poll(() => waiting('announcements')).toBe(0);
  expect({ attempts, givenUp }).toEqual({ attempts: [1, 2], givenUp: [] });
});

test('no replica gives up on a last attempt that another is still making', async () => {
  const [late, other] = [await lateReplica(), await replica()];
  const stalled = Promise.withResolvers();
  const first = listen(late, { concurrency: 1, attempts: 1, handle: () => stalled.promise });
  await say(late, 'a');
  await expect.poll(() => first.heard).toEqual(['a']);
  const second = listen(other, { attempts: 1 });
  await redelivered(2);
  stalled.resolve();
  await expect.poll(() => waiting('announcements')).toBe(0);
  expect(second).toEqual({ heard: [], givenUp: [] });
});

test('a last attempt whose replica has died is given up', async () => {
  const own = { connection: await dial(), redis: connectRedis(redisServer.url, log) };
  const [dying, other] = [await replica({ ...own, leaseMs: 100 }), await replica()];
  const lost = Promise.withResolvers();
  const first = listen(dying, { attempts: 1, handle: () => lost.promise });
  await say(other, 'a');
  await expect.poll(() => first.heard).toEqual(['a']);
  own.redis.disconnect();
  await own.connection.close();
  const second = listen(other, { attempts: 1 });
  await expect.poll(() => second).toEqual({ heard: [], givenUp: ['a'] });
  lost.resolve();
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

test('a failure is retried, then given up with a call to giveUp and a dead letter', async () => {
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
  await say(await replica({ sealer: createSealer(randomBytes(32)) }), 'forged');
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
  await leaving.drain(300);

  const second = listen(await replica());
  await expect.poll(() => waiting('announcements')).toBe(0);
  expect(second.heard).toEqual(['long']);
});

test('publishing fails while NATS is down, and stored work survives its crash', async () => {
  const bus = await replica({ publishMs: 600 });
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

test('a full queue turns a message away, keeps what it holds, and frees a large payload', async () => {
  const losses = [];
  const bus = await replica({ onLoss: (...loss) => losses.push(loss) });
  await Promise.all(Array.from({ length: MAX_WAITING.programs }, (_, id) => bus.publish('programs', `${id}`, {})));
  const refusal = await bus.publish('programs', 'more', { text: 'x'.repeat(1_000_000) }).catch((error) => error);
  expect(isBusy(refusal)).toBe(true);
  expect(losses).toEqual([['busy', 'programs']]);
  expect(await waiting('programs')).toBe(MAX_WAITING.programs);
  expect(await redis.keys('*programs*')).toEqual([]);
});

test('provisioning brings an existing queue up to date and keeps its messages', async () => {
  const name = 'opsgate-v1-announcements';
  await inspect((streams) => streams.add({ name, subjects: ['opsgate.v1.announcements'], retention: 'workqueue' }));
  const early = openBus({ connection: await dial(), sealer, redis, log });
  buses.push(early);
  await say(early, 'kept');
  const { heard } = listen(await replica());
  await expect.poll(() => heard).toEqual(['kept']);
  expect((await inspect((streams) => streams.info(name))).config).toMatchObject({ discard: 'new' });
});

test('a dead letter names its cause and can be retried once; a forged one cannot', async () => {
  const bus = await replica();
  let broken = true;
  const { heard } = listen(bus, { handle: () => broken && Promise.reject(new OpsError('No.', { code: 'no_way' })) });
  await say(bus, 'a');
  await expect.poll(() => waiting('dead')).toBe(1);
  await say(await replica({ sealer: createSealer(randomBytes(32)) }), 'forged');
  await expect.poll(() => waiting('dead')).toBe(2);

  const connection = await dial();
  const letters = await openDeadLetters(connection, sealer, redis);
  expect(await letters.list()).toMatchObject([
    { number: 1, topic: 'announcements', cause: 'no_way', readable: true },
    { number: 2, cause: 'unreadable', readable: false },
  ]);
  broken = false;
  await letters.retry(1);
  await expect.poll(() => heard).toEqual(['a', 'a']);
  await expect(letters.retry(1)).rejects.toThrow('There is no dead letter 1');
  await expect(letters.retry(2)).rejects.toThrow('can only be dropped');
  await letters.drop(2);
  expect(await letters.list()).toEqual([]);
  await connection.close();
});

test('provisioning again removes nothing that waits or is in hand', async () => {
  const bus = await replica();
  const release = Promise.withResolvers();
  for (const id of ['done', 'in hand', 'waiting']) await say(bus, id);
  const { heard } = listen(bus, { concurrency: 1, handle: ({ id }) => id !== 'done' && release.promise });
  await expect.poll(() => waiting('announcements')).toBe(2);
  await replica();
  expect(await waiting('announcements')).toBe(2);
  release.resolve();
  await expect.poll(() => heard).toEqual(['done', 'in hand', 'waiting']);
});

test('provisioning mends a queue whose numbering a crash has set back', async () => {
  let store;
  await nats.stop();
  nats = await fromPath((directory) => prepareNats((store = directory)));
  const bus = await replica({ publishMs: 600 });
  const { heard } = listen(bus);
  for (const id of ['a', 'b', 'c']) await say(bus, id);
  await expect.poll(() => heard).toHaveLength(3);
  // The consumer's place reaches the disk a moment later.
  await sleep(1_000);
  await nats.kill();
  await rm(`${store}/jetstream/$G/streams/opsgate-v1-announcements/msgs`, { recursive: true });
  await nats.revive();

  await expect.poll(() => say(bus, 'after').then(() => 'sent')).toBe('sent');
  await replica();
  await expect.poll(() => heard).toContain('after');
});

test.each([
  ['a size for every stream', 'max_bytes_required: true', 256 * 2 ** 20],
  ['that, within its storage', `max_bytes_required: true, max_file: ${2_000_000 * STREAMS}`, 1_000_000],
  ['that, below a ceiling', 'max_bytes_required: true, max_file: 1G, disk_max_stream_bytes: 700000', 700_000],
])('an account that demands %s gets its queues, and a resized one stays so', async (_, limits, bytes) => {
  await nats.stop();
  nats = await fromPath(async (directory) => {
    const server = await prepareNats(directory);
    const { host } = new URL(server.url);
    const account = `accounts { managed { jetstream { ${limits} }, users: [{ user: a, password: b }] } }`;
    await writeFile(
      `${directory}/server.conf`,
      `listen: "${host}"\njetstream { store_dir: "${directory}" }\n${account}`,
    );
    return { ...server, url: `nats://a:b@${host}` };
  });
  await replica();
  await inspect((streams) => streams.update('opsgate-v1-announcements', { max_bytes: 1_000 }));
  const bus = await replica();
  expect((await inspect((streams) => streams.info('opsgate-v1-events'))).config.max_bytes).toBe(bytes);
  await say(bus, 'fits', 'x'.repeat(600));
  expect(isBusy(await say(bus, 'over', 'x'.repeat(600)).catch((error) => error))).toBe(true);
});
