import { once } from 'node:events';
import { createServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import * as fc from 'fast-check';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { instance, openSession, runExample, serve } from '#test/readers';
import { startRedis } from '#test/servers';
import { catalog } from '../catalog/index.ts';
import { matches } from './keys.ts';
import { createReader } from './index.ts';

const asOf = '2026-11-03T09:20:00Z';
const idAt = (secondsAgo) => `${Date.parse(asOf) - secondsAgo * 1_000}-0`;
const KEY = 'room:events';

let server, redis, readOnlyUrl;
beforeAll(async () => {
  server = await startRedis();
  redis = new Redis(server.url);
  // Every test reads as the user that the manual describes, so any other command fails.
  const commands = ['+scan', '+type', '+xinfo', '+xpending', '+xrange', '+xrevrange'];
  await redis.call('ACL', 'SETUSER', 'opsgate', 'on', '>hunter2', '%R~*', ...commands);
  readOnlyUrl = `redis://opsgate:hunter2@${new URL(server.url).host}`;
});
beforeEach(() => redis.flushall());
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

function open({ url = readOnlyUrl, keys = ['room:*', 'outbox'], fields = {}, ...overrides } = {}) {
  const reader = createReader({ instances: [instance({ STREAMS_REDIS_URL: url })], policy: { keys, fields } });
  return openSession(reader, { asOf, ...overrides });
}

/** Entries a second apart, the last a second ago, of which the consumer `a` of the group `g` holds `delivered`. */
async function fill(count, delivered, key = KEY) {
  const adds = Array.from({ length: count }, (_, at) => ['xadd', key, idAt(count - at), 'room', `R${at}`]);
  await redis.multi(adds).exec();
  await redis.xgroup('CREATE', key, 'g', '0');
  if (delivered > 0) await redis.xreadgroup('GROUP', 'g', 'a', 'COUNT', delivered, 'STREAMS', key, '>');
}

const group = async () => (await open().api.status(KEY)).streams[0].groups[0];
const reportedLag = async () => (await redis.xinfo('GROUPS', KEY))[0].at(-1);

describe('lag', () => {
  test('is apart from pending, and dated', async () => {
    await fill(5, 2);
    const groups = [{ group: 'g', consumers: 1, lag: 3, waitingSeconds: 3, pending: 2, stuck: [] }];
    expect(await open().api.status()).toEqual({
      truncated: false,
      streams: [{ key: KEY, length: 5, lastEntryAt: '2026-11-03T09:19:59.000Z', groups }],
    });
  });

  test.each([
    [5, { lag: 2 }],
    [1_200, { lag: 1_000, lagAtLeast: true }],
  ])('that Redis does not know is counted among %d entries', async (count, expected) => {
    await fill(count, 2);
    await redis.xdel(KEY, idAt(2));
    expect(await reportedLag()).toBeNull();
    expect(await group()).toMatchObject(expected);
  });

  test('is what the group would be given, after any history', async () => {
    const step = fc.tuple(
      fc.constantFrom('add', 'add', 'read', 'delete', 'trim', 'skip'),
      fc.integer({ min: 1, max: 6 }),
    );
    const property = fc.asyncProperty(fc.array(step, { maxLength: 12, size: 'max' }), async (steps) => {
      await redis.del(KEY);
      await fill(6, 0);
      let trimmed = 0;
      for (const [action, n] of steps) {
        if (action === 'add') await redis.xadd(KEY, '*', 'n', n);
        if (action === 'read') await redis.xreadgroup('GROUP', 'g', 'a', 'COUNT', n, 'STREAMS', KEY, '>');
        if (action === 'delete') await redis.xdel(KEY, idAt(n));
        if (action === 'trim') trimmed += await redis.xtrim(KEY, 'MAXLEN', n - 1);
        if (action === 'skip') await redis.xgroup('SETID', KEY, 'g', idAt(n));
      }
      const { lag, trimmedUnread = 0 } = await group();
      expect(trimmedUnread).toBeLessThanOrEqual(trimmed);
      const given = await redis.xreadgroup('GROUP', 'g', 'a', 'STREAMS', KEY, '>');
      expect(lag).toBe(
        Object.values(given ?? {})
          .flat(2)
          .filter(Array.isArray).length,
      );
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });

  test.each([
    [10, 5, 2, { lag: 3 }],
    [500, 100, 98, { lag: 2 }],
    [3_000, 2_000, 400, { lag: 1_600 }],
    [
      4_000,
      3_000,
      1_500,
      { lag: 1_000, lagAtLeast: true, lagAtMost: expect.toSatisfy((most) => most >= 1_500 && most <= 2_000) },
    ],
  ])(
    'leaves out what was trimmed: %d entries, cut to %d, of which %d are read',
    async (count, kept, read, expected) => {
      await fill(count, 1);
      await redis.xtrim(KEY, 'MAXLEN', kept);
      await redis.xreadgroup('GROUP', 'g', 'a', 'COUNT', read, 'STREAMS', KEY, '>');
      const found = await group();
      expect(found).toMatchObject(expected);
      expect(found.trimmedUnread).toBeOneOf([count - kept - 1, undefined]);
    },
  );

  test('of a long stream that has lost nothing is exact', async () => {
    await fill(4_000, 1_500);
    expect(await group()).toEqual(expect.not.objectContaining({ lagAtLeast: true }));
    expect(await group()).toMatchObject({ lag: 2_500 });
  });

  test('has no age where the application chose the ids', async () => {
    await redis.xadd(KEY, '1-0', 'k', 'v');
    await redis.xgroup('CREATE', KEY, 'g', '0');
    expect(await group()).toMatchObject({ lag: 1, waitingSeconds: null });
  });
});

describe('a stuck consumer', () => {
  beforeEach(async () => {
    await fill(3, 3);
    await redis.xclaim(KEY, 'g', 'frozen', 0, idAt(3), 'IDLE', 600_000);
    await redis.xclaim(KEY, 'g', 'looping', 0, idAt(2), 'RETRYCOUNT', 9);
  });

  test('is found with no lag, by idle time or by deliveries', async () => {
    const stuck = [
      { consumer: 'frozen', pending: 1 },
      { consumer: 'looping', deliveries: 9 },
    ];
    expect(await group()).toMatchObject({ lag: 0, pending: 3, stuck });
  });

  test('shows what it holds, also when that was deleted', async () => {
    await redis.xdel(KEY, idAt(2));
    const { api, evidence } = open();
    expect(await api.pending(KEY, { limit: 2 })).toMatchObject({
      truncated: true,
      entries: [
        { group: 'g', consumer: 'frozen', fields: { room: 'R0' } },
        { consumer: 'looping', fields: null },
      ],
    });
    expect(evidence().complete).toBe(false);
    await expect(api.pending(KEY, { group: 'nope' })).rejects.toMatchObject({ code: 'call_malformed' });
  });

  test.each([
    ['en', '2 streams: lag 4, 3 pending, 2 stuck consumers.'],
    ['ko', '스트림 2개: lag 4건, 미처리 3건, 멈춘 컨슈머 2개'],
  ])('leads the recipe in %s', async (language, headline) => {
    await fill(4, 0, 'outbox');
    const { answer } = await open({ language }).session.runRecipe('streams.status', {});
    expect(answer.headline).toBe(headline);
    expect(answer.tables.map(({ rows }) => rows.map(([name]) => name))).toEqual([
      [KEY, 'outbox'],
      ['frozen', 'looping'],
    ]);
  });

  test('is found by the example in the knowledge', async () => {
    expect((await runExample(catalog, open())).pending[0].entries).toHaveLength(3);
  });
});

test('a stream with no group has no lag to report', async () => {
  await redis.xadd(KEY, '*', 'k', 'v');
  expect((await open().session.runRecipe('streams.status', {})).answer.headline).toMatch(/no consumer group/);
});

describe('entries', () => {
  test('come newest first, and a cut is marked', async () => {
    await fill(120, 0);
    const { api, evidence } = open();
    expect(await api.entries(KEY, { limit: 120 })).toMatchObject({ truncated: false, entries: { length: 120 } });
    expect(evidence().complete).toBe(true);
    const { entries, truncated } = await api.entries(KEY);
    expect(entries[0]).toEqual({ id: idAt(1), at: '2026-11-03T09:19:59.000Z', fields: { room: 'R119' } });
    expect([entries.length, truncated, evidence().complete]).toEqual([20, true, false]);
  });

  test("include a window's start and not its end", async () => {
    await fill(10, 0);
    const { api, evidence } = open();
    const window = { from: '2026-11-03T09:19:55Z', to: '2026-11-03T09:19:57Z' };
    expect((await api.entries(KEY, window)).entries.map(({ id }) => id)).toEqual([idAt(4), idAt(5)]);
    expect(evidence().windows).toEqual([window]);
  });

  test('that are large stop the reading', async () => {
    for (let at = 0; at < 5; at++) await redis.xadd(KEY, '*', 'body', 'x'.repeat(400_000));
    expect(await open().api.entries(KEY)).toMatchObject({ truncated: true, entries: { length: 3 } });
  });
});

describe('fields', () => {
  const TOKEN = expect.stringMatching(/^\[PII_\w+\]$/);
  const bytes = (hex) => Buffer.from(hex, 'hex');

  /** As both ways of reading an entry give them. */
  async function fieldsOf(stored, fields = {}) {
    await redis.xadd(KEY, '*', ...stored);
    await redis.xgroup('CREATE', KEY, 'g', '0');
    await redis.xreadgroup('GROUP', 'g', 'a', 'STREAMS', KEY, '>');
    const { api, ...rest } = open({ fields });
    const [read, held] = [await api.entries(KEY), await api.pending(KEY)].map(({ entries }) => entries[0].fields);
    expect(held).toEqual(read);
    return { fields: read, ...rest };
  }

  test('that are not text are hexadecimal, and a repeated one keeps every value', async () => {
    const stored = ['a', bytes('80818283'), 'b', bytes('90919293'), 'euc', bytes('c7d1b1db'), bytes('ff00'), '한글\n'];
    const { fields, evidence } = await fieldsOf([...stored, 'tag', 'x', 'tag', 'y']);
    expect(fields).toEqual({
      a: '0x80818283',
      b: '0x90919293',
      euc: '0xc7d1b1db',
      '0xff00': '한글\n',
      tag: ['x', 'y'],
    });
    expect(evidence().notices).toEqual([expect.stringContaining('binary fields')]);
  });

  test.each([
    ['MessagePack', Buffer.from('\x81\xa8password\xa8hunter2x', 'latin1')],
    ['Protocol Buffers', Buffer.from('\x0a\x08hunter2x\x10\x01')],
    ['UTF-16', Buffer.from('password=hunter2x', 'utf16le')],
  ])('in %s keep their text behind a token', async (_, body) => {
    const { fields, run } = await fieldsOf(['body', body]);
    expect(fields).toEqual({ body: TOKEN });
    expect(await run.reveal(fields.body)).toBe(`0x${body.toString('hex')}`);
  });

  test('follow the rules of every pattern that fits their stream', async () => {
    const body = JSON.stringify({ state: 'paid', items: [{ sku: 'A1', pin: 1234 }], by: { nick: 'kit' } });
    const stored = [
      'Card',
      '4',
      'card',
      '5',
      'nick',
      'kit',
      'body',
      body,
      'by.nick',
      'kit',
      'room',
      'R1',
      '0',
      'first',
    ];
    const { fields, run } = await fieldsOf(stored, {
      'room:*': { deny: ['card', 'body.items.pin'] },
      [KEY]: { pii: ['nick', 'body.by.nick', 'by.nick'] },
      outbox: { deny: ['room'] },
    });
    const nick = run.conceal('kit');
    const rest = JSON.stringify({ state: 'paid', items: [{ sku: 'A1' }], by: { nick } });
    expect(fields).toEqual({ nick, body: rest, 'by.nick': nick, room: 'R1', 0: 'first' });
  });

  test('with a rule for a path take it whole when they are not JSON', async () => {
    const rules = { '*': { deny: ['cut.pin'], pii: ['form.nick'] } };
    expect((await fieldsOf(['cut', '{"pin": 1234, "st', 'form', 'nick=kit'], rules)).fields).toEqual({ form: TOKEN });
  });

  test('with a path in another notation are refused at start-up', () => {
    expect(() => open({ fields: { '*': { deny: ['body.$.pin'] } } })).toThrow('keys between dots');
  });
});

test('a TLS handshake names the server', async () => {
  const names = [];
  const tls = createTlsServer({ SNICallback: (name, done) => (names.push(name), done(new Error('Heard.'))) });
  onTestFinished(() => void tls.close());
  await once(tls.listen(0, '127.0.0.1'), 'listening');
  await expect(open({ url: `rediss://localhost:${tls.address().port}` }).api.keys()).rejects.toMatchObject({
    code: 'source_unavailable',
  });
  expect(names).toContain('localhost');
});

describe('keys', () => {
  test('are the listed streams alone', async () => {
    await Promise.all([fill(1, 0), fill(1, 0, 'outbox'), fill(1, 0, 'outbox:secret'), redis.set('room:name', 'x')]);
    const { api, evidence } = open();
    expect(await api.keys()).toEqual({ values: ['outbox', KEY], truncated: false });
    for (const call of [api.status, api.pending, api.entries]) {
      await expect(call('outbox:secret')).rejects.toMatchObject({ failure: 'refused' });
    }
    expect(evidence().calls.map(({ outcome }) => outcome)).toEqual(['ok', 'refused', 'refused', 'refused']);
    expect((await api.entries('room:name')).entries).toEqual([]);
    expect(evidence().notices).toEqual(['Redis Streams has no stream named room:name.']);
  });

  test('are none until some are listed, and then only with a grant', async () => {
    await fill(1, 0);
    await expect(open({ keys: [] }).api.status()).rejects.toThrow('none yet');
    await expect(open({ keys: [] }).api.entries(KEY)).rejects.toThrow('none yet');
    await expect(open({ sources: [] }).api.status('other')).rejects.toMatchObject({ code: 'not_granted' });
  });

  test('match as a pattern reads, with * alone as a wildcard', async () => {
    const text = (letters) => fc.string({ unit: fc.constantFrom(...letters.split('')), maxLength: 6 });
    const property = fc.property(text('ab?*'), text('ab?'), (pattern, key) => {
      const expected = new RegExp(`^${pattern.replaceAll('?', '\\?').replaceAll('*', '.*')}$`).test(key);
      expect(matches(pattern, key)).toBe(expected);
    });
    await fc.assert(property, { seed: 5, numRuns: 2_000 });
  });

  test('past the cap are a cut, and are described by their pattern', async () => {
    await redis.multi(Array.from({ length: 101 }, (_, at) => ['xadd', `room:user${at}`, '*', 'k', 'v'])).exec();
    const { api, session, evidence } = open();
    expect(await api.status()).toMatchObject({ truncated: true, streams: { length: 100 } });
    expect(evidence().complete).toBe(false);
    await expect.poll(() => session.describe()).toBe('Stream keys: room:* outbox');
  });

  test('are described by name when they are few', async () => {
    await Promise.all([fill(1, 0), fill(1, 0, 'room:kim@example.com')]);
    const { session } = open();
    await expect.poll(() => session.describe()).toBe('Stream keys: room:events outbox …');
  });
});

test('a wrong password or database is refused, and is not quoted', async () => {
  for (const url of [
    readOnlyUrl.replace('hunter2', 'hunter3'),
    `${server.url}/99`,
    `redis://${new URL(server.url).host}`,
  ]) {
    const refusal = { failure: 'refused', message: expect.not.stringContaining('hunter') };
    await expect(open({ url }).api.status()).rejects.toMatchObject(refusal);
  }
});

test('a server that is gone is an outage', async () => {
  const { url, close } = await serve(() => ({}));
  close();
  const { api, session } = open({ url: url.replace('http', 'redis') });
  await expect(api.status()).rejects.toMatchObject({ code: 'source_unavailable', retryable: true });
  expect(await session.describe()).toBe('');
});

test('a server that hangs is given up on', async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  const instances = [instance({ STREAMS_REDIS_URL: `redis://127.0.0.1:${silent.address().port}` })];
  const { api } = openSession(createReader({ instances, policy: { keys: [KEY], timeoutSeconds: 0.05 } }));
  await expect(api.status()).rejects.toMatchObject({ code: 'source_timeout', retryable: true });
});
