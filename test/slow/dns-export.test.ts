import { afterAll, beforeAll, expect, test } from 'vitest';
import { startSystem } from '#test/system';
import { compact } from '../../libs/sources/cloudflare/catalog/actions/record.ts';

let system;
beforeAll(async () => {
  system = await startSystem({ cloudflare: { zones: 6 } });
});
afterAll(() => system?.stop());

const IMPORT = 'import this into example.com';

test('an export of any zone, in either format, imports as no change', async () => {
  for (const { name, records } of system.cloudflare.account.zones.filter((zone) => zone.records.length > 0)) {
    for (const words of [`export ${name} as BIND`, `${name} DNS records as CSV`]) {
      const { file, csv } = await system.ask(words);
      const result = await system.ask('import this', { file: file?.content ?? csv });
      expect([result.status, result.text]).toEqual([
        'answered',
        expect.stringContaining(`0 new, ${records.length} already there`),
      ]);
    }
  }
});

test.each(['as BIND', 'as CSV'])('an export %s gives an empty zone the same records', async (format) => {
  const zone = system.cloudflare.account.zones.find(({ name }) => name === 'example.com');
  const { file, csv } = await system.ask(`export example.com ${format}`);
  const kept = zone.records.splice(0);
  const result = await system.ask(IMPORT, { file: file?.content ?? csv }).finally(() => zone.records.push(...kept));
  const expected = kept.map(({ type, name, content, data, priority, ttl, proxied, comment, tags }) =>
    compact({ type, name, content, data, priority, ttl, proxied, comment, tags }),
  );
  expect(new Set(result.approval.steps.map(({ after }) => after))).toEqual(new Set(expected));
  await system.decide(result, 'reject');
});

test.each(['DNS records of example.com', 'example.com DNS 레코드'])(
  'the CSV of the answer to %j imports as no change',
  async (conversation) => {
    await system.ask(conversation, { conversation });
    const { csv } = await system.ask('csv', { conversation });
    expect((await system.ask(IMPORT, { file: csv })).text).toMatch(/0 new, \d\d already there, 0 skipped/);
  },
);

test('the command line prints an export, and reads a file', async () => {
  const { stdout } = await system.cli(['ask', 'example.com 존 파일로 뽑아줘']);
  const imported = await system.cli(['ask', '--file', '-', IMPORT], `${stdout}typed A 192.0.2.79\n`);
  expect(imported.stdout).toMatch(/typed\.example\.com[^]*1 new, \d\d already there/);
});
