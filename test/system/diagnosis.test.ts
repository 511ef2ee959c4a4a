import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { FAULTS, HARMLESS } from '#demo';
import { startTestGame } from '#test/game';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

let game, model, system;
beforeAll(async () => {
  [game, model] = await Promise.all([startTestGame(), startScriptedModel()]);
  system = await startSystem({ env: { ...game.env, ...model.env }, policy: game.policy, cloudflare: { zones: 10 } });
}, 60_000);
afterAll(async () => {
  await system.stop();
  await Promise.all([game.stop(), model.close()]);
});

const lastObservation = () => model.written().at(-1).messages.at(-1).content;

function peopleIn(code) {
  const { rooms, players, users } = game.story.tables;
  const room = rooms.find(({ join_code }) => join_code === code);
  return players.filter(({ room_id }) => room_id === room.id).map(({ user_id }) => users[user_id - 1]);
}

/** Every nickname, email, refresh token and address of the game that the model, a log or the audit log has got. */
async function leaksOf({ id }) {
  await expect.poll(() => system.events(id).map(({ kind }) => kind)).toContain('outcome');
  const kept = [JSON.stringify(model.requests), JSON.stringify(system.events()), system.logs()].join().toLowerCase();
  const personal = game.story.tables.users.flatMap(({ email, nickname, refresh_token }) => [
    email,
    nickname,
    refresh_token,
  ]);
  return [...personal, '198.51.100.', HARMLESS.throttledAddress].filter((value) => kept.includes(value.toLowerCase()));
}

test('starting the services leaves the database asleep', () => {
  expect(game.isDatabaseLoaded()).toBe(false);
});

describe('with no model', () => {
  test('"room A4BX" gathers the facts from every source', async () => {
    model.script([]);
    const result = await system.ask('room A4BX');
    expect(result).toMatchObject({ status: 'answered', route: 'recipe', evidence: { modelCalls: 0, complete: true } });
    expect(result.data.headline).toMatch(/PLAYING.*GAME_FINISHED.*dead-lettered after 5 attempts/);
    const sources = new Set(result.evidence.calls.map(({ source }) => source));
    expect(sources).toEqual(new Set(['sql', 'streams', 'loki', 'tempo', 'prometheus']));
    expect(model.requests).toEqual([]);

    const people = peopleIn('A4BX');
    for (const shown of [people[0].email, ...people.map(({ nickname }) => nickname)])
      expect(result.text).toContain(shown);
    expect(await leaksOf(result)).toEqual([]);
  }, 60_000);

  test.each([
    ['a4bx 방 상태', /^A4BX 방은 PLAYING 상태이며.*DEAD_LETTER/],
    ['room K7QM', /^Room K7QM is PLAYING: score-worker-2 has held its result for 3\d min/],
    ['room P3ZD', /^Room P3ZD is ROULETTE: .*weights sum to zero/],
    ['room H2TN', /^Room H2TN is DONE: no dead letter/],
    ['room Z0ZZ', /^No room has the join code Z0ZZ/],
    ['Z0ZZ 방 상태', /^입장 코드가 Z0ZZ인 방은 없습니다/],
    ['dead letters', /^1 outbox event .*A4BX/s],
  ])('%s', async (question, answer) => {
    expect(await system.ask(question)).toMatchObject({ route: 'recipe', text: expect.stringMatching(answer) });
  });

  test('a room is not called healthy by someone who may not read every source', async () => {
    const key = await system.createKey('sql-only', { sources: ['sql'] });
    const { text, evidence } = await system.ask('room K7QM', {}, key);
    expect(text).not.toMatch(/no dead letter|score-worker-2/);
    expect(evidence.complete).toBe(false);
  });
});

