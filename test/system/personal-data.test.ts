import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startEmbeddedPostgres } from '#test/databases/embedded-postgres';
import { shownText, startFakeSlack } from '#test/slack/server';
import { post } from '#test/mcp/agent';
import { js, startScriptedModel } from '#test/scripted-model';
import { startRedis } from '#test/servers';
import { startSystem } from '#test/system';

const PLANTED = /quillon|vexley|홍큐동/i;
const TABLES = `
  CREATE TABLE orders (id int, full_name text, details jsonb);
  INSERT INTO orders VALUES
    (1, 'Ada Quillon', '{"shipping": {"street": "12 Vexley Row", "carrier": "Swift Post"}}'),
    (2, '홍큐동', '{}');
  CREATE TABLE stores (street text);
  INSERT INTO stores VALUES ('1 Market Square')`;
const ORDERS = `(await sql.query('SELECT id, full_name AS buyer, details FROM orders ORDER BY id')).rows`;

let database, streams, slack, model, system;
beforeAll(async () => {
  [database, streams, slack, model] = await Promise.all([
    startEmbeddedPostgres(TABLES),
    startRedis(),
    startFakeSlack(),
    startScriptedModel(),
  ]);
  const redis = new Redis(streams.url);
  await redis.xadd('payments', '*', 'cardholder', 'Bo Quillon', 'state', 'declined').finally(() => redis.disconnect());
  system = await startSystem({
    env: { ...model.env, ...slack.env('socket'), SQL_URL: database.url, STREAMS_REDIS_URL: streams.url },
    policy: {
      slack: { channels: ['C0OPS'], users: ['U0BOB'] },
      grants: { sql: ['C0OPS', 'U0BOB'] },
      sql: { tables: { orders: {}, stores: {} } },
      streams: { keys: ['payments'] },
      personalData: { open: ['stores.street'] },
    },
  });
});
afterAll(async () => {
  await system?.stop();
  await Promise.all([database.stop(), streams.stop(), slack.stop(), model.close()]);
});

async function recorded({ id }) {
  await expect.poll(() => system.events(id).map(({ kind }) => kind)).toContain('outcome');
  return JSON.stringify(system.events(id));
}

async function askInSlack(where, expected) {
  model.script([
    js(
      `const [{ buyer, details }] = ${ORDERS}; return 'Order 1: ' + buyer.toUpperCase() + ', ' + details.shipping.street + ', by ' + details.shipping.carrier;`,
    ),
  ]);
  const question = await slack.say('@opsgate who placed order 1 in the database?', { user: 'U0BOB', ...where });
  const shown = () =>
    slack.workspace.messages
      .filter(({ channel }) => channel === question.channel)
      .map(shownText)
      .join('\n');
  await expect.poll(shown).toContain(expected);
  return shown();
}

test('a model and the audit log get tokens, a token finds its row, and the asker gets the names', async () => {
  model.script([
    js(`return observe([${ORDERS}, await streams.entries('payments'), await sql.query('SELECT street FROM stores')])`),
    js(`throw new Error('no such buyer as ' + ${ORDERS}[1].buyer)`),
    ({ messages }) => {
      const [token] = /\[NAME_\w+\]/.exec(messages.map(({ content }) => content).join());
      return js(`const { id, buyer } = ${ORDERS}.find(({ buyer }) => buyer === '${token}');
        await sql.query("SELECT id FROM orders WHERE details::text = '" + buyer + "'");
        return { headline: buyer + ' placed order ' + id + '.' };`);
    },
  ]);
  const result = await system.ask('why was the payment of order 1 declined, by the database and the redis stream?');
  expect(result).toMatchObject({ status: 'answered', data: { headline: 'Ada Quillon placed order 1.' } });

  const sent = JSON.stringify(model.requests);
  for (const harmless of ['Swift Post', 'declined', '1 Market Square', '[ADDRESS_']) expect(sent).toContain(harmless);
  expect(sent + (await recorded(result)) + system.logs()).not.toMatch(PLANTED);
});

test('a channel gets tokens and a word on them, and a direct message the values', async () => {
  const inChannel = await askInSlack({}, 'Swift Post');
  expect(inChannel).toMatch(/Order 1: \[NAME_\w+\], \[ADDRESS_\w+\][^]*Ask in a direct message/);
  expect(inChannel).not.toMatch(PLANTED);
  await askInSlack({ channel: 'D0BOB' }, 'Order 1: ADA QUILLON, 12 Vexley Row');
});

test.each([
  ['C0OPS', /^1,"\[NAME_\w+\]"/m],
  ['D0BOB', /^1,"Ada Quillon"/m],
])('a CSV export in %s shows people as the answer did', async (channel, row) => {
  model.script([js(`return ${ORDERS}`)]);
  const question = await slack.say('@opsgate who placed orders in the database?', { user: 'U0BOB', channel });
  await expect.poll(() => slack.texts(question)).toEqual([expect.stringContaining('Swift Post')]);
  await slack.say('@opsgate csv please', { user: 'U0BOB', channel, in: question });
  await expect.poll(() => slack.files(question)).toHaveLength(1);
  const [{ content }] = slack.files(question);
  expect(content).toMatch(row);
  expect(PLANTED.test(content)).toBe(channel === 'D0BOB');
  expect(await recorded(slack.replies(question)[1].metadata.event_payload)).not.toMatch(PLANTED);
});

test('an agent gets tokens, unless its key is untokenized', async () => {
  const buyerFor = async (name, more) => {
    const key = await system.createKey(name, { sources: ['sql'], ...more });
    return (await post(system.url, key, 'execute', { code: `return ${ORDERS}[1].buyer` })).view.data;
  };
  expect(await buyerFor('agent')).toMatch(/^\[NAME_\w+\]$/);
  expect(await buyerFor('trusted', { untokenized: true })).toBe('홍큐동');
});

test('a name stays off a card, and out of the log when a program goes on after its change', async () => {
  const purging = (path) => `const [{ buyer }] = ${ORDERS}; const { id } = await cloudflare.zone('example.com');
    await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/purge_cache', body: { files: ['https://example.com/' + ${path}] } });
    return 'Purged for ' + buyer;`;
  expect(await system.run(purging('encodeURIComponent(buyer)'))).toMatchObject({
    status: 'refused',
    text: expect.stringContaining("a person's name"),
  });

  const { body } = await system.decide(await system.run(purging('1')));
  expect(body).toMatchObject({ status: 'applied', data: expect.stringMatching(/^Purged for \[NAME_/) });
  expect(await recorded(body)).not.toMatch(PLANTED);
});
