import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import getPort from 'get-port';
import { encode } from 'gpt-tokenizer';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '#libs/sandbox';
import { SERVERS } from '#test/databases/servers';
import { dialectOf, GAME_TABLES, ODD_NICKNAME, PLANTED, sqlReader, startGame } from '#test/databases/game';
import { silentLog } from '#test/servers';
import { knowledge } from '../../../libs/sources/sql/catalog/knowledge.ts';

const DIALECTS = {
  postgresql: {
    moment: 'timestamp',
    float: 'real',
    json: (text) => `CAST(${text} AS json)`,
    failing: (value) => `CAST(${value} AS int)`,
    sleep: 'pg_sleep',
    sleeping: `SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'`,
    writer: `CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM room RETURNING 1'`,
    account: `CREATE USER careful; GRANT SELECT (id, email, nickname) ON users TO careful`,
    dropAll: () => [`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'opsgate'`],
  },
  mysql: {
    moment: 'datetime(6)',
    float: 'float',
    json: (text) => `json_extract(${text}, '$')`,
    failing: (value) => `uuid_to_bin(${value})`,
    sleep: 'sleep',
    sleeping: `SELECT 1 FROM information_schema.processlist WHERE state = 'User sleep'`,
    writer: `CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM room; RETURN 1; END`,
    account: `CREATE USER careful; GRANT SELECT (id, email, nickname), INSERT (refresh_token) ON users TO careful`,
    dropAll: async (admin) =>
      (await admin(`SELECT id AS id FROM information_schema.processlist WHERE db = 'app' AND command = 'Sleep'`)).map(
        ({ id }) => `KILL ${id}`,
      ),
  },
};

function recordingLog() {
  const lines = [];
  return { lines, log: pino({}, { write: (line) => lines.push(JSON.parse(line)) }) };
}

test('the knowledge fits in 450 tokens', () => {
  expect(encode(`${knowledge.common}\n\n${knowledge.sheets.sql}`).length).toBeLessThanOrEqual(450);
});

