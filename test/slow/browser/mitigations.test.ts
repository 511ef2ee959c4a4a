// A mitigation outside Slack: over HTTP, on the command line and in the console.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { plantStories } from '#demo';
import { startChanging } from '#test/changes';
import { ask, button, link, shows, signInAt } from '#test/console/actions';
import { lacksChromium, startBrowser } from '#test/console/browser';

const FIRST_LOOK = "what's wrong with kite-foods.example?";

let ops;
let aheadMs = 0;
beforeAll(async () => {
  const now = () => Date.now() + aheadMs;
  ops = await startChanging({ actions: { 'waf:block': 'approval' } }, {}, { now, cloudflare: { now } });
  plantStories(ops.cloudflare.account, now());
});
afterAll(() => ops.stop());

const isBlocked = (text, zone) => JSON.stringify(ops.cloudflare.account.zone(zone).rulesets).includes(text);

test('over HTTP, an offer is for the key that asked, and anyone may ask to lift what is active', async () => {
  const [ann, other] = [await ops.createKey('ann'), await ops.createKey('other')];
  const agent = await ops.createKey('agent', { tools: ['ask'] });
  const look = await ops.ask(FIRST_LOOK, {}, ann);
  expect(look.text).toContain(`approvals request ${look.id} 1`);
  const take = (key, number = 1) => ops.http('POST', `/v1/requests/${look.id}/offers/${number}`, undefined, key);
  const refused = await Promise.all([take(other), take(agent), take(ann, 9)]);
  expect(refused.map(({ status }) => status)).toEqual([404, 403, 404]);

  const [{ body: card }, { body: again }] = await Promise.all([take(ann), take(ann)]);
  expect([card.approval.requester, again.id]).toEqual(['key:ann', card.id]);
  await ops.approve(card);
  const [{ requestId, step }] = (await ops.ask('적용 중인 조치', {}, other)).data.changes;
  expect([requestId, step]).toEqual([card.id, { planId: card.approval.id, index: 0 }]);

  const undo = await ops.ask('lift the block on AS65549', { conversation: 'a' }, other);
  expect(await ops.ask('unblock AS65549', { conversation: 'b' }, other)).toMatchObject({ status: 'clarify' });
  await ops.approve(undo);
  expect(isBlocked('65549', 'kite-foods.example')).toBe(false);
  expect((await ops.ask('unblock AS65549', {}, ann)).text).toContain('opsgate did not block that');
});

test.skipIf(lacksChromium())(
  'in the console, an offer leads to a card, its news and the list of what is active',
  async () => {
    const browser = await startBrowser();
    onTestFinished(() => browser.close());
    await using visit = await signInAt(browser, ops.url, ops.adminKey, { viewport: { width: 1280, height: 1000 } });
    const { page, main, faults } = visit;
    await button(await ask(page, FIRST_LOOK), 'Block AS65549 on kite-foods.example').waitFor();
    await button(main, 'Block AS65549 on kite-foods.example').dblclick();
    await button(main, 'Approve').click();
    await shows(main, 'Applied 1 change');

    aheadMs += 55 * 60_000;
    await shows(main, 'Extend it if');
    await link(page, 'Approvals').click();
    const line = page.getByRole('region', { name: 'Block AS65549 on kite-foods.example' });
    await button(line, 'Extend').click();
    await shows(main, 'Extends what is in force');
    expect(faults).toEqual([]);
  },
);

test('one address of several is unblocked alone, also when its undo is planned again', async () => {
  const [first, second] = ['203.0.113.45', '203.0.113.46'];
  const both = await ops.run(`for (const value of ['${first}', '${second}'])
    await cloudflare.block({ on: 'example.com', by: 'ip', value, minutes: 60 });`);
  const bob = await ops.createKey('bob', { roles: ['approve'] });
  await ops.approve(both, bob);
  const { offers, id } = await ops.ask('lift the block on example.com tomorrow');
  expect(offers.map(({ label }) => label).toSorted()).toEqual(
    [1, 2].map(() => expect.stringMatching(/^Undo \d\. Block 203/)),
  );
  const { number } = offers.find(({ label }) => label.includes(first));
  const undo = JSON.parse((await ops.cli(['approvals', 'request', id, String(number), '--json'])).stdout);

  aheadMs += 6 * 60_000;
  await expect.poll(async () => (await ops.current(undo)).status).toBe('expired');
  const resumed = (await ops.http('POST', `/v1/requests/${undo.id}/resume`)).body;
  await ops.approve(resumed, bob);
  expect([first, second].map((address) => isBlocked(address, 'example.com'))).toEqual([false, true]);

  const { stdout } = await ops.cli(['approvals', 'extend', both.id, '--minutes', '30']);
  expect(stdout).toMatch(/1 change[^]*203\.0\.113\.46[^]*by 30 minutes/);
});
