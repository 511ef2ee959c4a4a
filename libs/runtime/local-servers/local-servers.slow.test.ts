import { randomBytes } from 'node:crypto';
import { appendFileSync, globSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createSealer } from '#libs/base';
import { fromPath, silentLog as log } from '#test/servers';
import { mountSmallDisk } from '#test/small-disk';
import { openBus } from '../bus/bus.ts';
import { connectNats } from '../bus/connect.ts';
import { provision } from '../bus/queues.ts';
import { storageFault, syncsEveryMessage } from '../bus/server-checks.ts';
import { connectRedis } from '../redis/connect.ts';
import { TIMINGS } from '../timings.ts';
import { watchNats } from './nats-watch.ts';
import { prepareNats } from './nats.ts';
import { prepareRedis } from './redis.ts';

const SECRET = 'the-secret-of-these-servers';
const OLDEST_NATS = process.env.OPSGATE_OLDEST_NATS;

async function start(prepare, parent?: string) {
  const lines: string[] = [];
  let directory = '';
  const server = await fromPath(
    async (given) => {
      const local = await prepare((directory = given), SECRET);
      return { url: local.url, start: () => local.start((line) => lines.push(line)) };
    },
    SECRET,
    parent,
  );
  onTestFinished(() => server.stop());
  return { ...server, directory, lines };
}

test('NATS has each message on disk before it acknowledges it', async () => {
  const nats = await start(prepareNats);
  await using connection = await connectNats({ NATS_URL: nats.url }, 'setup');
  expect([await syncsEveryMessage(connection), await storageFault(connection)]).toEqual([true, undefined]);
});

test.runIf(OLDEST_NATS)('NATS 2.9 says that it cannot sync, and a current one takes over its queues', async () => {
  const old = await start((directory) => prepareNats(directory, SECRET, OLDEST_NATS));
  const sealer = createSealer(randomBytes(32));
  const connection = await connectNats({ NATS_URL: old.url }, 'setup');
  await provision(connection, {});
  expect([await syncsEveryMessage(connection), old.lines]).toEqual([false, [expect.stringContaining('cannot sync')]]);
  const before = openBus({ connection, sealer, log });
  const ids = Array.from({ length: 50 }, (_, index) => `message-${index}`);
  const heard: string[] = [];
  const worker = { concurrency: 1, handle: async ({ id }) => void heard.push(id) };
  for (const id of ids.slice(0, 20)) await before.publish('announcements', id, { id, text: id });
  before.consume('announcements', worker);
  await expect.poll(() => before.depths()).toEqual([['announcements', 0]]);
  await before.drain(1_000);
  for (const id of ids.slice(20)) await before.publish('announcements', id, { id, text: id });
  await before.close();
  await old.kill();

  const current = await start(() => prepareNats(old.directory, SECRET));
  const reopened = await connectNats({ NATS_URL: current.url }, 'setup');
  await provision(reopened, {});
  const after = openBus({ connection: reopened, sealer, log });
  onTestFinished(() => after.drain(0).then(() => after.close()));
  after.consume('announcements', worker);
  await expect.poll(() => [...new Set(heard)]).toEqual(ids);
});

test('a queue that met a full disk is reported, and stores again once there is room', async ({ skip }) => {
  const disk = mountSmallDisk(8) ?? skip('This user may not mount a file system.');
  onTestFinished(() => disk[Symbol.dispose]());
  const nats = await start(prepareNats, disk.path);
  const { url, directory, lines } = nats;
  const connection = await connectNats({ NATS_URL: url }, 'setup');
  await provision(connection, {});
  const bus = openBus({
    connection,
    sealer: createSealer(randomBytes(32)),
    log,
    timings: { ...TIMINGS.bus, publishMs: 600 },
  });
  const faults: string[] = [];
  const restart = (fault) => (faults.push(fault), nats.kill().then(() => nats.revive()));
  const watch = await watchNats({ url, directory, restart, everyMs: 50 });
  onTestFinished(() => Promise.all([watch.stop(), bus.drain(0).then(() => bus.close())]));
  const say = (id) => bus.publish('announcements', id, { id, text: 'x'.repeat(10_000) });

  await say('before');
  disk.fill();
  await expect(say('during')).rejects.toThrow(/timeout|no space/);
  expect(await bus.isStoring()).toBe(false);
  expect(lines).toContainEqual(expect.stringMatching(/^nats-server: .*no space left on device/));
  expect([new Set(lines).size, faults]).toEqual([lines.length, []]);

  disk.free();
  await expect.poll(() => bus.isStoring()).toBe(true);
  expect(faults).toEqual([expect.stringContaining('no space left on device')]);
  await say('after');
  const heard: string[] = [];
  bus.consume('announcements', { concurrency: 1, handle: async ({ id }) => void heard.push(id) });
  await expect.poll(() => heard).toEqual(['before', 'after']);
});

test('a Redis that does not start is quoted, though its last line is blank', async () => {
  const server = await start(prepareRedis);
  await server.kill();
  truncateSync(globSync(join(server.directory, '*/*.manifest'))[0]);
  await expect(server.revive()).rejects.toThrow('empty AOF manifest');
});

test.each([
  ['zeros', Buffer.alloc(10_000)],
  ['half a command and zeros', Buffer.concat([Buffer.from('*3\r\n$3\r\nset\r\n$1'), Buffer.alloc(4_096)])],
])('Redis starts, with all that it acknowledged, on a file that ends in %s', async (_, tail) => {
  const server = await start(prepareRedis);
  const redis = connectRedis(server.url, log);
  onTestFinished(() => redis.disconnect());
  await redis.set('kept', Buffer.alloc(5_000));
  await server.kill();
  appendFileSync(globSync(join(server.directory, '*/*.incr.aof'))[0], tail);
  await server.revive();
  expect(await redis.getBuffer('kept')).toEqual(Buffer.alloc(5_000));
  expect(server.lines).toEqual([expect.stringContaining('bytes of zeros')]);
});
