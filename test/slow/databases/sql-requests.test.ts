import { afterAll, beforeAll, expect, test } from 'vitest';
import { GAME_TABLES, ODD_NICKNAME, PLANTED, startGame } from '#test/databases/game';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

let database, model, system;
beforeAll(async () => {
  [database, model] = await Promise.all([startGame('postgresql'), startScriptedModel()]);
  system = await startSystem({
    env: { ...model.env, SQL_URL: database.url, OPSGATE_LOG_LEVEL: 'debug' },
    policy: { sql: { tables: GAME_TABLES } },
  });
});
afterAll(async () => {
  await system.stop();
  await Promise.all([database.stop(), model.close()]);
});

test('personal data reaches no model, log or audit row, and a token that the model passes back finds its row', async () => {
  let token;
  model.script([
    js(
      `return observe(await sql.query("SELECT nickname, upper(email), substr(email, 1, 9), '<' || nickname FROM users WHERE id = 2"))`,
    ),
    js(`return sql.query('SELECT upper(nickname)::int FROM users')`),
    ({ messages }) => {
      [, token] = /nickname\W+(\[PII_\w+\])/.exec(messages.map(({ content }) => content).join());
      return js(`return observe(await sql.query("SELECT lower('${token}')::int"))`);
    },
    () =>
      js(`const { rows } = await sql.query('SELECT r.join_code, u.nickname FROM rooms r JOIN users u ON u.id = r.owner_id WHERE u.nickname = $1', ['${token}']);
          return { headline: 'Found.', rows };`),
  ]);
  const result = await system.ask('which rooms does user 2 own in the database?');
  expect(result).toMatchObject({ status: 'answered', data: { rows: [{ join_code: 'K7QP', nickname: ODD_NICKNAME }] } });
  expect(result.evidence.calls.map(({ outcome }) => outcome)).toEqual(['ok', 'failed', 'failed', 'ok']);

  await expect
    .poll(() => system.events(result.id).map(({ kind }) => kind))
    .toEqual(expect.arrayContaining(['call', 'outcome']));
  expect(JSON.stringify(system.events())).toContain('upper(email)');
  expect(JSON.stringify([model.requests, system.events(), system.logs()])).not.toMatch(PLANTED);
  expect(JSON.stringify(model.requests)).not.toContain('refresh_token');
});

test('SQL is granted by name', async () => {
  const result = await system.run(`return sql.query('SELECT id FROM rooms')`, {}, await system.createKey('plain'));
  expect(result).toMatchObject({ status: 'refused', text: expect.stringContaining('not granted sql') });
});

test('with the database down, the system starts and answers from its other sources', async () => {
  await system.restart(() => database.stop());
  expect((await system.ask('list zones')).status).toBe('answered');
  expect(await system.run(`return sql.query('SELECT id FROM rooms')`)).toMatchObject({
    status: 'failed',
    text: expect.stringContaining('cannot be reached'),
  });
});
