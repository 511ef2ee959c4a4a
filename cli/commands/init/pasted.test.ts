import { expect, test } from 'vitest';
import { Channels, People, variableSchema, ZoneName } from './pasted.ts';

const TOKEN = 'cfut_0aB-9_z';
const ACCOUNT = '0123456789abcdef0123456789abcdef';

test.each([
  `  ${TOKEN}\r\n`,
  `"${TOKEN}"`,
  `“${TOKEN}”,`,
  `\`${TOKEN}\``,
  `Bearer ${TOKEN}`,
  `"Authorization: Bearer ${TOKEN}"`,
  `export CF_API_TOKEN='${TOKEN}';`,
  `\u200B${TOKEN}\u00A0`,
])('%j is the token', (pasted) => {
  expect(variableSchema('CLOUDFLARE_READ_TOKEN').parse(pasted)).toBe(TOKEN);
});

test.each([
  ['SLACK_BOT_TOKEN', 'xapp-1-A1-secret', 'belongs in SLACK_APP_TOKEN. Are they swapped?'],
  ['SLACK_APP_TOKEN', 'xoxb-secret', 'belongs in SLACK_BOT_TOKEN'],
  ['SLACK_BOT_TOKEN', 'xoxp-secret', 'another kind of Slack token'],
  ['SLACK_BOT_TOKEN', 'xoxb-…', 'shortened or masked'],
  ['CLOUDFLARE_READ_TOKEN', 'sk-secret', 'belongs in LLM_API_KEY'],
  ['CLOUDFLARE_READ_TOKEN', `${ACCOUNT}01234`, 'Global API Key'],
  ['CLOUDFLARE_WRITE_TOKEN', ACCOUNT, 'the id of an account'],
  ['CLOUDFLARE_WRITE_TOKEN', 'one-secret\nOTHER=secret', 'Paste the value alone'],
  ['LLM_MODEL', 'sk-secret', 'belongs in LLM_API_KEY'],
  ['LLM_BASE_URL', 'localhost:11434', 'starts with https://'],
  ['LLM_API_KEY', '""', 'is empty'],
  ['LLM_API_KEY', 'secret'.repeat(2_000), 'over 8000 characters'],
] as const)('%s refuses a wrong value, and does not quote it (%#)', (name, pasted, reason) => {
  const message = variableSchema(name).safeParse(pasted).error?.issues[0]?.message;
  expect(message).toContain(reason);
  expect(message).not.toContain('secret');
});

test('an account is found in its dashboard address, and a zone in a URL', () => {
  expect(variableSchema('CLOUDFLARE_ACCOUNT_ID').parse(`https://dash.cloudflare.com/${ACCOUNT}/home`)).toBe(ACCOUNT);
  expect(ZoneName.parse('https://Example.com/a')).toBe('example.com');
});

test.each([
  'c0123abcd',
  'https://Corp1.slack.com/archives/C0123ABCD',
  'https://corp.slack.com/archives/C0123ABCD/p1700000000000100?thread_ts=1.2&cid=C0123ABCD',
  'https://app.slack.com/client/T0AAAA/C0123ABCD',
  'slack://channel?team=T0AAAA&id=C0123ABCD',
  '<#C0123ABCD|ops room>',
])('%s is the channel', (pasted) => {
  expect(Channels.parse(pasted)).toEqual(['C0123ABCD']);
});

test('people come as ids, mentions and links, and never as names', () => {
  const pasted = '"U0AAA", <@U0BBB> https://corp.slack.com/team/W0CCC; <!subteam^S0DDD|@on call>';
  expect(People.parse(pasted)).toEqual(['U0AAA', 'U0BBB', 'W0CCC', 'S0DDD']);
  for (const name of ['@sam', 'william', 'C0123ABCD']) expect(() => People.parse(name)).toThrow('not names');
  for (const name of ['#ops', 'general', 'U0AAA']) expect(() => Channels.parse(name)).toThrow('not names');
});
