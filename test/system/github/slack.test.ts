import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startFakeGitHub } from '#test/fake-github';
import { startFakeModel } from '#test/fake-model';
import { shownText, startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';

let github, model, slack, system, app;
beforeAll(async () => {
  [github, slack] = await Promise.all([startFakeGitHub(), startFakeSlack()]);
  model = await startFakeModel(({ model: name, messages }) => {
    if (name === 'sorter') return '{"intent":"read"}';
    const isAboutZones = /Question.*(nameservers|weird)/.test(messages.at(-1).content);
    return isAboutZones ? '```js\nreturn "public";\n```' : { text: '```js\nreturn "hush";\n```', delayMs: 2_000 };
  });
  const llm = { LLM_BASE_URL: model.url, LLM_MODEL: 'writer', LLM_CLASSIFIER_MODEL: 'sorter' };
  system = await startSystem({
    env: { ...llm, ...github.env, ...slack.env('socket'), CLOUDFLARE_WRITE_TOKEN: undefined },
    policy: {
      slack: { channels: ['C0OPS', 'C0RANDOM'], approvers: ['U0ALICE', 'U0BOB'] },
      grants: { github: ['C0OPS', 'U0ALICE', 'U0BOB'] },
      approval: { secondPerson: 'always' },
      github: { repositories: ['acme/app'] },
    },
  });
});
beforeEach(() => {
  app = github.repository('acme/app');
  for (const title of ['<!channel> <@U0BOB> help', 'Second', 'Third']) app.add({ title, labels: ['bug'], daysOld: 3 });
});
afterAll(async () => {
  await system?.stop();
  await Promise.all([github.stop(), model.close(), slack.stop()]);
});

const BOB = { user: 'U0BOB' };
const shows = (message, text) => expect.poll(() => shownText(message)).toMatch(text);
const states = () => app.issues.map(({ state }) => state).join(' ');

/** The message in the thread that offers the button, once there is one. */
async function offering(label, question) {
  const find = () => slack.replies(question).find((message) => slack.buttons(message).includes(label));
  await expect.poll(find).toBeDefined();
  return find();
}

test('with no model, a triage ends in one plan in the name of whoever finishes it', async () => {
  const question = await slack.say('@opsgate triage acme/app');
  const card = await offering('Keep', question);
  expect(shownText(card)).toMatch(/^#1 <!channel>[^]*3 days ago and has the labels bug[^]*Investigate[^]*Issue 1 of 3/);
  expect(card.text).not.toContain('<');

  const first = structuredClone(card);
  await Promise.all([slack.click(first, 'Close'), slack.click(first, 'Close')]);
  await shows(card, /Issue 2 of 3.*: #1$/m);
  expect(slack.toldTo('U0ALICE')).toEqual([expect.stringContaining('changed nothing')]);

  for (const label of ['Close', 'Back', 'Keep']) await slack.click(card, label);
  await system.restart();
  const last = structuredClone(card);
  await Promise.all([slack.click(last, 'Close', BOB), slack.click(last, 'Close', BOB)]);
  await shows(card, /Triage finished: 1 kept, 0 not looked at.*#1 #3/);

  const plan = await offering('Approve', question);
  expect(shownText(plan)).toMatch(/2 changes[^]*Requested by: Bob[^]*close acme\/app#1 #3/);
  await slack.click(plan, 'Approve', BOB);
  expect([github.writes(), slack.replies(question).length]).toEqual([[], 3]);
  await slack.click(plan, 'Approve');
  await shows(plan, /Applied 2 changes/);
  expect([states(), github.writes().length]).toEqual(['closed open closed', 2]);
});

test('a Korean triage that is finished early closes only what was marked', async () => {
  const question = await slack.say('@opsgate acme/app 이슈 분류해줘');
  const card = await offering('유지', question);
  for (const label of ['유지', '닫기', '여기서 마치기']) await slack.click(card, label);
  await shows(card, /유지 1건, 보지 않음 1건/);
  const plan = await offering('승인', question);
  await slack.click(plan, '승인', BOB);
  await shows(plan, /변경 1건을 적용했습니다/);
  expect(states()).toBe('open closed open');
});

test('an answer in a thread becomes an issue, but only where GitHub is granted', async () => {
  const elsewhere = await slack.say('@opsgate list zones', { channel: 'C0RANDOM' });
  await offering('Show code', elsewhere);
  await slack.say('@opsgate file an issue for this', { in: elsewhere, user: 'U0CAROL' });
  await expect.poll(() => slack.texts(elsewhere).at(-1)).toContain('not granted github');

  const question = await slack.say('@opsgate list zones');
  await offering('Show code', question);
  await slack.say('@opsgate file an issue for this', { in: question });
  const plan = await offering('Approve', question);
  await slack.click(plan, 'Approve', BOB);
  await shows(plan, /Applied 1 change/);
  expect(app.issues.at(-1).body).toMatch(/the first 10 of 300 rows[^]*recipe zones.list/);
  expect(app.issues.at(-1).body).toContain(question.ts.replace('.', '-'));
});

test('where only the asker is granted GitHub, the triage, its card and what refers to them stay out of the channel', async () => {
  const question = await slack.say('@opsgate triage acme/app', { channel: 'C0RANDOM' });
  await expect.poll(() => slack.texts(question)).toEqual([expect.stringContaining('by direct message')]);
  const heading = slack.postsIn('D0ALICE').at(-1);
  const card = await offering('Keep', heading);
  for (const label of ['Close', 'Finish here']) await slack.click(card, label);
  await slack.click(await offering('Reject', heading), 'Reject');

  for (const [words, reply] of [
    ['file an issue for this', 'cannot repeat any of it here'],
    ['close acme/app#2', 'I replied by direct message'],
    ['show code', 'cannot repeat any of it here'],
    ['pending approvals', '(sent by direct message)'],
    ['ssl mode example.com', 'example.com'],
  ]) {
    const followUp = await slack.say(`@opsgate ${words}`, { in: question });
    await expect.poll(() => slack.texts(followUp)).toEqual([expect.stringContaining(reply)]);
  }

  const everShown = slack.replies(question).flatMap((message) => [shownText(message), ...(message.earlier ?? [])]);
  expect(everShown.join()).not.toMatch(/acme|Second|Third/);
});

test('what a model writes once GitHub is described to it is private, and a follow-up is not shown that program', async () => {
  const question = await slack.say('@opsgate which github issues mention a gateway?', { channel: 'C0RANDOM' });
  await expect.poll(() => slack.texts(slack.postsIn('D0ALICE').at(-1))).toEqual([expect.stringContaining('hush')]);
  const followUp = await slack.say('@opsgate which zones share their nameservers with example.com?', { in: question });
  await expect.poll(() => slack.texts(followUp)).toEqual([expect.stringMatching(/^public/)]);
  expect(slack.texts(question)[0]).toContain('I replied by direct message');
  expect(JSON.stringify(model.requests.at(-1))).not.toMatch(/hush|acme\/app/);

  const vague = await slack.say('@opsgate hmm things feel weird since lunch', { channel: 'C0RANDOM' });
  await expect.poll(() => slack.texts(vague)).toEqual([expect.stringMatching(/^public/)]);
});
