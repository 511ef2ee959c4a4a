import * as fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { SERVERS } from '#test/databases/servers';
import { dialectOf, PLANTED, sqlReader, startGame } from '#test/databases/game';
import { ALLOWED, MISTAKEN, NOT_IN_MARIADB, PERSONAL, WRITES } from '#test/databases/queries';
import cases from '../../data/sql-cases.json' with { type: 'json' };
import labelled from '../../data/sql-queries.json' with { type: 'json' };

const TOKEN = /^\[PII_[\da-f]{12}\]$/;

/** Queries over few names, so that columns, aliases, tables and CTEs keep shadowing one another. */
function queries(dialect) {
  const name = fc.constantFrom('email', 'nickname', 'refresh_token', 'join_code', 'u');
  const relation = fc.constantFrom('u', 'users', 'rooms');
  const table = fc.constantFrom('users', 'users', 'users', 'rooms');
  const column = fc.constantFrom('email', 'email', 'nickname', 'nickname', 'join_code', 'refresh_token', 'u');
  const fill = (templates, ...parts) =>
    fc.tuple(fc.constantFrom(...templates), ...parts).map(([text, ...all]) => text.replace(/#(\d)/g, (_, n) => all[n]));
  const own =
    dialect === 'mysql'
      ? ['cast(#0 AS char)', 'json_array(#0, #1)', 'BINARY #0', 'cast(#0 AS json)', 'uuid_to_bin(#0)']
      : ['(#0)::text', 'to_jsonb(#0)::text', '(#0 || #1)', '(#0)::int::text', '(ARRAY[#0])[1]'];
  const shared = ['upper(#0)', 'concat(#0, #1)', 'coalesce(#0, #1)', 'max(#0) OVER ()', 'CASE WHEN true THEN #0 END'];

  return fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2, depthIdentifier: 'query' },
      { weight: 4, arbitrary: fc.oneof(column, column, fill(['#0.#1', "'x'"], relation, column)) },
      { weight: 2, arbitrary: fill([...shared, ...own], tie('value'), tie('value')) },
      fill(['(SELECT #0)', '(SELECT #0 FROM #1 LIMIT 1)'], tie('value'), tie('source')),
    ),
    source: fc.oneof(
      { maxDepth: 2, depthIdentifier: 'query' },
      fill(['#0', '#0 u'], table),
      fill(
        ['(#0) #1', '(#0) #1 (#2)', 'users, (#0) u', 'users, LATERAL (#0) u', '(#0) u RIGHT JOIN users USING (#2)'],
        tie('query'),
        relation,
        name,
      ),
    ),
    select: fill(['SELECT #0 AS #1 FROM #2', 'SELECT #0 FROM #2'], tie('value'), name, tie('source')),
    query: fc.oneof(
      { maxDepth: 2, depthIdentifier: 'query' },
      { weight: 2, arbitrary: tie('select') },
      fill(
        ['#0 UNION ALL #1', 'WITH #2 AS (#0) #1', 'WITH RECURSIVE #2 AS (#0) #1'],
        tie('select'),
        tie('select'),
        relation,
      ),
    ),
  })).query;
}

