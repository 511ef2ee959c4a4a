import { expect, test } from 'vitest';
import { useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const zone = 'example.com';
const phase = 'http_request_firewall_custom';

async function withCustomRuleset(execute) {
  const { ask, demo } = await start();
  const { rulesets } = demo.account.zone(zone);
  const rule = { id: 'a'.repeat(32), description: 'old admin', expression: 'true', action: 'block', enabled: true };
  const custom = { id: 'c'.repeat(32), name: 'Shared', kind: 'custom', phase, rules: [rule] };
  const entryPoint = rulesets.find((ruleset) => ruleset.phase === phase);
  if (execute)
    entryPoint.rules.push({
      ...rule,
      description: 'run',
      action: 'execute',
      action_parameters: { id: custom.id },
      ...execute,
    });
  rulesets.push(custom);
  return ask;
}

test('a custom ruleset that nothing executes has no rule in force', async () => {
  const { data, notices } = await (await withCustomRuleset())('rules.list', { zone });
  expect(data.rules.map(({ description }) => description)).not.toContain('old admin');
  expect(notices).toEqual([expect.stringContaining('no rule of the zone executes')]);
});

test.each([
  [undefined, true],
  [undefined, false],
  ['waf', true],
  ['waf', false],
])('rules of type %s hold an executed ruleset, enabled as its execute rule is: %s', async (type, enabled) => {
  const { data, notices } = await (await withCustomRuleset({ enabled }))('rules.list', { zone, type });
  expect(data.rules.filter(({ description }) => description === 'old admin')).toMatchObject([
    { ruleset: 'Shared', enabled },
  ]);
  expect(notices).toEqual([]);
});

test("an account's token is told why Page Rules are missing, and gets the other rules", async () => {
  const { ask } = await start({ tokens: { read: 'cfat_reader' } });
  const { data, complete, notices } = await ask('rules.list', { zone });
  expect(data.rules).toContainEqual(expect.objectContaining({ type: 'cache' }));
  expect([complete, notices]).toEqual([false, [expect.stringMatching(/Page Rules.*token that an account owns/)]]);
});
