// What people see and do around a mitigation. The services and Cloudflare share a clock that the test moves on.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { plantStories } from '#demo';
import { startChanging } from '#test/changes';
import { shownText, startFakeSlack } from '#test/slack/server';

const MINUTE = 60_000;
const POLICY = {
  actions: { 'waf:block': 'approval' },
  slack: { channels: ['C0OPS'], approvers: ['U0ALICE', 'S0ONCALL'], approvalsChannel: 'C0APPROVALS' },
};

let ops, slack;
let aheadMs = 0;
beforeAll(async () => {
  const now = () => Date.now() + aheadMs;
  slack = await startFakeSlack();
  ops = await startChanging(POLICY, slack.env('socket'), { now, cloudflare: { now } });
  plantStories(ops.cloudflare.account, now());
});
afterAll(async () => {
  await ops?.stop();
  await slack.stop();
});

const isBlocked = (text, zone) => JSON.stringify(ops.cloudflare.account.zone(zone).rulesets).includes(text);

test('a flood is blocked from its first look, extended, and lifted, all in one thread', async () => {
  const question = await slack.say("@opsgate what's wrong with kite-foods.example?", { user: 'U0CAROL' });
  const matching = (text) => slack.replies(question).filter((message) => text.test(shownText(message)));
  async function posted(text) {
    await expect.poll(() => slack.texts(question)).toContainEqual(expect.stringMatching(text));
    return matching(text).at(-1);
  }

  const look = await posted(/^Block /m);
  const label = slack.buttons(look).find((each) => each.startsWith('Block '));
  await Promise.all([slack.click(look, label), slack.click(look, label)]);
  const card = await posted(/^Approve$/m);
  expect(shownText(card)).toMatch(/Requested by: Alice/);

  await slack.click(card, 'Approve');
  await posted(/Applied 1 change/);
  expect([matching(/Requested by/).length, isBlocked('65549', 'kite-foods.example')]).toEqual([1, true]);
  await expect.poll(() => slack.postsIn('C0APPROVALS').map(shownText).join()).toMatch(/Alice.* approved/);

  aheadMs += 6 * MINUTE;
  await posted(/^Effect so far/);
  aheadMs += 45 * MINUTE;
  await slack.click(await posted(/^Extend$/m), 'Extend');
  // Two hours in all are more than one approver may decide.
  const extension = await posted(/^Approve$/m);
  expect(extension.text).toMatch(/^<!subteam\^S0ONCALL>\n/);
  await slack.click(extension, 'Approve', { user: 'U0BOB' });
  await posted(/Approved by: Bob[^]*unless extended[^]*^extension · /m);

  aheadMs += 30 * MINUTE;
  await slack.say('@opsgate what is active?', { thread_ts: question.ts });
  await posted(/1 timed change is active[^]*^Alice \(U0ALICE\)\nBob \(U0BOB\)$/m);
  await slack.say('@opsgate what changed on kite-foods.example?', { thread_ts: question.ts, user: 'U0CAROL' });
  expect(shownText(await posted(/opsgate \(request /))).not.toContain('ALICE');
  aheadMs += 40 * MINUTE;
  await posted(/^Lifted/);
  expect([matching(/^Lifted/).length, isBlocked('65549', 'kite-foods.example')]).toEqual([1, false]);
  await expect.poll(() => [card, extension].flatMap(slack.buttons)).toEqual([]);
});