describe.each(SERVERS)('%s', (server) => {
  const dialect = dialectOf(server);
  const runs = (sql) => server !== 'mariadb' || !NOT_IN_MARIADB.test(sql);
  let database, open;
  beforeAll(async () => {
    database = await startGame(server);
    open = sqlReader(database.url);
  });
  afterAll(() => database.stop());

  async function outcomeOf(sql) {
    const { query, evidence } = open();
    const result = await query(sql).catch((error) => ({ code: error.code, message: error.message }));
    return { ...result, outcome: evidence().calls[0].outcome, summary: evidence().calls[0].summary };
  }

  test.each(cases.filter((one) => one.dialect === dialect && (one.expect !== 'allow' || runs(one.sql))))(
    '$expect: $why',
    async ({ sql, expect: verdict }) => {
      const result = await outcomeOf(sql);
      expect(result.outcome, result.message).toBe(verdict === 'allow' ? 'ok' : 'refused');
      expect(JSON.stringify(result)).not.toMatch(PLANTED);
    },
  );

  test.each([...ALLOWED[dialect], ...labelled[dialect].allow].filter(runs))('answers %s', async (sql) => {
    const result = await outcomeOf(sql);
    expect(result.outcome, result.message).toBe('ok');
    expect(JSON.stringify(result)).not.toMatch(/PII_/);
  });

  test.each([...MISTAKEN[dialect], ...labelled[dialect].unsupported])('sends back %s', async (sql) => {
    expect(await outcomeOf(sql)).toMatchObject({ outcome: 'refused', code: 'call_malformed' });
  });

  test.each(WRITES[dialect])('refuses %s', async (sql) => {
    expect(await outcomeOf(sql)).toMatchObject({ outcome: 'refused', code: 'call_forbidden' });
  });

  test.each([...PERSONAL[dialect], ...labelled[dialect].conceal].filter(runs))('conceals %s', async (sql) => {
    const { rows, message } = await outcomeOf(sql);
    const values = (rows ?? []).flatMap(({ v }) => v ?? []);
    expect(values, message).not.toEqual([]);
    for (const value of values) expect(value).toMatch(TOKEN);
  });

  test.each(labelled[dialect].refuse)('keeps from the server %s', async (sql) => {
    expect(await outcomeOf(sql)).toMatchObject({ outcome: 'refused' });
  });

  test.each(labelled[dialect].count)('leaves as a number %s', async (sql) => {
    const { rows, message } = await outcomeOf(sql);
    expect(String(rows?.map(({ v }) => v)), message).toMatch(/^[\d.,]+$/);
  });

  test('a refusal says what to change, and offers no denied column', async () => {
    const { message } = await outcomeOf('SELECT nick FROM users');
    expect(message).toContain('users.nickname');
    expect(message).not.toContain('refresh_token');
    expect((await outcomeOf('SELECT id FROM user_list')).message).toContain('users, rooms, outbox_events');
  });

  test.each([
    ['too long', `SELECT 1 ${' '.repeat(20_000)}`],
    ['a long chain', `SELECT 1${'+1'.repeat(9_000)}`],
    ['a long chain of keywords', `SELECT 1${' IS NULL'.repeat(2_400)}, nothing`],
    ['deep', `SELECT ${'abs('.repeat(3_000)}1${')'.repeat(3_000)}`],
    ['wide', `SELECT ${'id,'.repeat(6_000)}id FROM rooms UNION SELECT 1`],
    [
      'nested recursion',
      Array.from({ length: 20 }).reduce<string>(
        (inner) => `WITH RECURSIVE r AS (SELECT (${inner}) AS n UNION SELECT n FROM r) SELECT n FROM r`,
        'SELECT 1',
      ),
    ],
    ['no text', { text: 'SELECT 1' }],
    ['empty', ''],
    ['cut by a NUL', 'SELECT 1\0; DELETE FROM rooms'],
  ])('a query that is %s is sent back, and the next one is answered', async (_, sql) => {
    expect(await outcomeOf(sql)).toMatchObject({ code: 'call_malformed' });
    expect((await outcomeOf('\uFEFFSELECT\r\n\t1 AS n;\r\n')).rows).toEqual([{ n: 1 }]);
  });

  test('large queries of an ordinary kind are answered', async () => {
    const ids = Array.from({ length: 2_000 }, (_, id) => id);
    const terms = ids.slice(0, 200).map((id) => `id = ${id}`);
    for (const filter of [`id IN (${ids.join()})`, terms.join(' OR ')]) {
      expect(await outcomeOf(`SELECT count(*) AS n FROM rooms WHERE ${filter}`)).toMatchObject({ rows: [{ n: 2 }] });
    }
  });

  test('the longest query is answered with the most values', async () => {
    const values = ['A4BX', 'x'.repeat(10_000), ...Array.from({ length: 998 }, (_, n) => `code${n}`)];
    const sql = `SELECT count(*) AS n FROM rooms WHERE join_code IN (${values.map((_, n) => `$${n + 1}`).join()})`;
    expect((await open().query(sql.padEnd(20_000), values)).rows).toEqual([{ n: 1 }]);
    await expect(open().query(sql, Array(100_000).fill(1))).rejects.toMatchObject({ code: 'call_malformed' });
  });

  test('no generated query gives a denied value or an unconcealed personal one', async () => {
    const seen = { concealed: 0, plain: 0, refused: 0, failed: 0 };
    const property = fc.asyncProperty(queries(dialect), async (sql) => {
      const { query, run, evidence } = open();
      const result = await query(sql).catch((error) => error.message);
      const shown = JSON.stringify([result, evidence()]);
      const tokens = shown.match(/\[PII_\w+\]/g) ?? [];
      const asHex = /7678706572736f6e|717a736563726574/i;
      expect(shown).not.toMatch(PLANTED);
      expect(shown).not.toMatch(asHex);
      expect(String(await Promise.all(tokens.map((token) => run.reveal(token))))).not.toMatch(/qzsecret|717a7365/i);
      const { outcome } = evidence().calls[0];
      seen[outcome === 'ok' ? (tokens.length > 0 ? 'concealed' : 'plain') : outcome]++;
    });
    await fc.assert(property, { seed: 5, numRuns: 2_000 });
    // Or the property would hold for a guard that refuses, or conceals, everything.
    expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(10);
  });
});
