import { afterAll, beforeAll, expect, test } from 'vitest';
import { startFakeModel } from '#test/fake-model';
import { startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';

let slack, model, system;
beforeAll(async () => {
  [slack, model] = await Promise.all([startFakeSlack(), startFakeModel(() => ({ text: 'I cannot tell.' }))]);
  system = await startSystem({
    env: { ...slack.env('socket'), LLM_BASE_URL: model.url, LLM_MODEL: 'writer' },
    policy: { slack: { channels: ['C0OPS'] }, defaultZone: 'example.com' },
    cloudflare: { zones: 6 },
  });
});
afterAll(async () => {
  await system?.stop();
  await Promise.all([slack.stop(), model.close()]);
});

const IMPORT = 'import this into example.com';
const titles = ({ approval }) => approval.steps.map(({ title }) => title);
const attached = (content, more = {}) => ({
  subtype: 'file_share',
  files: [{ name: 'records.zone', content, ...more }],
});
const answerTo = async (question) => {
  await expect.poll(() => slack.texts(question).join()).toMatch(/^[^⏳]/u);
  return slack.texts(question).join();
};

test('an import creates what is new, and says what it leaves out', async () => {
  const file = `$ORIGIN example.com.
; a remark that is kept nowhere
@ SOA ns1 admin 1 2 3 4 5
@ MX 20 mail2
@ AAAA 2001:db8::10 ; cf_tags=cf-proxied:false
fresh 300 A 192.0.2.77
fresh 300 A 192.0.2.77
fresh CNAME other
@ SSHFP 1 1 abcd
www.example.net. A 192.0.2.1`;
  const result = await system.ask('import this file', { file });
  expect(titles(result)).toEqual(['Add the A record fresh.example.com']);
  expect(result.evidence.notices).toEqual([
    'Records in the file: 8. For example.com: 1 new, 1 already there, 6 skipped.',
    expect.stringMatching(/conflict.*CNAME fresh.example.com \(line 8\)$/),
    expect.stringMatching(/another TTL, proxy.*AAAA example.com \(line 5\)$/),
    expect.stringMatching(/outside the zone.*\(line 10\)$/),
    expect.stringMatching(/does not write.*\(line 9\)$/),
    expect.stringMatching(/duplicates.*\(line 7\)$/),
    expect.stringMatching(/SOA.*\(line 3\)$/),
    'Already there (1): MX example.com (line 4)',
  ]);
  await system.decide(result);
  expect(system.writes()).toMatchObject([{ body: { name: 'fresh.example.com', content: '192.0.2.77', ttl: 300 } }]);
  expect(JSON.stringify([await system.current(result), system.events()])).not.toContain('a remark');
});

test.each([
  ['no zone, though there is a default', 'import this', 'www2 A 192.0.2.1', 'Into which zone?'],
  ['two zones', 'import this', 'a.example.com A 192.0.2.1\na.example.net A 192.0.2.1', 'Into which zone?'],
  ['another zone', IMPORT, '$ORIGIN example.net.\nwww2 A 192.0.2.1', 'No name in the file'],
  ['a bad line', IMPORT, 'good A 192.0.2.1\nbad A 192.0.2', 'Line 2: '],
  ['no file', IMPORT, undefined, 'Which records?'],
  ['other words', 'purge https://example.com/a', 'www2 A 192.0.2.1', 'only to import DNS records'],
  ['too many bytes', IMPORT, ';'.repeat(500_001), 'larger than 500 kB'],
  [
    'too many records',
    IMPORT,
    Array.from({ length: 2_001 }, (_, n) => `h${n} A 192.0.2.1`).join('\n'),
    '2,001 new records',
  ],
])('plans nothing with %s', async (_, text, file, reason) => {
  const result = await system.ask(text, { file });
  expect([result.approval, result.text]).toEqual([undefined, expect.stringContaining(reason)]);
});

test('a paste may be longer than a message, and no later prompt holds it', async () => {
  const paste = `pasted A 192.0.2.78\n${'; unseen by models\n'.repeat(500)}`;
  const ask = (text) => system.ask(text, { conversation: 'paste' });
  expect((await ask(`is this fine?\n$TTL 60\n${paste}`)).status).toBe('clarify');
  expect(titles(await ask(`${IMPORT}\n${paste}`))).toEqual(['Add the A record pasted.example.com']);
  expect(model.requests).toEqual([]);

  await ask('compare that with what you would expect of a shop, and explain');
  expect(JSON.stringify(model.requests)).toContain(IMPORT);
  expect(JSON.stringify([model.requests, system.events()])).not.toContain('unseen by models');
});

test('in Slack, an export is uploaded, and a file is downloaded only for an import', async () => {
  const question = await slack.say('@opsgate export example.com as BIND');
  await expect.poll(() => slack.files(question)).toHaveLength(1);
  const [{ name, content }] = slack.files(question);
  expect(name).toMatch(/example\.com\.zone$/);

  const file = attached(`${content}slack A 192.0.2.80\n`);
  const other = await slack.say('@opsgate purge https://example.com/a', file);
  expect(await answerTo(other)).toMatch(/Purge 1 URL[^]*only to import/);
  expect(slack.downloads).toEqual([]);

  for (const draft of [file, { in: other }]) {
    const card = await answerTo(await slack.say(`@opsgate ${IMPORT}`, draft));
    expect(card).toContain('slack.example.com');
    expect(card).toMatch(/1 new, \d+ already there, 0 skipped/);
  }
});

test('a paste survives what Slack does to a message', async () => {
  const paste = 'linked CNAME pages.dev.\n_report TXT "rua=mailto:dmarc@example.com & <more>"';
  const card = await answerTo(await slack.say(`@opsgate 이거 example.com에 등록해줘 \`\`\`${paste}\`\`\``));
  expect(card).toMatch(/content: pages\.dev\n[^]*content: "rua=mailto:dmarc@example\.com & <more>"/);
});

test("the bot token goes only to Slack's file host, and follows no redirect", async () => {
  const calls = system.cloudflare.requests.length;
  const url = new URL('/files-pri/a/download/b', system.cloudflare.url).href;
  expect(await answerTo(await slack.say(`@opsgate ${IMPORT}`, attached('', { url })))).toContain(
    'Slack does not hold it',
  );
  expect(system.cloudflare.requests).toHaveLength(calls);

  slack.scopes.delete('files:read');
  expect(await answerTo(await slack.say(`@opsgate ${IMPORT}`, attached('a A 192.0.2.1')))).toContain('files:read');
  expect(slack.downloads).not.toContain('/signin');
});
