import { afterAll, beforeAll, expect, test } from 'vitest';
import { startFakeSlack } from '#test/slack/server';
import { startSystem } from '#test/system';

let slack, system;
beforeAll(async () => {
  slack = await startFakeSlack();
  system = await startSystem({ env: slack.env('socket'), policy: { slack: { channels: ['C0OPS'] } } });
});
afterAll(async () => {
  await system?.stop();
  await slack.stop();
});

const lines = (csv) => csv.trim().split('\r\n');

test('over HTTP, the export has every row, calls no source, and can be asked for again', async () => {
  const ask = (text) => system.ask(text, { conversation: 'zones' });
  expect(await ask('csv please')).toMatchObject({ status: 'clarify', text: expect.stringContaining('no answer') });
  await ask('list zones');
  const calls = system.cloudflare.requests.length;

  const result = await ask('as csv for the auditor');
  expect(result).toMatchObject({ status: 'answered', evidence: { complete: true, modelCalls: 0, calls: [] } });
  expect(result.text).toContain('300 rows');
  expect(lines(result.csv)).toHaveLength(301);
  expect(result.csv.split(/["()]/)).toEqual(
    expect.arrayContaining(system.cloudflare.account.zones.map(({ name }) => name)),
  );
  expect(await ask('엑셀로 받을 수 있을까요')).toMatchObject({
    csv: result.csv,
    text: expect.stringContaining('300행'),
  });
  expect(system.cloudflare.requests).toHaveLength(calls);
});

test('the command line prints figures as one exact row, and its note apart', async () => {
  const form = { of: 'traffic', scope: ['example.com'], window: 'yesterday' };
  const { data } = (await system.http('POST', '/v1/requests', { form, conversation: 'figure' })).body;
  const { stdout, stderr } = await system.cli(['ask', '--conversation', 'figure', 'export that']);
  expect(lines(stdout)).toEqual([
    '"From","To","Requests","Data transfer (B)"',
    `"${data.window.from}","${data.window.to}",${data.total.requests},${data.total.bytes}`,
  ]);
  expect(stderr).toContain('The last answer as CSV: 1 row');
});

test('a report of one zone is exported as a table with plain headers and exact values', async () => {
  const ask = (text) => system.ask(text, { conversation: 'report' });
  const { value, before } = (await ask('monthly report for example.net')).data.totals.bytes;
  const [header, ...rows] = lines((await ask('csv')).csv);
  expect(header).toMatch(/^"Figure","Unit","\w+ \d{4}","\w+ \d{4}","Change \(%\)"$/);
  expect(rows).toHaveLength(5);
  expect(rows[1]).toBe(`"Data transfer","bytes",${value},${before},${((value - before) / before) * 100}`);
});

test('a command’s table is the last answer until a question follows it', async () => {
  const ask = (text) => system.ask(text, { conversation: 'listing' });
  await ask('example.com MX records');
  await ask('token budget');
  expect(lines((await ask('csv')).csv)[0]).toBe('"Tokens","Used","Limit","Resets"');
  await ask('example.com MX records');
  expect((await ask('csv')).csv).toContain('mail.example.com');
});

test('in Slack, a table that fitted in its message is uploaded to the thread', async () => {
  const question = await slack.say('@opsgate example.com MX records');
  await expect.poll(() => slack.texts(question)).toEqual([expect.stringContaining('mail.example.com')]);
  expect(slack.files(question)).toEqual([]);

  await slack.say('파일로 주세요', { in: question });
  await expect.poll(() => slack.files(question)).toHaveLength(1);
  expect(lines(slack.files(question)[0].content).slice(1)).toEqual([
    expect.stringContaining('"10 mail.example.com"'),
    expect.stringContaining('"20 mail2.example.com"'),
  ]);
  expect(slack.texts(question)[1]).toContain('CSV로 내보냈습니다');
});

test("a review is remembered behind the query service's wall, and its findings export", async () => {
  const ask = (text) => system.ask(text, { conversation: 'review' });
  await ask('review example.org');
  system.cloudflare.account.zone('example.org').settings.development_mode.value = 'on';
  const { data } = await ask('review example.org');
  expect(data.findings.filter((finding) => finding.new)).toMatchObject([{ check: 'developmentMode' }]);
  expect((await ask('csv')).csv).toContain('"High","SSL mode","Flexible');
});
