import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { SERVERS } from '#test/databases/servers';
import { dialectOf, PLANTED, sqlReader } from '#test/databases/game';
import { SHOP_TABLES, startShop } from '#test/databases/shop';

const TOKEN = expect.stringMatching(/^\[PII_[\da-f]{12}\]$/);

/** Lines for every server, and those that begin with a server's initial: p, m (both) or y (MySQL alone). */
function casesFor(server, text) {
  const initials = { postgresql: 'p', mysql: 'my', mariadb: 'm' }[server];
  const lines = text.trim().split(/\n\s*/);
  return lines.flatMap((line) => (/^[pmy]: /.test(line) ? (initials.includes(line[0]) ? line.slice(3) : []) : line));
}

describe.each(SERVERS)('%s', (server) => {
  const isPostgres = dialectOf(server) === 'postgresql';
  const cases = (text) => casesFor(server, text);
  let database, open;
  beforeAll(async () => {
    database = await startShop(server);
    open = sqlReader(database.url, { tables: SHOP_TABLES });
  });
  afterAll(() => database.stop());

  const listing = (tables, policy = {}, url = database.url) =>
    sqlReader(url, { tables: { ...SHOP_TABLES, ...tables }, checkAtStart: false, ...policy })();
  const valueOf = async (expression) => (await open().query(`SELECT ${expression}`)).rows[0].v;

  describe('a view', () => {
    let count = 0;
    async function viewOf(definition) {
      const name = `view_${count++}`;
      await database.admin(`CREATE VIEW ${name} AS ${definition}`);
      return name;
    }
    const ofEveryKind = `
      SELECT id, # AS v FROM accounts
      SELECT id, upper(concat(#, '!')) AS v FROM accounts WHERE password_hash IS NOT NULL
      SELECT a.id, CAST(a.# AS char(50)) AS v FROM orders o LEFT JOIN accounts a ON a.id = o.account_id
      SELECT min(id) AS id, max(#) AS v FROM accounts GROUP BY full_name HAVING count(*) > 0
      SELECT account_id AS id, (SELECT # FROM accounts WHERE id = account_id) AS v FROM orders
      SELECT id, status AS v FROM orders WHERE id = 0 UNION ALL SELECT id, # FROM accounts
      WITH c (id, x) AS (SELECT id, # FROM accounts) SELECT id, x AS v FROM c
      SELECT id, first_value(x) OVER (ORDER BY id) AS v FROM (SELECT id, # AS x FROM accounts) t
      m: SELECT min(id) AS id, group_concat(# SEPARATOR ', ') AS v FROM accounts
      m: SELECT id, if(now() > '2026-01-01' - INTERVAL 1 DAY, CONVERT(# USING utf8mb4), '한') AS v FROM accounts
      p: SELECT id, u AS v FROM accounts, unnest(ARRAY[#]) u WHERE current_user <> '' AND 'accounts'::regclass IS NOT NULL`;

    test.each(cases(ofEveryKind))('has the rules of its columns: %s', async (definition) => {
      const [personal, denied] = [
        await viewOf(definition.replace('#', 'email')),
        await viewOf(definition.replace('#', 'password_hash')),
      ];
      const { query, session } = listing({ [personal]: {}, [denied]: {} });
      expect((await query(`SELECT id, v FROM ${personal}`)).rows).toEqual([{ id: 1, v: TOKEN }]);
      expect((await query(`SELECT id FROM ${denied}`)).rows).toEqual([{ id: 1 }]);
      await expect(query(`SELECT id FROM ${denied} WHERE v LIKE 'q%'`)).rejects.toThrow('may not be read');
      expect(await session.functions['sql.schema'](denied)).toEqual([expect.stringMatching(/\(id \w+( pk)?\)$/)]);
    });

    test('keeps rules, paths and names through views that are not listed, and adds its own', async () => {
      const inner = await viewOf('SELECT id, email AS a, profile AS b, full_name AS c FROM accounts');
      const middle = await viewOf(`SELECT id, a AS c, b AS a, c AS b FROM ${inner}`);
      const outer = await viewOf(`SELECT id, a, b, c FROM ${middle}`);
      const { query, people } = listing({ [outer]: { pii: ['id'] } });
      const { rows } = await query(`SELECT id, a, b, c FROM ${outer}`);
      expect(rows).toMatchObject([{ id: TOKEN, b: 'Ada Wyname', c: TOKEN }]);
      expect(JSON.stringify(rows)).toContain('gold');
      expect(JSON.stringify(people.hide(rows))).not.toMatch(/qzsecret|vxperson|Wyname/);
    });

    test('that calls a stored function is closed, until the policy vouches for either', async () => {
      await database.admin(
        isPostgres
          ? `CREATE FUNCTION peek() RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT email FROM accounts'`
          : 'CREATE FUNCTION peek() RETURNS text READS SQL DATA RETURN (SELECT email FROM accounts)',
      );
      const inner = await viewOf('SELECT id, peek() AS v FROM orders');
      const name = await viewOf(`SELECT id, v FROM ${inner}`);
      const rowsWith = async (...policy) => (await listing(...policy).query(`SELECT v FROM ${name}`)).rows;
      await expect(rowsWith({ [name]: {} })).rejects.toThrow(/is closed.*calls peek/);
      expect(await rowsWith({ [name]: { pii: ['v'], inherit: false } })).toEqual([{ v: TOKEN }]);
      expect(await rowsWith({ [name]: {} }, { functions: ['peek'] })).toHaveLength(1);
      expect(await rowsWith({ [name]: {}, accounts: {} })).toHaveLength(1);
    });

    test('that cannot be traced is closed only if a rule lies beneath it', async () => {
      const odd = isPostgres ? 'to_jsonb(t)' : `concat(${'t.id + 1, '.repeat(1_001)}1)`;
      const [ruled, free] = [
        await viewOf(`SELECT ${odd} AS v FROM accounts t`),
        await viewOf(`SELECT ${odd} AS v FROM orders t`),
      ];
      const { query } = listing({ [ruled]: {}, [free]: {} });
      await expect(query(`SELECT v FROM ${ruled}`)).rejects.toThrow(/is closed.*cannot be traced/);
      expect((await query(`SELECT v FROM ${free}`)).rows).toHaveLength(1);
    });

    test('is closed with a table whose rules are misspelled', async () => {
      const name = await viewOf('SELECT email FROM accounts');
      const { query } = listing({ [name]: {}, accounts: { pii: ['emial'] } });
      await expect(query(`SELECT email FROM ${name}`)).rejects.toThrow('emial');
    });

    test('is traced for an account that may read nothing else, or else closed', async () => {
      const name = await viewOf('SELECT email AS v FROM accounts');
      await database.admin(`CREATE USER narrow; GRANT SELECT ON ${name} TO narrow`);
      const read = () =>
        listing({ [name]: {} }, {}, database.url.replace(/\/\/\w+@/, '//narrow@')).query(`SELECT v FROM ${name}`);
      const steps = [
        ['needs SHOW VIEW', `GRANT SHOW VIEW ON ${name} TO narrow`],
        ['not shown the columns of app.accounts', 'GRANT REFERENCES ON accounts TO narrow'],
      ];
      for (const [reason, remedy] of isPostgres ? [] : steps) {
        await expect(read()).rejects.toThrow(reason);
        await database.admin(remedy);
      }
      expect((await read()).rows).toEqual([{ v: TOKEN }]);
    });

    test.runIf(isPostgres)(
      'that is materialized, in another schema, or runs a query given as text is no way round',
      async () => {
        await database.admin(
          `CREATE SCHEMA reports; CREATE MATERIALIZED VIEW reports.kept (v) AS SELECT email FROM accounts`,
        );
        const xml = await viewOf(`SELECT query_to_xml('TABLE accounts', true, true, '')::text AS v`);
        const { query } = listing({ 'reports.kept': {}, [xml]: {} });
        expect((await query('SELECT v FROM reports.kept')).rows).toEqual([{ v: TOKEN }]);
        await expect(query(`SELECT v FROM ${xml}`)).rejects.toThrow('calls query_to_xml');
      },
    );
  });

  test.runIf(isPostgres)('partitions, parents and children share their rules', async () => {
    await database.admin(`
      CREATE TABLE visits (n int, who text) PARTITION BY LIST (n);
      CREATE TABLE visits_1 PARTITION OF visits FOR VALUES IN (1) PARTITION BY LIST (n);
      CREATE TABLE visits_1a PARTITION OF visits_1 DEFAULT;
      CREATE TABLE notes (who text); CREATE TABLE private_notes (n int) INHERITS (notes);
      CREATE VIEW first_visits AS SELECT who FROM visits_1;
      INSERT INTO visits VALUES (1, 'vxperson'); INSERT INTO private_notes VALUES ('qzsecret', 1)`);
    const ruled = { visits: { pii: ['who'] }, private_notes: { deny: ['who', 'n'] } };
    const { query } = listing({ ...ruled, visits_1a: {}, first_visits: {}, notes: {} });
    const { rows } = await query('SELECT a.who, b.who FROM visits_1a a, first_visits b');
    expect(rows).toEqual([{ who: TOKEN, who_2: TOKEN }]);
    await expect(query('SELECT who FROM notes')).rejects.toThrow('may not be read');
  });

  test('a generated column has the rules of what it is made from', async () => {
    const { rows } = await open().query('SELECT shouted, nick, tier FROM accounts');
    expect(rows).toEqual([{ shouted: TOKEN, nick: TOKEN, tier: 'gold' }]);
  });

  describe('a JSON path', () => {
    const ways = `
      p: profile->>'#' AS v FROM accounts
      p: profile#>>'{#}' AS v FROM accounts
      p: profile #>> ARRAY['#'] AS v FROM accounts
      p: (profile::text::json -> '#') #>> '{}' AS v FROM accounts
      p: profile['#'] AS v FROM accounts
      p: jsonb_extract_path_text(profile, '#') AS v FROM accounts
      p: jsonb_path_query_first(profile, '$.#') AS v FROM accounts
      p: lower(p->>'#') AS v FROM (SELECT profile AS p FROM accounts) t
      y: a.profile->>'$.#' AS v FROM accounts a WHERE profile->>'$.plan' = 'gold'
      m: json_value(profile, '$."#"') AS v FROM accounts
      m: lower(json_unquote(json_extract(CAST(p AS char), '$.#'))) AS v FROM (SELECT profile AS p FROM accounts) t
      m: v FROM accounts, JSON_TABLE(profile, '$' COLUMNS (v text PATH '$.#')) j`;

    test.each(cases(ways))('has its own rule in %s', async (way) => {
      const at = (key) => valueOf(way.replace(/#(?!>)/, key));
      expect(await at('plan')).toBe('gold');
      expect(await at('nick')).toEqual(TOKEN);
      await expect(at('pin')).rejects.toThrow('may not be read');
    });

    test.each(
      cases(`
      profile AS v FROM accounts
      v FROM (SELECT profile AS v FROM accounts WHERE profile IS NOT NULL) t
      p: profile::text AS v FROM accounts
      p: jsonb_pretty(profile) AS v FROM accounts WHERE profile ? 'plan' AND jsonb_typeof(profile) = 'object'
      m: CAST(profile AS char) AS v FROM accounts WHERE json_length(profile) > 1`),
    )('leaves the other keys of %s', async (way) => {
      const value = await valueOf(way);
      const document = typeof value === 'string' ? JSON.parse(value) : value;
      expect(document).toEqual({ plan: 'gold', nick: TOKEN, cards: [{ brand: 'visa' }] });
    });

    test.each(
      cases(`
      p: profile->'cards'->0 AS v FROM accounts
      p: profile#>'{cards,-1}' AS v FROM accounts
      p: card AS v FROM accounts, jsonb_array_elements(profile->'cards') card WHERE card->>'brand' = 'visa'
      m: json_extract(profile, '$.cards[0]') AS v FROM accounts`),
    )('is followed into the array in %s', async (way) => {
      expect(await valueOf(way)).toEqual({ brand: 'visa' });
    });

    test.each(
      cases(`
      concat(profile, '') AS v FROM accounts
      id AS v FROM accounts WHERE concat(profile) LIKE '%qz%'
      profile AS v FROM accounts ORDER BY 1
      profile AS v FROM accounts UNION SELECT details FROM orders
      p: profile::varchar(60) AS v FROM accounts
      p: value AS v FROM accounts, jsonb_each_text(profile)
      p: profile->>('p' || 'in') AS v FROM accounts
      p: profile->>'pinx'::varchar(3) AS v FROM accounts
      p: profile->>U&'!0070in' UESCAPE '!' AS v FROM accounts
      p: profile#>>'{"p\\in"}' AS v FROM accounts
      p: jsonb_path_query(profile, '$.**.cvc') AS v FROM accounts
      p: jsonb_extract_path_text(profile, VARIADIC '{pin}') AS v FROM accounts
      p: profile#>>'{cards, 0, cvc}' AS v FROM accounts
      p: count(*) AS v FROM accounts WHERE profile @> '{"pin": "1"}'
      p: card->>'cvc' AS v FROM accounts, jsonb_array_elements(profile->'cards') card
      m: CAST(profile AS char(60)) AS v FROM accounts
      m: json_extract(profile, '$.*') AS v FROM accounts
      m: json_extract(profile, '$**.cvc') AS v FROM accounts
      m: json_extract(profile, '$.p' 'in') AS v FROM accounts
      m: json_extract(profile, '$.plan', '$.pin') AS v FROM accounts
      m: json_extract(profile, '$.cards[*].cvc') AS v FROM accounts
      m: json_search(profile, 'one', 'qz%') AS v FROM accounts`),
    )('that is denied could be read by %s', async (way) => {
      await expect(valueOf(way)).rejects.toMatchObject({
        code: 'call_malformed',
        message: expect.stringContaining('may not be read'),
      });
    });

    test('that is personal makes a token of what cannot be traced, and its token finds the row', async () => {
      const { query } = listing({ accounts: { pii: ['profile.nick'] } });
      expect((await query('SELECT concat(profile) AS v FROM accounts')).rows).toEqual([{ v: TOKEN }]);
      const [{ profile }] = (await query('SELECT profile FROM accounts')).rows;
      const [nick, key] = isPostgres ? ['profile->>$1', 'nick'] : ['json_unquote(json_extract(profile, $1))', '$.nick'];
      expect((await query(`SELECT id FROM accounts WHERE ${nick} = $2`, [key, profile.nick])).rows).toEqual([
        { id: 1 },
      ]);
    });

    test('with * covers the items of an array, however they are reached', async () => {
      const { query } = listing({
        accounts: { deny: ['profile.cards.*.cvc'] },
        orders: { deny: ['details.shipping.*'] },
      });
      const [part, keys] = isPostgres
        ? [`jsonb_path_query(profile, '$.cards.cvc')`, `jsonb_object_keys(details->'shipping')`]
        : [`json_extract(profile, '$.cards[0].cvc')`, `json_keys(details, '$.shipping')`];
      for (const value of [part, keys]) {
        await expect(query(`SELECT ${value} FROM accounts, orders`)).rejects.toThrow('may not be read');
      }
    });

    test('that is denied is not inside the token of its column', async () => {
      const { query, run } = listing({ accounts: { deny: ['profile.pin'], pii: ['profile'] } });
      const [{ profile }] = (await query('SELECT profile FROM accounts')).rows;
      expect(Object.keys(JSON.parse(await run.reveal(profile))).sort()).toEqual(['cards', 'nick', 'plan']);
    });
  });

  describe("a person's name or address", () => {
    test.each(
      cases(`
      full_name AS v FROM accounts
      reverse(reverse(upper(n))) AS v FROM (SELECT full_name AS n FROM accounts) t
      details AS v FROM orders
      concat(repeat('x, ', 200), full_name) AS v FROM accounts
      p: json_agg(json_build_object('who', full_name))::text AS v FROM accounts
      p: jsonb_object_agg(full_name, id) AS v FROM accounts
      m: json_object('who', full_name) AS v FROM accounts
      left(concat(details), 200) AS v FROM orders
      p: details->'shipping'->>'street' AS v FROM orders
      p: coalesce(details, '{}')->>'cardholder' AS v FROM orders
      p: string_agg(x, ' ') AS v FROM orders, jsonb_each_text(details->'shipping') e (k, x)
      p: r.cardholder AS v FROM orders, jsonb_to_record(details) r (cardholder text)
      m: json_value(details, '$.shipping.street') AS v FROM orders
      m: json_extract(details, '$**.street') AS v FROM orders
      m: v FROM orders, JSON_TABLE(details, '$.shipping' COLUMNS (v text PATH '$.street')) j`),
    )('reaches the program, and no further: %s', async (way) => {
      const { query, people } = open();
      const { rows } = await query(`SELECT ${way}`);
      expect(JSON.stringify(rows)).toMatch(/Wyname/i);
      expect(JSON.stringify(people.hide(rows))).not.toMatch(/Wyname/i);
    });

    test('hides nothing beside it', async () => {
      const { query, people } = open();
      const { rows } = await query(
        `SELECT max(status) OVER (PARTITION BY full_name) AS status, details, CASE WHEN full_name LIKE 'A%' THEN 'early' END AS half FROM orders, accounts`,
      );
      expect(people.hide(rows)).toMatchObject([
        { status: 'shipped', details: { state: 'paid', shipping: { country: 'KR' } }, half: 'early' },
      ]);
    });

    test('is hidden when it is searched for, or quoted by an error', async () => {
      const { query, people, evidence } = open();
      await query(`SELECT id FROM accounts WHERE lower(full_name) LIKE '%cy wyname%'`);
      const failing = isPostgres ? 'full_name::int' : 'uuid_to_bin(full_name)';
      const { message } = await query(`SELECT ${failing} FROM accounts`).catch((error) => error);
      expect(message).toContain('Ada Wyname');
      expect(JSON.stringify(people.hide([message, evidence()]))).not.toMatch(/Wyname/i);
    });
  });

  test("another session's statement keeps its shape and loses its literals, however it is cut", async () => {
    const [table, column] = isPostgres
      ? ['pg_catalog.pg_stat_activity', 'query']
      : ['information_schema.PROCESSLIST', 'info'];
    const other = await database.connect();
    const lock = isPostgres ? 'pg_advisory_lock(1)' : `get_lock('a', 60)`;
    const quoted = isPostgres ? `$x$vxperson's$x$, E'\\'vxperson'` : `"vxperson's", '\\'vxperson'`;
    await other.run(`SELECT ${lock}`);
    const waiting = database.admin(
      `SELECT 'O''vxperson of some length', 8675309, 42, ${quoted}, ${lock} /* it's vxperson */ AS marker`,
    );
    onTestFinished(() => other.close().then(() => waiting));

    await database.admin(`CREATE VIEW running AS SELECT ${column} AS statement FROM ${table}`);
    const { query } = listing({ [table]: {}, running: {} });
    const cuts = `statement AS whole, left(statement, 24) AS head, substr(statement, 10) AS tail`;
    const read = async (from) =>
      (await query(`SELECT ${cuts} FROM ${from} WHERE statement LIKE 'SELECT _O%marker'`)).rows;
    await expect.poll(() => read('running')).toHaveLength(1);
    for (const from of ['running', `(SELECT ${column} AS statement FROM ${table}) t`]) {
      const [row] = await read(from);
      expect(row.whole).toMatch(/^SELECT '\[PII_\w+\]', \[PII_\w+\], 42, .* AS marker$/);
      expect(row).toMatchObject({ head: expect.stringMatching(/^SELECT '\[PII_\w+\]$/), tail: TOKEN });
      expect(JSON.stringify(row)).not.toMatch(PLANTED);
    }
  });
});