describe.each(SERVERS)('%s', (server) => {
  const dialect = dialectOf(server);
  const own = DIALECTS[dialect];
  let database, open;
  beforeAll(async () => {
    database = await startGame(server);
    open = sqlReader(database.url, { tables: { ...GAME_TABLES, room: {} } });
  });
  afterAll(() => database.stop());

  const rowsOf = async (...args) => (await open().query(...args)).rows;

  test('parameters are bound, in any order, repeated and as lists', async () => {
    const hostile = String.raw`\' OR 1=1; -- $1 ?`;
    const sql = `SELECT id, '$1 ?' AS kept FROM rooms WHERE join_code IN ($3) AND join_code <> $1 AND id >= $2 LIMIT $2`;
    expect(await rowsOf(sql, [hostile, 1, ['A4BX', hostile]])).toEqual([{ id: 1, kept: '$1 ?' }]);
    expect(await rowsOf('SELECT $1 AS v', [hostile])).toEqual([{ v: hostile }]);
    expect(await rowsOf('SELECT id FROM users WHERE coalesce(nickname, $1) IS NULL AND $2', [null, true])).toEqual([
      { id: 3 },
    ]);
  });

  test.each([[[]], [[{ id: 1 }]], [[[1]]], ['1'], [['x'.repeat(10_001)]]])(
    'bad parameters %# are sent back',
    async (params) => {
      await expect(rowsOf('SELECT id FROM rooms WHERE id = $1', params)).rejects.toMatchObject({
        code: 'call_malformed',
      });
    },
  );

  test('values arrive exact, and repeated names lose nothing', async () => {
    const sql = `SELECT 9007199254740993 AS big, 12345678901234567890.10 AS price, count(*) AS id, sum(id) AS id, 7 AS id_2,
      CAST('2026-01-02 03:04:05.123456' AS ${own.moment}) AS moment, DATE '2026-01-02' AS day, '한글😀' AS greeting,
      ${own.json(`'{"a": 9007199254740993, "b": [1.5, 100]}'`)} AS doc, sqrt(2.25 * pi() / pi()) AS root FROM rooms`;
    expect(JSON.stringify(await rowsOf(sql))).toBe(
      '[{"big":"9007199254740993","price":"12345678901234567890.10","id":2,"id_3":3,"id_2":7,' +
        '"moment":"2026-01-02T03:04:05.123456","day":"2026-01-02","greeting":"한글😀",' +
        '"doc":{"a":"9007199254740993","b":[1.5,100]},"root":1.5}]',
    );
    const floats = `SELECT CAST(16777216 AS ${own.float}) AS whole, CAST(0.1 AS ${own.float}) AS tenth`;
    expect(await rowsOf(floats)).toEqual([{ whole: 16_777_216, tenth: 0.1 }]);
    expect(await rowsOf('SELECT 1 AS n WHERE 9007199254740993 = $1', ['9007199254740992'])).toEqual([]);
  });

  test.each([
    'WITH r AS (SELECT id FROM room) SELECT id FROM r',
    '/* daily */ SELECT id FROM room -- all',
    'SELECT a.id FROM room a JOIN (SELECT id FROM room LIMIT 2) b ON 1=1',
    '(SELECT id FROM room) UNION ALL (SELECT id FROM room)',
    'SELECT a.id FROM room a, room b, room c LIMIT 100000000000',
  ])('cuts %s at 1,000 rows, and says so', async (sql) => {
    const { query, evidence } = open();
    const { rows, truncated } = await query(sql);
    expect([rows.length, truncated, evidence().complete]).toEqual([1_000, true, false]);
    expect(await query('SELECT id FROM room WHERE id < 1000')).toMatchObject({
      truncated: false,
      rows: { length: 1_000 },
    });
  });

  test('cuts by size too, even within one cell', async () => {
    const { query, evidence } = open();
    const { rows, truncated } = await query(`SELECT repeat('x', 100000) AS v FROM room LIMIT 200`);
    expect([truncated, rows.length > 30, rows.length <= 40]).toEqual([true, true, true]);
    expect(await query(`SELECT repeat('x', 30000000) AS v`)).toEqual({ rows: [], truncated: true });
    expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining('4 MB')] });
    const joined = dialect === 'mysql' ? 'group_concat(id)' : `string_agg(id::text, ',')`;
    expect((await query(`SELECT ${joined} AS v FROM room`)).rows[0].v.split(',')).toHaveLength(5_000);
  });

  test('a token finds its row, and stays a token whatever is done to it', async () => {
    const { query, run, evidence } = open();
    const [{ nickname }] = (await query('SELECT nickname FROM users WHERE id = 2')).rows;
    expect(await run.reveal(nickname)).toBe(ODD_NICKNAME);

    const found = [
      await query('SELECT id FROM users WHERE nickname = $1', [nickname]),
      await query('SELECT id FROM users WHERE nickname IN ($1)', [['nobody', nickname]]),
      await query(`SELECT id FROM users WHERE nickname IN('${nickname}')`),
      await query(`SELECT id FROM users WHERE concat('it''s ', nickname) = 'it''s ${nickname}'`),
    ];
    expect(found.map(({ rows }) => rows)).toEqual(found.map(() => [{ id: 2 }]));

    const echoed = [
      await query(`SELECT '${nickname}'`),
      await query('SELECT v FROM (SELECT lower($1) AS v) t', [nickname]),
    ];
    expect(Object.values(echoed[0].rows[0])).toEqual([nickname]);
    expect(JSON.stringify([echoed, evidence()])).not.toMatch(PLANTED);
    await expect(query('SELECT $1', ['[PII_000000000000]'])).rejects.toThrow('not a token of this conversation');
  });

  test('an error quotes no personal value, but still helps where it cannot', async () => {
    const { query, run } = open();
    const token = run.conceal('vxperson one');
    for (const value of ['email', 'upper(substr(nickname, 1, 9))', `lower('${token}')`]) {
      const error = await query(`SELECT count(${own.failing(value)}) FROM users`).catch((caught) => caught);
      expect(error).toMatchObject({ code: 'sql_rejected', message: expect.stringContaining('withheld') });
      expect(error.cause).toBeUndefined();
    }
    await expect(query(`SELECT ${own.failing('join_code')} FROM rooms`)).rejects.toThrow('A4BX');
    await expect(query('SELECT email, count(*) FROM users')).rejects.toThrow(/GROUP BY/);
  });

  test.each([
    [
      `SELECT id FROM users WHERE lower(nickname) = 'bob' AND id > 7 /* bob */`,
      `SELECT id FROM users WHERE lower(nickname) = … AND id > 7`,
    ],
    [
      `SELECT '한' FROM users WHERE email IN ('a', 'b') OR ascii(email) = -5`,
      `SELECT '한' FROM users WHERE email IN (…, …) OR ascii(email) = -…`,
    ],
    [
      `WITH w AS (SELECT 'bob' AS email) SELECT id FROM users JOIN w USING (email)`,
      `WITH w AS (SELECT … AS email) SELECT id FROM users JOIN w USING (email)`,
    ],
    [`SELECT * FROM users WHERE nickname = 'bob'`, `SELECT * FROM users WHERE nickname = …`],
    [`SELECT id FROM users WHERE nickname = 'bob`, 'unreadable SQL'],
  ])('summarizes %s', async (sql, summary) => {
    const { query, evidence } = open();
    expect(JSON.stringify(await query(sql).catch((error) => error.message))).not.toContain('bob');
    expect(evidence().calls).toMatchObject([{ source: 'sql', instance: 'default', summary }]);
  });

  test('the database stops a 60-second query, and others are answered meanwhile', async () => {
    const reader = sqlReader(database.url, { tables: GAME_TABLES, functions: [own.sleep], timeoutSeconds: 5 });
    const { query } = reader();
    const slow = [1, 2].map(() => query(`SELECT ${own.sleep}(60) FROM rooms`).catch((error) => error.code));
    await expect.poll(() => database.admin(own.sleeping)).toHaveLength(2);
    expect((await reader().query('SELECT count(*) AS n FROM rooms')).rows).toEqual([{ n: 2 }]);
    expect(await database.admin(own.sleeping)).toHaveLength(2);

    expect(await Promise.all(slow)).toEqual(['sql_timeout', 'sql_timeout']);
    expect(await database.admin(own.sleeping)).toEqual([]);
  });

  test('even an allowed function cannot write', async () => {
    await database.admin(own.writer);
    const { query } = sqlReader(database.url, { functions: ['wipe'] })();
    await expect(query('SELECT wipe()')).rejects.toThrow(/read.only/i);
  });

  test('dropped connections are replaced', async () => {
    await rowsOf('SELECT 1');
    for (const statement of await own.dropAll((sql) => database.admin(sql))) await database.admin(statement);
    await expect.poll(() => rowsOf('SELECT 1 AS n')).toEqual([{ n: 1 }]);
  });

  test('a server that goes silent fails the query, and is used again once it answers', async () => {
    let isMute = false;
    const url = new URL(database.url);
    const port = Number(url.port);
    const relay = createServer((client) => {
      const server = connect(port, '127.0.0.1').on('data', (bytes) => isMute || client.write(bytes));
      pipeline(client, server, () => server.destroy());
    }).unref();
    onTestFinished(() => void relay.close());
    url.port = String(await getPort());
    await once(relay.listen(Number(url.port), '127.0.0.1'), 'listening');

    const { query } = sqlReader(url.href, { timeoutSeconds: 1 })();
    await query('SELECT 1');
    isMute = true;
    await expect(query('SELECT 1')).rejects.toThrow('cannot be reached (ETIMEDOUT)');
    isMute = false;
    expect((await query('SELECT 1 AS n')).rows).toEqual([{ n: 1 }]);
  });

  test('the description holds the allowed schema alone', async () => {
    const text = await open().session.describe();
    expect(text).toMatch(/users\(id \w+ pk, email varchar pii, nickname varchar pii, created_at \w+\)/);
    expect(text).toMatch(/state enum\('READY','PLAYING','DONE'\), owner_id \w+ →users\.id/);
    expect(text).not.toMatch(/refresh_token|oauth/);
    expect(await sqlReader(database.url, { tables: { rooms: {} } })().session.describe()).not.toContain('users');
  });

  test('a long description is capped, and a program can get the rest', async () => {
    const names = Array.from({ length: 12 }, (_, n) => `wide_${n}`);
    const columns = Array.from({ length: 30 }, (_, n) => `a_long_column_name_${n} int`).join();
    await database.admin(names.map((name) => `CREATE TABLE ${name} (${columns})`).join(';'));
    const { session } = sqlReader(database.url, { tables: Object.fromEntries(names.map((name) => [name, {}])) })();
    const text = await session.describe();
    expect(text.length).toBeLessThan(6_200);
    expect(text).toMatch(/more \(await sql\.schema.*wide_11$/);
    expect(await session.functions['sql.schema']('WIDE_11')).toEqual([
      expect.stringContaining('a_long_column_name_29'),
    ]);
  });

  test('a misspelled policy closes its table alone', async () => {
    const { lines, log } = recordingLog();
    const tables = {
      users: { deny: ['refresh_tokn'] },
      outbox_events: { pii: ['paylod'] },
      romos: {},
      rooms: { pii: ['JOIN_CODE'] },
    };
    const { query, session } = sqlReader(database.url, { tables }, log)();
    await expect(query('SELECT id FROM users')).rejects.toMatchObject({
      code: 'call_forbidden',
      message: expect.stringContaining('refresh_tokn'),
    });
    await expect(query('SELECT id FROM outbox_events')).rejects.toThrow('paylod');
    await expect(query('SELECT id FROM romos')).rejects.toThrow('no such table');
    expect(JSON.stringify(await query('SELECT join_code FROM rooms'))).toContain('[PII_');
    expect(await session.describe()).not.toContain('refresh_tok');
    expect(lines.map(({ table }) => table)).toEqual(['users', 'outbox_events', 'romos']);
  });

  test('start-up warns when the account can read a denied column, and only then', async () => {
    await database.admin(own.account);
    const [broad, narrow] = [recordingLog(), recordingLog()];
    const policy = { tables: { users: GAME_TABLES.users } };
    sqlReader(database.url, policy, broad.log);
    await expect.poll(() => broad.lines).toMatchObject([{ table: 'users', columns: ['refresh_token'] }]);

    const { query } = sqlReader(database.url.replace(/\/\/\w+@/, '//careful@'), policy, narrow.log)();
    expect((await query('SELECT count(email) AS n FROM users')).rows).toEqual([{ n: 3 }]);
    expect(narrow.lines).toEqual([]);
  });

  test('each instance has its own tables, and one that is down stops no other', async () => {
    const down = `${dialect}://app:hunter2@127.0.0.1:${await getPort()}/app`;
    const home = dialect === 'mysql' ? 'app' : 'public';
    const policy = { tables: GAME_TABLES, instances: { archive: { tables: { [`${home}.room`]: {} } } } };
    const { query, session, evidence } = sqlReader({ default: database.url, archive: database.url, down }, policy)();

    expect((await query('SELECT count(*) AS n FROM room', [], { instance: 'archive' })).rows).toEqual([{ n: 5_000 }]);
    await expect(query('SELECT id FROM room')).rejects.toThrow('not listed');
    await expect(query('SELECT id FROM rooms', [], { instance: 'archive' })).rejects.toThrow('not listed');
    await expect(query('SELECT 1', [], { instance: 'down' })).rejects.toThrow('cannot be reached (ECONNREFUSED)');
    await expect(query('SELECT 1', [], { instance: 'other' })).rejects.toThrow('default, archive, down');
    expect(evidence().calls.at(-1)).toMatchObject({ instance: 'down', outcome: 'failed' });
    expect(await session.describe()).toMatch(/rooms\(.*'archive'.*room\(.*'down'.*cannot be reached/s);
  });

  test('without the grant, not even the schema is told', async () => {
    const { query, session } = open({ sources: ['cloudflare'] });
    for (const call of [
      () => query('SELECT nope FROM users'),
      () => session.functions['sql.schema'](),
      () => session.describe(),
    ]) {
      await expect(call()).rejects.toMatchObject({ code: 'not_granted' });
    }
  });

  test('the examples in the knowledge run in the sandbox and find rows', async () => {
    const sandbox = createSandbox({ size: 1, log: silentLog });
    onTestFinished(() => sandbox.close());
    const examples = [...knowledge.sheets.sql.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
    expect(examples).toHaveLength(2);
    for (const code of examples) {
      const { run, session } = open();
      const job = {
        code,
        functions: session.functions,
        constants: {},
        language: run.language,
        seed: 'seed',
        signal: run.signal,
      };
      const ending = await sandbox.run({ ...job, clock: { asOf: run.asOf, timezone: run.timezone } });
      expect(JSON.stringify(ending.value)).toContain('PLAYING');
    }
  });

  test('a whole number that JavaScript has rounded is sent back', async () => {
    for (const params of [[2 ** 53], [[1, -(2 ** 60)]]]) {
      await expect(rowsOf('SELECT id FROM rooms WHERE id IN ($1)', params)).rejects.toThrow('Pass it as a string');
    }
    expect(await rowsOf('SELECT 1 AS n WHERE 9007199254740991 = $1', [2 ** 53 - 1])).toEqual([{ n: 1 }]);
  });

  test.each([
    'nickname IS NULL',
    'NOT (nickname IS NOT NULL)',
    `nickname IS NULL OR nickname = ''`,
    `coalesce(nickname, '') = ''`,
    `coalesce(nickname NOT LIKE 'v%', true)`,
    `email BETWEEN 'vxperson.th' AND 'vxperson.ti'`,
    'CASE WHEN nickname IS NULL THEN 1 ELSE 0 END',
    dialect === 'mysql' ? 'isnull(nickname)' : 'num_nulls(nickname)',
    `CASE WHEN nickname IS NULL THEN 'none' END`,
    '(SELECT nullif(b.nickname, b.email) IS NULL FROM users b WHERE b.id = users.id)',
  ])('the truth of %s is no token', async (condition) => {
    const rows = await rowsOf(`SELECT id, v FROM (SELECT id, ${condition} AS v FROM users) t`);
    expect(rows.filter(({ v }) => v).map(({ id }) => id)).toEqual([3]);
  });
});
