import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shownText, startFakeSlack } from '#test/slack/server';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

const QUESTION = 'why does example.com have so many DNS records?';
const COUNT = js(`return recipes.dns.count({ zone: 'example.com' })`);

let slack, model, system;
beforeAll(async () => {
  [slack, model] = await Promise.all([startFakeSlack(), startScriptedModel()]);
  system = await startSystem({
    env: { ...slack.env('socket'), ...model.env },
    policy: {
      slack: { channels: ['C0OPS'], approvers: ['U0ALICE'] },
      cloudflare: { requestsPer5Minutes: 300 },
    },
    cloudflare: { zones: 12 },
    // The last test leaves requests open. A process ends them when it stops, where this one would wait for them.
    separate: ['ingest'],
  });
});
afterAll(async () => {
  await system?.stop();
  await Promise.all([slack.stop(), model.close()]);
});

async function replyInSlack(words, user, expected) {
  const question = await slack.say(`@opsgate ${words}`, { user });
  await expect.poll(() => slack.replies(question).map(shownText).join('\n')).toMatch(expected);
}

describe('the token budget', () => {
  let first, second, other;
  beforeAll(async () => {
    first = await system.createKey('laptop', { owner: 'dana' });
    second = await system.createKey('ci', { owner: 'dana' });
    other = await system.createKey('erin');
  });
  function askModel(key, question = QUESTION, tokens = 1_000) {
    model.script([{ text: COUNT, usage: { total_tokens: tokens } }]);
    return system.ask(question, {}, key);
  }

  test("one person's keys stop together at their share, while recipes and other people go on", async () => {
    expect((await askModel(first, QUESTION, 150_000)).status).toBe('answered');
    for (const question of [QUESTION, 'frobnicate the wibble']) {
      const { status, text } = await askModel(second, question);
      expect({ status, sent: model.requests }).toEqual({ status: 'failed', sent: [] });
      expect(text).toMatch(/^Your share .* An approver can say "extend today's budget by 200k"/);
    }
    expect((await system.ask('list zones', {}, second)).status).toBe('answered');
    expect((await askModel(other)).status).toBe('answered');
    expect((await system.ask('budget', {}, second)).text).toMatch(/^151,000 of today's 300,000 .* use 0 more/);
  });

  test('only an approver extends it, which is announced and on record', async () => {
    await replyInSlack("extend today's budget by 200k", 'U0BOB', /Only an approver/);
    expect((await system.ask('extend the budget', {}, first)).status).toBe('refused');
    expect((await askModel(first)).status).toBe('failed');

    await replyInSlack('토큰 예산 20만 늘려줘', 'U0ALICE', /200,000개 늘려 500,000개/);
    expect((await askModel(first)).status).toBe('answered');
    await expect
      .poll(() => slack.postsIn('C0OPS').map(shownText))
      .toContainEqual(expect.stringMatching(/extended by 200,000.*U0ALICE/));
    await expect
      .poll(() => system.events().filter(({ kind }) => kind === 'budget'))
      .toMatchObject([{ actor: 'slack:U0ALICE', detail: { extraTokens: 200_000 } }]);
  });

  test('help names the words', async () => {
    expect((await system.ask('도움말')).text).toContain('토큰 예산 20만 늘려줘');
  });
});

test("once one person has taken all the API quota they can, another's questions and approved changes go through", async () => {
  const [greedy, modest] = await Promise.all([system.createKey('greedy'), system.createKey('modest')]);
  const flood = `const { id } = await cloudflare.zone('example.com');
    for (let call = 0; call < 18; call++) await cloudflare.request({ path: '/zones/' + id });`;
  let last;
  for (let program = 0; program < 20 && last?.status !== 'failed'; program++)
    last = await system.run(flood, {}, greedy);
  expect(last.text).toContain('API rate limit');
  expect((await system.ask('ssl mode example.com', {}, greedy)).status).toBe('failed');

  for (const question of ['ssl mode example.com', 'traffic for example.com last 6 hours', 'ssl mode for all zones']) {
    expect(await system.ask(question, {}, modest)).toMatchObject({ status: 'answered', evidence: { complete: true } });
  }
  const plan = await system.ask('purge https://example.com/robots.txt', {}, modest);
  expect((await system.decide(plan)).body.status).toBe('applied');
});

test("while one person's programs spin, another's program and approved change go through first", async () => {
  const [greedy, modest] = await Promise.all([system.createKey('spinner'), system.createKey('bystander')]);
  const plan = await system.run(
    `const { id } = await cloudflare.zone('example.org');
    await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/purge_cache', body: { files: ['https://example.org/a'] } });
    return 'purged';`,
    {},
    modest,
  );
  let ended = 0;
  for (let loop = 0; loop < 60; loop++) {
    // The system stops under these.
    void system.run('for (;;) {}', {}, greedy).then(
      () => ended++,
      () => undefined,
    );
  }
  await expect.poll(() => system.events().filter(({ detail }) => detail.code === 'for (;;) {}')).toHaveLength(60);

  expect(await system.run('return 1', {}, modest)).toMatchObject({ status: 'answered', data: 1 });
  expect((await system.decide(plan)).body).toMatchObject({ status: 'applied', data: 'purged' });
  expect(ended).toBeLessThan(16);
});
