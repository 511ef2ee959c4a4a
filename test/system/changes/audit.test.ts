import { afterAll, beforeAll, expect, test } from 'vitest';
import { startChanging } from '#test/changes';

const VISITOR = '203.0.113.77';

let ops;
beforeAll(async () => {
  ops = await startChanging({
    approval: { secondPerson: 'never' },
    actions: { 'waf:updateRules': 'approval', 'waf:block': 'approval' },
  });
});
afterAll(() => ops.stop());

const post = (path, body) =>
  `await cloudflare.request({ method: 'POST', path: '/zones/' + (await idOf('example.com')) + '${path}', body: ${JSON.stringify(body)} });`;

/** Applies a plan, and gives all its events once the write is among them. */
async function eventsOf(planned) {
  expect((await ops.approve(planned)).status).toBe('applied');
  await expect.poll(() => ops.events(planned.id).map(({ kind }) => kind)).toContain('write');
  return ops.events(planned.id);
}

test("a visitor's address is a token in every event of a block, its undo and a purge", async () => {
  const rule = { action: 'block', expression: `ip.src eq ${VISITOR}`, description: `Block ${VISITOR}` };
  const block = await ops.plan(post('/rulesets/phases/http_request_firewall_custom/entrypoint/rules', rule));
  const typed = await ops.plan(`await cloudflare.block({ on: 'example.com', by: 'ip', value: '${VISITOR}' });
    await cloudflare.block({ on: 'example.com', by: 'ip', value: '2001:DB8:77:0::5/64' });`);
  const logs = [
    await eventsOf(typed),
    await eventsOf(await ops.undo(typed)),
    await eventsOf(block),
    await eventsOf(await ops.undo(block)),
    await eventsOf(await ops.ask(`purge https://example.com/a?ip=${VISITOR}`)),
  ];
  for (const events of logs) expect(JSON.stringify(events)).toContain('[IP_');
  expect(JSON.stringify(ops.events())).not.toContain(VISITOR);
  expect(JSON.stringify(ops.events())).not.toMatch(/db8:77/i);
});

test("a DMARC record's content stays exact in its write and in its undo", async () => {
  const content = 'v=DMARC1; p=none; rua=mailto:reports@example.com';
  const planned = await ops.plan(post('/dns_records', { type: 'TXT', name: '_dmarc.mail.example.com', content }));
  for (const events of [await eventsOf(planned), await eventsOf(await ops.undo(planned))])
    expect(JSON.stringify(events.find(({ kind }) => kind === 'write').detail.diff)).toContain(content);
});

test('a block and its undo are each on the timeline once, though the log has the whole shared rule', async () => {
  const block = (value) => `await cloudflare.block({ on: 'example.org', by: 'asn', value: ${value} });`;
  const first = await ops.plan(block(64_500));
  await ops.approve(first);
  await ops.approve(await ops.plan(block(64_501)));
  await ops.approve(await ops.undo(first));
  const { text } = await ops.ask('what changed on example.org in the last 5 minutes?');
  expect(text.match(/Block AS\d+|(?:create|update) rule/g)).toEqual([
    'Block AS64500',
    'Block AS64501',
    'Block AS64500',
  ]);
});
