import { randomUUID } from 'node:crypto';
import { mkdtemp, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { sql } from 'kysely';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createLogger } from '#libs/base';
import { answerLoki, createMemoryStore } from '#libs/logql';
import { startPostgres } from '#test/databases/servers';
import { startPooler } from '#test/databases/pgbouncer';
import { openLogStore } from './reading/log-store.ts';
import { startReaders } from './reading/readers.ts';
import { withChain } from './storage/append.ts';
import { readChain } from './storage/chain.ts';
import { advanceCheckpoint } from './storage/checkpoint.ts';
import { locate, openForWriting } from './storage/database.ts';
import { pruneBatch } from './storage/retention.ts';
import { verify } from './storage/verify.ts';
import { openAuditWriter } from './writer.ts';

const KEY = Buffer.alloc(32, 7);
const DAY = 86_400_000;
const NOW = Date.now();

const event = (id, at = NOW, more = {}) => ({
  id: `event-${id}`,
  at: new Date(at).toISOString(),
  service: 'query',
  kind: 'call',
  requestId: `request-${id}`,
  actor: 'key:ann',
  place: 'http',
  detail: { outcome: 'ok' },
  ...more,
});
const events = (count, make = event) => Array.from({ length: count }, (_, index) => make(index));

/** One event on each of the last seven days, so that the clock is trusted. */
const lastWeek = () => events(7, (ago) => event(`day-${ago}`, NOW - ago * DAY));

let postgres, pooler;
beforeAll(async () => {
  postgres = await startPostgres();
  pooler = await startPooler(postgres.url);
});
afterAll(() => pooler.stop().then(() => postgres.stop()));

