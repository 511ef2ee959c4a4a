import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { sql } from 'kysely';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createLogger } from '#libs/log';
import { answerLoki, createMemoryStore } from '#libs/logql';
import { startPostgres } from '#test/databases';
import { openKeeper } from './keeper.ts';
import { openLogStore } from './reading/log-store.ts';
import { startReaders } from './reading/readers.ts';
import { withChain } from './record/append.ts';
import { readChain } from './record/chain.ts';
import { advanceCheckpoint } from './record/checkpoint.ts';
import { locate, openForWriting } from './record/database.ts';
import { pruneBatch } from './record/retention.ts';
import { verify } from './record/verify.ts';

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

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres.stop());

describe.each(['sqlite', 'postgres'])('on %s', (engine) => {
  let directory, location, database;
  beforeEach(async () => {
    directory = await mkdtemp(join(tmpdir(), 'opsgate-audit-'));
    if (engine === 'postgres') await postgres.admin('DROP SCHEMA public CASCADE; CREATE SCHEMA public');
    location = locate(engine === 'postgres' ? { AUDIT_DATABASE_URL: postgres.url } : {}, directory);
    database = await openForWriting(location);
  });
  afterEach(async () => {
    await database.destroy();
    await rm(directory, { recursive: true });
  });

  const checkpoint = () => advanceCheckpoint(database, location.checkpointFile, [KEY]);
  const append = (added) => withChain(database, KEY, (chain) => chain.append(added));
  const store = (added) => append(added).then(checkpoint);
  const verified = (key = KEY) => verify(database, location.checkpointFile, [key]);
  const keeper = (policy = {}) =>
    openKeeper({ location, keyring: [KEY], policy, retentionDays: 400, log: createLogger('test', 'silent') });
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
    await (await keeper()).close();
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
    while (await pruneBatch(database, [KEY], 400, NOW));
    expect(await verified()).toEqual({ events: 3, pruned: 2_100, checkpoint: 2_101 });
    const [{ value }] = await ask('query', { query: 'sum(count_over_time({kind="call"}[500d]))' });
    expect(value[1]).toBe('1');
    await run('delete from events where sequence = 2101');
    await expect(verified()).rejects.toThrow(/Event 2101 is missing/);
  });

  test('backdating an event does not get it pruned', async () => {
    await store(events(2));
    await run('update events set time = 1 where sequence = 1');
    await expect(pruneBatch(database, [KEY], 400, NOW)).rejects.toThrow(/Event 1 was edited/);
    expect(await lines()).toHaveLength(2);
  });

  test('a policy is recorded when it changes, and only then', async () => {
    for (const policy of [{ a: 1, b: [2] }, { b: [2], a: 1 }, { a: 1 }]) await (await keeper(policy)).close();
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
    const replicas = await Promise.all([keeper({ a: 1 }), keeper({ a: 1 }), keeper({ a: 1 })]);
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

  test('indexes, hints and roll-ups give what a plain reading of every event gives', async () => {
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
  });
});
