import getPort from 'get-port';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { GAME_TABLES, ODD_NICKNAME, PLANTED, startEmbeddedGame } from '#test/databases/game';
import { launch } from '#test/launcher';
import { post } from '#test/mcp/agent';
import { startSystem } from '#test/system';

let database, system, replica, urls, key, plainKey;
beforeAll(async () => {
  database = await startEmbeddedGame();
  system = await startSystem({
    env: { SQL_URL: database.url, OPSGATE_LOG_LEVEL: 'debug' },
    policy: { sql: { tables: GAME_TABLES }, agents: { callsPerMinute: 1_000 } },
  });
  const port = await getPort({ host: '127.0.0.1' });
  replica = await launch(['serve', 'ingest'], { cwd: system.cwd, env: { ...system.env, OPSGATE_PORT: String(port) } });
  urls = [system.url, `http://127.0.0.1:${port}`];
  [key, plainKey] = [await system.createKey('agent', { sources: ['sql'] }), await system.createKey('plain')];
});
afterAll(async () => {
  await replica?.stop();
  await system?.stop();
  await database.stop();
});

let calls = 0;
/** Consecutive calls go to different replicas. */
const call = (tool, args, by = key) => post(urls[calls++ % 2], by, tool, args);
const execute = (code, by?) => call('execute', { code }, by);
const search = async (query, by?) => (await call('search', { query }, by)).view.data;

describe('search, with no model', () => {
  test.for(['how many users signed up', 'SQL', '데이터베이스 사용자 수'])(
    'gives the schema for "%s"',
    async (query) => {
      const { guide } = await search(query);
      expect(guide).toMatch(/sql\.query\([^]*join_code/);
      expect(guide).not.toMatch(/refresh_token|\[SECRET\]/);
    },
  );

  test('gives recipes, routes and the way to write, and its example is a program that plans', async () => {
    const { guide } = await search('add a dns record');
    expect(guide).toMatch(/time\.last[^]*recipes\.dns\.list/);
    expect(JSON.stringify((await search('load balancer pools')).matches)).toContain('load_balancers/pools');

    const example = guide.split(/```(?:js)?/).find((part) => part.includes("method:'POST'"));
    expect((await execute(example)).plan.approval.steps).toMatchObject([{ action: 'dns:createRecord' }]);
  });

  test('tells a key nothing of a source that it is not granted, and execute refuses it', async () => {
    expect(JSON.stringify(await search('sql rooms users', plainKey))).not.toMatch(/join_code|sql\.query/);
    const { view, result } = await execute(`return sql.query('SELECT id FROM rooms')`, plainKey);
    expect([view.status, result.isError]).toEqual(['refused', true]);
  });

  test('keeps its query as text', async () => {
    expect(await search('"); return 1; // `${x}` \\ \u2028')).toHaveProperty('guide');
  });
});

describe('personal data', () => {
  const PEOPLE = {
    email: "o'brien@example.org",
    ip: '198.51.100.7',
    ipv6: '2001:db8::7',
    phone: '010-2345-6789',
    mobile: '4155552671',
    card: '4111 1111 1111 1111',
    rrn: '900101-1234568',
  };
  const reversed = (text) => text.split('').toReversed().join('');
  const SHOW = `const row = ${JSON.stringify({ ...PEOPLE, password: 'hunter2-hunter2' })};
    console.log(row.email);
    return { headline: 'Seen from ' + row.ip, ...row, rows: [row] };`;

  test('is tokenized in text and data, and restored on another replica, in any literal', async () => {
    const { result, view } = await execute(SHOW);
    for (const value of [...Object.values(PEOPLE), 'hunter2']) expect(JSON.stringify(result)).not.toContain(value);
    expect(view.text).toContain(`Seen from ${view.data.ip}`);

    for (const [field, value] of Object.entries(PEOPLE)) {
      const token = view.data[field];
      const back = await execute(`return ['${token}', "${token}", \`${token}\`].map(${String(reversed)})
        .map((text) => text.split(''))`);
      expect(back.view.data.map((letters) => reversed(letters.join('')))).toEqual([value, value, value]);
    }
    expect(JSON.stringify([system.events(), system.logs(), replica.printed])).not.toContain(PEOPLE.ip);
  });

  test('a token works in a question, and reaches the approver as its value', async () => {
    const { ip } = (await execute(SHOW)).view.data;
    const { plan } = await call('ask', { text: `add A record tokens.example.com ${ip}` });
    expect(plan.approval.steps[0].after.content).toBe(ip);
    expect((await system.current(plan)).approval.steps[0].after.content).toBe(PEOPLE.ip);
  });

  test("a made-up token, or another key's, is refused", async () => {
    const { email } = (await execute(SHOW)).view.data;
    expect((await execute(`return '${email}'`, plainKey)).view.code).toBe('token_unknown');
    expect((await execute(`return '[IP_0123456789ab]'`)).view.code).toBe('token_unknown');
  });

  test('an untokenized key sees values, but no secret and no concealed column', async () => {
    const trusted = await system.createKey('trusted', { sources: ['sql'], untokenized: true });
    expect((await execute(SHOW, trusted)).view.data).toMatchObject({ ...PEOPLE, password: '[SECRET]' });
    const { result } = await execute(`return sql.query('SELECT nickname, email FROM users')`, trusted);
    expect(JSON.stringify(result)).toContain('[PII_');
    expect(JSON.stringify(result)).not.toMatch(PLANTED);
  });

  test('a concealed value stays so, and its token finds its row in a later call', async () => {
    const NICKNAME = `return (await sql.query('SELECT nickname FROM users WHERE id = 2')).rows[0].nickname`;
    const token = (await execute(NICKNAME)).view.data;
    expect(token).toMatch(/^\[PII_/);
    const { view } = await execute(`return sql.query('SELECT id FROM users WHERE nickname = $1', ['${token}'])`);
    expect(view.data.rows).toEqual([{ id: 2 }]);

    const overHttp = await system.run(NICKNAME, {}, key);
    expect(overHttp.data).toBe(ODD_NICKNAME);
    expect((await call('status', { id: overHttp.id })).view.code).toBe('no_such_request');
  });
});

test('a large result is cut to whole rows, and says so', async () => {
  const { view } = await execute(
    `return { rows: Array.from({ length: 5000 }, (_, n) => ({ n, email: 'user' + n + '@example.org' })), total: 5000 }`,
  );
  const { length } = view.data.rows;
  expect(JSON.stringify(view).length).toBeLessThanOrEqual(40_000);
  expect(view.data).toMatchObject({ total: 5_000 });
  expect(view.data.rows.at(-1)).toEqual({ n: length - 1, email: expect.stringMatching(/^\[EMAIL_\w+\]$/) });
  expect(view.text).toContain(`data.rows: ${length} of 5000 items`);
  expect(view.evidence.complete).toBe(false);
});

test('a recipe whose rows are cut still counts them all', async () => {
  const { view } = await call('ask', { text: 'list zones' });
  expect(view.text).toMatch(/^300 zones/m);
  expect(view.text).toContain(`data.zones: ${view.data.zones.length} of 300 items`);
});

test('a replica that has served agents stops cleanly', async () => {
  await post(urls[1], key, 'ask', { text: 'help' });
  expect(await replica.stop()).toBe(0);
});