describe.each([
  ['SQLite', 'sqlite', () => undefined],
  ['PostgreSQL', 'postgres', () => postgres.url],
  ['PostgreSQL behind PgBouncer', 'postgres', () => pooler.url],
])('on %s', (name, engine, urlOf) => {
  let directory, location, database;
  beforeEach(async () => {
    directory = await mkdtemp(join(tmpdir(), 'opsgate-audit-'));
    if (engine === 'postgres') await postgres.admin('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    location = locate({ AUDIT_DATABASE_URL: urlOf() }, directory);
    database = await openForWriting(location);
  });
  afterEach(async () => {
    vi.useRealTimers();
    await database.destroy();
    await rm(directory, { recursive: true });
  });

  const checkpoint = () => advanceCheckpoint(database, location.checkpointFile, [KEY]);
  const append = (added) => withChain(database, KEY, (chain) => chain.append(added));
  const store = (added) => append(added).then(checkpoint);
  const verified = (key = KEY) => verify(database, location.checkpointFile, [key]);
  const writer = (policy = {}, more = {}) =>
    openAuditWriter({
      location,
      keyring: [KEY],
      policy,
      retentionDays: 400,
      log: createLogger('test', 'silent'),
      ...more,
    });
  const lines = async () => (await readChain(database, 100)).map(({ line }) => JSON.parse(line));
  async function run(statements) {
    for (const statement of statements.split(';')) await sql.raw(statement).execute(database);
  }
  async function ask(endpoint, parameters, from = openLogStore(database, engine)) {
    const { status, body } = await answerLoki(from, { endpoint, parameters, categorized: false });
    expect(status, body).toBe(200);
    return JSON.parse(body).data.result;
  }

  test('a redelivery is stored once, even with a later time', async () => {
    await store([event(1), event(2), event(1)]);
    await store([event(2, NOW + 5), event(3)]);
    expect(await verified()).toEqual({ events: 3, pruned: 0, checkpoint: 3 });
  });

  test('a batch that fails leaves nothing behind, and can be sent again', async () => {
    await expect(append([...events(1_001), event('bad', NOW, { actor: null })])).rejects.toThrow(/null/i);
    await store(events(1_001));
    expect((await verified()).events).toBe(1_001);
  });

  test.each([
    ['an edited line', `update events set line = '{}' where sequence = 3`, /Event 3 was edited/],
    ['an edited actor', `update events set actor = 'key:eve' where sequence = 2`, /Event 2 was edited/],
    ['a moved time', 'update events set time = time - 1 where sequence = 4', /Event 4 was edited/],
    ['edited labels', `update streams set labels = '{}'`, /Event 1 was edited/],
    ['a removed event', 'delete from events where sequence = 3', /Event 3 is missing/],
    ['a removed start', 'delete from events where sequence < 3', /Events 1 to 2 are missing/],
    ['an emptied log', 'delete from events', /cut or replaced/],
    [
      'two events swapped',
      'update events set sequence = 100 - sequence where sequence in (2, 3); update events set sequence = sequence - 95 where sequence > 90',
      /Event 2 was edited, moved/,
    ],
    [
      'a cut end, with the head set back',
      'delete from events where sequence > 3; update head set sequence = 3, hash = (select hash from events where sequence = 3)',
      /cut or replaced/,
    ],
  ])('verify finds %s, and still does once more is written', async (_, tampering, message) => {
    await store(events(5));
    await run(tampering);
    await expect(verified()).rejects.toThrow(message);
    await (await writer()).close();
    await append(events(9, (index) => event(`later-${index}`)));
    await expect(verified()).rejects.toThrow(/edited|missing|cut/);
  });

  test('verify trusts neither another key, nor a checkpoint that was set back or removed', async () => {
    await store(events(3));
    await expect(verified(Buffer.alloc(32))).rejects.toThrow(/OPSGATE_SECRET/);
    const text = await readFile(location.checkpointFile, 'utf8');
    await writeFile(location.checkpointFile, text.replace('"sequence":3', '"sequence":2'));
    await expect(verified()).rejects.toThrow(/checkpoint .* was edited/);
    await rm(location.checkpointFile);
    await expect(verified()).rejects.toThrow(/no checkpoint/);
  });

  test('retention prunes what is old, and the rest still verifies and adds up', async () => {
    await store([...events(2_100, (index) => event(index, NOW - 402 * DAY)), event('kept', NOW - 399 * DAY)]);
    await store(lastWeek());
    while (await pruneBatch(database, [KEY], 400, NOW));
    expect(await verified()).toEqual({ events: 10, pruned: 2_100, checkpoint: 2_108 });
    const [{ value }] = await ask('query', { query: 'sum(count_over_time({kind="call"}[500d]))' });
    expect(value[1]).toBe('8');
    await run('delete from events where sequence = 2101');
    await expect(verified()).rejects.toThrow(/Event 2101 is missing/);
  });

  test('backdating an event does not get it pruned', async () => {
    await store([event('old'), ...lastWeek()]);
    await run('update events set time = 1 where sequence = 1');
    await expect(pruneBatch(database, [KEY], 400, NOW)).rejects.toThrow(/Event 1 was edited/);
    expect(await lines()).toHaveLength(8);
  });

  /** Prunes with the clock `days` ahead, after storing what is `added` at that time. Gives how many are gone in all. */
  async function pruneAt(days, added = 0) {
    vi.setSystemTime(NOW + days * DAY);
    await append(events(added, () => event(randomUUID(), Date.now())));
    while (await pruneBatch(database, [KEY], 30, Date.now()));
    await checkpoint();
    return (await verified()).pruned;
  }
  const fullMonth = () => store(events(31, (index) => event(index, NOW - (30 - index) * DAY)));

  test.each([[[730]], [[730, 730, 731, 732]], [[2]], [[20, 400, 3_000]], [[-730, 730]]])(
    'a clock that is off by %j days prunes nothing, also once it has dated events, and the right one goes on',
    async (offsets) => {
      await fullMonth();
      for (const days of offsets) expect([await pruneAt(days), await pruneAt(days, 3)]).toEqual([0, 0]);
      expect([await pruneAt(0), await pruneAt(1)]).toEqual([0, 1]);
    },
  );

  test.each([
    ['in use', 1, 1],
    ['idle', 0, 1],
    ['started once a week', 0, 7],
  ])('after a long pause, a system that is %s prunes on its seventh day', async (_, added, everyDays) => {
    await fullMonth();
    const pruned = [];
    for (let day = 0; day < 7; day++) pruned.push(await pruneAt(730 + day * everyDays, added));
    expect(pruned).toEqual([0, 0, 0, 0, 0, 0, 31]);
  });

  test('events that a wrong clock dated years ahead go with those around them', async () => {
    await store([event('before')]);
    await pruneAt(730, 2);
    await pruneAt(0, 1);
    for (let day = 40; day < 47; day++) await pruneAt(day);
    expect((await lines()).map(({ kind }) => kind)).not.toContain('call');
  });

  test('no acknowledged event can be cut off unseen', async () => {
    const one = await writer();
    await one.append(events(3));
    await run(
      'delete from events where sequence = 3; update head set sequence = 2, hash = (select hash from events where sequence = 2)',
    );
    await expect(verified()).rejects.toThrow(/cut or replaced/);
    await one.close();
  });

  test('a damaged checkpoint is logged once, events are still stored, and abandoned drafts go', async () => {
    await store(events(1));
    const [draft, evidence] = [randomUUID(), 'evidence'].map((end) => `${location.checkpointFile}.${end}`);
    for (const file of [location.checkpointFile, draft, evidence])
      await writeFile(file, '').then(() => utimes(file, 0, 0));
    const error = vi.fn<() => void>();
    const one = await writer({}, { log: { error } });
    for (const id of ['a', 'b']) await one.append([event(id)]);
    await one.close();
    expect([error.mock.calls.length, (await lines()).length]).toEqual([1, 3]);
    expect((await readdir(directory)).filter((file) => file.includes('.json.'))).toEqual([
      expect.stringMatching(/evidence$/),
    ]);
  });

  test('another key adds nothing, with or without a checkpoint, and a rotated one does', async () => {
    const other = Buffer.alloc(32, 8);
    await store(events(3));
    await expect(writer({ a: 1 }, { keyring: [other] })).rejects.toThrow(/another secret/);
    await expect(verify(database, location.checkpointFile, [other, KEY])).rejects.toThrow(
      /signed with a former secret/,
    );
    await rm(location.checkpointFile);
    await expect(writer({ a: 1 }, { keyring: [other] })).rejects.toThrow(/another secret/);
    await (await writer({ a: 1 }, { keyring: [other, KEY] })).close();
    expect((await verify(database, location.checkpointFile, [other, KEY])).events).toBe(4);
  });

  test('a range that reaches beyond what a database can store finds what is inside it', async () => {
    await store(events(2));
    const start = '0002-01-01T00:00:00Z';
    for (const query of ['{kind="call"}', '{kind="call"} |= "ok" | actor="key:ann"']) {
      const streams = await ask('query_range', { query, start });
      expect(streams.flatMap(({ values }) => values)).toHaveLength(2);
      expect(await ask('query_range', { query, start, end: '0002-02-01T00:00:00Z' })).toEqual([]);
    }
    for (const query of [
      'sum(count_over_time({kind="call"}[900y]))',
      'sum(count_over_time({kind="call"} |= "ok" [900y]))',
    ])
      expect((await ask('query', { query }))[0].value[1]).toBe('2');
  });

  test.runIf(engine === 'postgres')('replicas start together on nothing, and leave no lock or setting', async () => {
    await postgres.admin('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    const opened = await Promise.all(Array.from({ length: 4 }, () => openForWriting(location)));
    expect(await postgres.admin(`SELECT * FROM pg_locks WHERE locktype = 'advisory'`)).toEqual([]);
    await Promise.all(opened.map((each) => each.destroy()));
    const limitIn = async (db) => (await sql`show statement_timeout`.execute(db)).rows[0].statement_timeout;
    expect([await database.transaction().execute(limitIn), await limitIn(database)]).toEqual(['30s', '0']);
  });

  test('a policy is recorded when it changes, and only then', async () => {
    for (const policy of [{ a: 1, b: [2] }, { b: [2], a: 1 }, { a: 1 }]) await (await writer(policy)).close();
    expect((await lines()).map(({ kind, changed }) => [kind, changed])).toEqual([
      ['policy', ['a', 'b']],
      ['policy', ['b']],
    ]);
  });

  test('an outcome repeats its question, and no detail can pose as the actor', async () => {
    await store([
      event(1, NOW, { id: 'r:question:asked', requestId: 'r', kind: 'question', detail: { text: ' a\n b' } }),
    ]);
    await store([event(2, NOW, { requestId: 'r', kind: 'outcome', detail: { actor: 'key:eve', note: '\0\ud800' } })]);
    expect((await lines())[1]).toMatchObject({ question: 'a b', actor: 'key:ann', detail_actor: 'key:eve' });
    expect((await verified()).events).toBe(2);
  });

  test('a database from a newer opsgate is left alone', async () => {
    await run(`insert into kysely_migration values ('999-later', '2999-01-01T00:00:00.000Z')`);
    await expect(openForWriting(location)).rejects.toThrow(/newer opsgate/);
  });

  test.runIf(engine === 'postgres')('replicas that write at once make one chain', async () => {
    const replicas = await Promise.all([writer({ a: 1 }), writer({ a: 1 }), writer({ a: 1 })]);
    for (let round = 0; round < 5; round++) {
      const batch = (replica) => events(20, (index) => event(`${round}-${index + replica * 10}`));
      await Promise.all(replicas.map((one, replica) => one.append(batch(replica))));
    }
    await Promise.all(replicas.map((one) => one.close()));
    expect((await verified()).events).toBe(1 + 5 * 40);
  });

  test('a query past its deadline is stopped, and the next one is answered', async () => {
    await store(events(2));
    const readers = startReaders(location);
    onTestFinished(() => readers.close());
    const call = (parameters, deadlineMs?) => readers.respond({ endpoint: 'query_range', parameters }, deadlineMs);
    const query = Array(60).fill('sum(count_over_time({app="opsgate"}[1h]))').join('+');
    expect((await call({ query: '{kind="call"}' })).status).toBe(200);
    const stopped = await call({ query, since: '10999h', step: '3601' }, 50);
    expect(stopped).toEqual({ status: 504, body: expect.stringContaining('stopped after 0.05 s') });
    expect((await call({ query: '{kind="call"}' })).status).toBe(200);
  });

  test.skipIf(name.includes('PgBouncer'))(
    'indexes, hints and roll-ups give what a plain reading of every event gives',
    async () => {
      const start = Math.floor(NOW / DAY) * DAY - 2 * DAY;
      await store(
        events(1_500, (index) =>
          event(index, start + ((index * 7_919) % 1_800) * 60_000 + (index % 3) * 20_000, {
            requestId: `request-${index % 100}`,
            actor: `key:${index % 4}`,
            kind: ['call', 'model', 'write'][index % 3],
            detail: {
              tokens: index,
              text: ['100%', 'a_b!', 'A_B!', '1000'][index % 4],
              action: 'dns:createRecord',
              state: index % 10 ? 'failed' : 'applied',
            },
          }),
        ),
      );
      const stored = await readChain(database, 2_000);
      const changed = new Set(stored.filter((row) => row.changed).map((row) => row.request_id));
      const plain = createMemoryStore(
        stored.map(({ time, labels, line, request_id, actor, tokens }) => ({
          time,
          labels: JSON.parse(labels),
          line,
          metadata: {
            request_id,
            actor,
            ...(tokens !== null && { tokens: `${tokens}` }),
            ...(changed.has(request_id) && { changed_dns: 'true' }),
          },
        })),
      );

      const selectors = fc.constantFrom('{app="opsgate"}', '{kind!="call", app="opsgate"}', '{level="error"}');
      const stages = fc.constantFrom(
        '',
        '|= "100%"',
        '|= "a_b!"',
        '|= "\\x00"',
        '| actor="key:1"',
        '| request_id="request-7"',
        '| changed_dns="true"',
      );
      const offset = fc.oneof(
        fc.nat(1_800).map((minutes) => minutes * 60),
        fc.nat(108_000),
      );
      const seconds = fc.constantFrom(45, 60, 300, 1_000, 3_600, 7_260, 86_400);
      const property = fc.asyncProperty(
        selectors,
        stages,
        offset,
        seconds,
        seconds,
        fc.boolean(),
        async (selector, stage, from, range, step, forward) => {
          const span = {
            start: `${start / 1000 + from}`,
            end: `${start / 1000 + from + Math.min(step * 40, 200_000)}`,
            step: `${step}`,
          };
          for (const query of [
            `sum by (kind) (count_over_time(${selector} [${range}s]))`,
            `sum by (level) (bytes_over_time(${selector} ${stage} [${range}s]))`,
            `sum by (kind) (sum_over_time(${selector} | unwrap tokens [${range}s]))`,
            `sum by (actor) (count_over_time(${selector} [${range}s]))`,
          ]) {
            expect(await ask('query_range', { query, ...span })).toEqual(
              await ask('query_range', { query, ...span }, plain),
            );
          }
          const logs = {
            query: `${selector} ${stage} | keep kind`,
            ...span,
            limit: '700',
            direction: forward ? 'forward' : 'backward',
          };
          expect(await ask('query_range', logs)).toEqual(await ask('query_range', logs, plain));
        },
      );
      await fc.assert(property, { seed: 6, numRuns: 25 });
    },
  );
});
