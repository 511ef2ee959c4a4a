import { expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { mitigationParts } from './mitigations.ts';

const ENV = { SLACK_BOT_TOKEN: 'xoxb-1', CLOUDFLARE_WRITE_TOKEN: 'write' };
const SLACK = { approvers: ['S0ONCALL'], approvalsChannel: 'C0APPROVALS' };

test.each([
  [ENV, SLACK, []],
  [{ ...ENV, SLACK_BOT_TOKEN: '' }, SLACK, ['nobody is told']],
  [{ ...ENV, CLOUDFLARE_WRITE_TOKEN: '' }, SLACK, ['no write token']],
  [ENV, {}, ['Nobody can be mentioned', 'No channel is told']],
])('with %j and %j, doctor warns of %j', (env, slack, warnings) => {
  const [part] = mitigationParts(env, Policy.parse({ slack, actions: { 'waf:block': 'approval' } }));
  const found = [...part.probe()].filter(({ status }) => status !== 'ok');
  expect(found.map(({ text }) => text)).toEqual(warnings.map((words) => expect.stringContaining(words)));
});

test('with no mitigation allowed, there is nothing to check', () => {
  expect(mitigationParts(ENV, Policy.parse({ actions: { 'zone:setSetting': 'approval' } }))).toEqual([]);
});
