import { afterAll, beforeAll, expect, test } from 'vitest';
import { shownText, startFakeSlack } from '#test/slack/server';
import { js, startScriptedModel } from '#test/scripted-model';
import { startSystem } from '#test/system';

let slack, model, system;
beforeAll(async () => {
  [slack, model] = await Promise.all([startFakeSlack(), startScriptedModel()]);
  const policy = { slack: { channels: ['C0OPS'] }, timezone: 'UTC' };
  system = await startSystem({
    env: { ...slack.env('socket'), LLM_BASE_URL: model.url, LLM_MODEL: 'writer' },
    policy,
    cloudflare: { zones: 6 },
  });
});
afterAll(async () => {
  await system?.stop();
  await Promise.all([slack.stop(), model.close()]);
});

const WAIT = { timeout: 20_000 };
const listed = async (key?) => (await system.http('GET', '/v1/watches', undefined, key)).body;

test('an answer is kept, edited by follow-ups, and managed only by those who may', async () => {
  const [dana, eve] = [await system.createKey('dana'), await system.createKey('eve')];
  const say = (text) => system.ask(text, { conversation: 'one' }, dana);
  expect((await say('do this every morning')).status).toBe('clarify');
  await say('requests on example.com yesterday');
  const made = await say('do this every morning');
  expect(made.text).toContain('I assumed');
  const { id } = made.data.watch;
  await say('8:30 London time, weekdays');
  await say('add cache ratio');
  expect(await listed(dana)).toMatchObject([
    {
      id,
      schedule: { cron: '30 8 * * 1,2,3,4,5', timezone: 'Europe/London' },
      read: { form: { window: 'yesterday', show: ['requests', 'hitRatio'] } },
    },
  ]);

  expect(await listed(eve)).toEqual([]);
  expect((await system.http('DELETE', `/v1/watches/${id}`, undefined, eve)).status).toBe(404);
  expect((await system.ask(`stop ${id}`, {}, eve)).status).toBe('refused');
  expect((await say('snooze the morning report for 2h')).data.watch.state.kind).toBe('snoozed');

  expect((await system.cli(['watches', 'edit', id, 'at 10am'])).stdout).toContain('on weekdays at 10:00');
  expect(await listed()).toMatchObject([{ owner: 'key:admin' }]);
  expect((await system.http('DELETE', `/v1/watches/${id}`)).body).toEqual({ removed: id });
});

test('a watch can be made as data', async () => {
  const rule = { kind: 'change' };
  const form = { of: 'records', scope: ['example.com'] };
  const { status, body } = await system.http('POST', '/v1/watches', { read: { form }, rule });
  expect([status, body.place]).toEqual([201, { kind: 'console', owner: 'key:admin' }]);
  expect((await system.http('POST', `/v1/watches/${body.id}/pause`)).body.nextRuns).toEqual([]);
  await system.http('DELETE', `/v1/watches/${body.id}`);
});

test('a model’s answer is pinned as its program, unless that has a fixed date', async () => {
  const kept = async (conversation, program) => {
    model.script([js(program)]);
    await system.ask('why does example.com have so many DNS records?', { conversation });
    return system.ask('do this every morning', { conversation });
  };
  const program = "return recipes.dns.count({ zone: 'example.com' })";
  expect((await kept('dated', `${program} // 2027-01-01`)).status).toBe('refused');
  const { watch } = (await kept('plain', program)).data;
  expect(watch.read.code).toContain(program);
  await system.http('DELETE', `/v1/watches/${watch.id}`);
});

test('each kind is made from words', async () => {
  const threshold = await system.ask('ping me if 5xx on example.com goes over 2% for 5 min');
  expect(threshold.text).toContain('Would have fired last week');
  for (const text of ['example.com MX 레코드 바뀌면 알려줘', 'example.com 언더어택 켜지면 알려줘', 'watch example.com'])
    expect(await system.ask(text), text).toMatchObject({ status: 'answered' });
  const watches = await listed();
  expect(watches.map(({ rule }) => rule.kind)).toEqual(['threshold', 'change', 'change', 'anomaly']);
  for (const { id } of watches) await system.ask(`${id} 중지`);
  expect(await listed()).toEqual([]);
});

test('in Slack, Keep makes a watch for the channel, and Stop removes it', async () => {
  const question = await slack.say('@opsgate 404s on example.com yesterday');
  const shown = async (words) => {
    const find = () => slack.replies(question).find((message) => shownText(message).includes(words));
    await expect.poll(find, WAIT).toBeDefined();
    return find();
  };
  await slack.click(await shown('404'), 'Keep this');
  const confirmation = await shown('has started');
  expect(await listed()).toMatchObject([{ place: { kind: 'channel', channel: 'C0OPS' }, rule: { kind: 'report' } }]);
  await slack.say('', { in: question, text: 'put it in <#C0OPS|ops> at 10am' });
  await shown('is changed');
  await slack.click(confirmation, 'Stop');
  await shown('is stopped');
  expect(await listed()).toEqual([]);
});

test("the owner is told when someone else presses Stop under a watch's post", async () => {
  const question = await slack.say('@opsgate every day at 9am post requests on example.com yesterday');
  await expect.poll(() => slack.texts(question).join(), WAIT).toContain('has started');
  await slack.click(slack.replies(question)[0], 'Run now');
  const report = () => slack.postsIn('C0OPS').find((message) => slack.buttons(message).includes('Stop this watch'));
  await expect.poll(report, WAIT).toBeDefined();
  await slack.click(report(), 'Stop this watch', { user: 'U0BOB' });
  await expect.poll(() => JSON.stringify(slack.postsIn('C0OPS').at(-1)), WAIT).toMatch(/U0BOB.* stopped and removed/);
  expect(JSON.stringify(slack.postsIn('C0OPS').at(-1))).toContain('U0ALICE');
});