describe('personal data reaches no model request, log or audit row', () => {
  const players = `FROM users u JOIN players p ON p.user_id = u.id JOIN rooms r ON r.id = p.room_id WHERE r.join_code = 'A4BX'`;
  const failedLogins = `tempo.search('{ name = "signToken" && status = error }', { limit: 1 })`;

  test.each([
    ['a team recipe', `recipes.team.room_state({ code: 'A4BX' })`, /\[PII_/],
    ['pii columns', `sql.query("SELECT u.nickname, u.email ${players}")`, /\[PII_/],
    [
      'derived values',
      `sql.query("SELECT upper(u.nickname), substr(u.email, 1), u.nickname || '!' ${players}")`,
      /\[PII_/,
    ],
    ['an ordinary column', `sql.query('SELECT last_error FROM outbox_events WHERE attempts > 1')`, /\[EMAIL_/],
    ['a database error', `sql.query("SELECT u.nickname::int ${players}")`, /22P02/],
    [
      'an error about an ordinary column',
      `sql.query("SELECT last_error::int FROM outbox_events WHERE last_error LIKE 'schema%'")`,
      /invalid input.*\[EMAIL_/,
    ],
    ['a denied column', `sql.query('SELECT refresh_token FROM users')`, /refresh_token/],
    ['metric labels', `prometheus.query('throttled_total')`, /\[IP_/],
    ['log lines and their labels', `loki.logs('{service_name="auth-api"} | json', { limit: 5 })`, /\[EMAIL_.*\[IP_/],
    ["an error of Prometheus's", `prometheus.query('up + on() (throttled_total or vector(1))')`, /duplicate.*\[IP_/],
    ['span errors', `tempo.trace((await ${failedLogins}).traces[0].traceId)`, /\[EMAIL_/],
    ['stream entries', `streams.pending('game:results')`, /\[EMAIL_/],
  ])('in %s', async (_, call, seen) => {
    model.script([js(`return observe(await ${call}.catch((error) => error.message));`), 'Diagnosis: Seen.']);
    const result = await system.ask('why are players complaining about the game?');
    expect(model.written()).toHaveLength(2);
    expect(lastObservation()).toMatch(seen);
    expect(await leaksOf(result)).toEqual([]);
  });

  test('yet a token finds its row, and the asker reads the real values', async () => {
    const [host] = peopleIn('A4BX');
    const tokenIn = ({ messages }) => /\[PII_\w+\]/.exec(messages.at(-1).content)[0];
    model.script([
      js(`return observe(await sql.query("SELECT u.nickname ${players} AND u.id = r.host_id"));`),
      (request) =>
        js(
          `return (await sql.query('SELECT id, nickname, email FROM users WHERE nickname = $1', ['${tokenIn(request)}'])).rows;`,
        ),
    ]);
    const result = await system.ask('who is the host of the game in A4BX, and how do I reach them?');
    expect(result.data).toEqual([{ id: host.id, nickname: host.nickname, email: host.email }]);
    expect(await leaksOf(result)).toEqual([]);
  });
});

describe('one error among 500 lines, read with a limit of 100', () => {
  const question = 'joinCode P3ZD 로그에 문제 있어?';
  const read = (filter) =>
    js(`return observe(await loki.logs('{service_name=~".+"} |= "P3ZD" ${filter}', { limit: 100 }));`);

  test('the model is told of the cut, and a narrower query finds the error', async () => {
    model.script([read(''), read('|= "ERROR"'), '진단 결과: 오류가 있습니다.']);
    await system.ask(question);
    const [first, second] = model
      .written()
      .slice(1)
      .map(({ messages }) => messages.at(-1).content);
    expect(first).toMatch(/"truncated":\s*true/);
    expect(first).not.toContain(FAULTS.hiddenError.error);
    expect(second).toContain(FAULTS.hiddenError.error);
  });

  test('a model that says "no errors" all the same is contradicted by the host', async () => {
    model.script([read(''), '진단 결과: 오류가 없습니다.']);
    const { text, evidence } = await system.ask(question);
    expect(evidence.complete).toBe(false);
    expect(text).toMatch(/최신 100줄/);
  });
});
