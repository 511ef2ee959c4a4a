import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startChanging } from '#test/changes';
import { shownText, startFakeSlack } from '#test/slack/server';

let ops, slack;
beforeAll(async () => {
  slack = await startFakeSlack();
  const policy = { slack: { channels: ['C0OPS'], approvers: ['U0ALICE', 'U0BOB'] }, approval: { ttl: '6s' } };
  ops = await startChanging(policy, slack.env('http'), { separate: ['approval'] });
  slack.sendEventsTo(ops.url);
});
afterAll(() => Promise.all([ops.stop(), slack.stop()]));

async function cardFor(file) {
  const question = await slack.say(`@opsgate purge https://example.com/${file}`);
  await expect.poll(() => slack.replies(question).flatMap(slack.buttons)).toContain('Approve');
  return slack.replies(question)[0];
}

test('with the approval service away, a click gets a word, and counts later if it was in time', async () => {
  const [timely, late] = await Promise.all([cardFor('timely.txt'), cardFor('late.txt')]);
  const approval = ops.pidOf('approval');
  process.kill(approval, 'SIGSTOP');
  await slack.click(timely, 'Approve', { user: 'U0ALICE' });
  await sleep(6_000);
  await slack.click(late, 'Approve', { user: 'U0BOB' });
  await expect.poll(() => slack.toldTo('U0BOB')).toEqual([expect.stringContaining('does not count')]);
  expect(slack.toldTo('U0ALICE')).toEqual([expect.stringContaining('Your decision is recorded')]);

  // Killed with the clicks in its socket, so its successor sweeps before they are delivered again.
  process.kill(approval, 'SIGKILL');
  await expect.poll(() => shownText(late), { timeout: 40_000 }).toContain('Expired');
  await expect.poll(() => shownText(timely), { timeout: 40_000 }).toContain('Applied 1 change');
  expect(ops.writes()).toMatchObject([{ body: { files: ['https://example.com/timely.txt'] } }]);
}, 120_000);

test('a Slack that hangs on every post holds up neither an answer nor an approval over HTTP', async () => {
  let isHanging = true;
  onTestFinished(() => void (isHanging = false));
  slack.fail('chat.postMessage', { hangMs: 60_000, status: 500, times: Infinity, when: () => isHanging });
  const posts = () => slack.calls.filter(({ method, error }) => method === 'chat.postMessage' && error).length;
  for (let asked = 0; asked < 300; asked += 10)
    await Promise.all(Array.from({ length: 10 }, () => slack.say('@opsgate ssl mode example.com')));
  await expect.poll(posts).toBeGreaterThanOrEqual(64);

  expect((await ops.ask('ssl mode example.com')).status).toBe('answered');
  expect((await ops.approve(await ops.plan(`await add('unhindered')`))).status).toBe('applied');
  // They overtook the questions from Slack, most of which have not had their first try.
  expect(posts()).toBeLessThan(300);
}, 120_000);
