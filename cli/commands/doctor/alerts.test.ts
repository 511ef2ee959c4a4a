import { expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { alertParts } from './alerts.ts';

const ENV = { SLACK_BOT_TOKEN: 'xoxb-1', LLM_MODEL: 'small', OPSGATE_URL: 'https://me:secret@ops.example.com/' };
const findings = (env, alerts) => alertParts(env, Policy.parse({ alerts })).flatMap(({ probe }) => probe());

test.each([
  [ENV, { channel: 'C0OPS', routes: [{ match: { team: 'a' }, diagnose: true }, {}] }, []],
  [{ ...ENV, RUNBOOKS_DIR: 'runbooks' }, { channel: 'C0OPS' }, ['no runbook']],
  [{}, { channel: 'C0OPS' }, ['goes to the console']],
  [{ ...ENV, LLM_MODEL: '' }, { routes: [{ diagnose: true }] }, ['no model']],
  [ENV, { routes: [{ match: { team: ['a', 'b'] } }, { match: { team: 'b', tier: 1 } }] }, ['Route 2 is never taken']],
])('with %j and %j, doctor warns of %j', (env, alerts, warnings) => {
  const found = findings(env, alerts).filter(({ status }) => status === 'warning');
  expect(found.map(({ text }) => text)).toEqual(warnings.map((words) => expect.stringContaining(words)));
});

test('it prints the address of each receiver, and nothing when alerts are not set up', () => {
  const text = JSON.stringify(findings(ENV, { channel: 'C0OPS' }));
  for (const sender of ['alertmanager', 'grafana', 'cloudflare'])
    expect(text).toContain(`https://ops.example.com/v1/alerts/${sender}`);
  expect(findings(ENV, {})).toEqual([]);
});
