import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { useCloudflareWriter } from '#test/cloudflare/writer';
import { PurgedUrl } from '../catalog/actions/purge.ts';
import { NewRecord } from '../catalog/actions/record.ts';

const start = useCloudflareWriter();

test('any name, TXT value and URL reaches the card and Cloudflare byte for byte', async () => {
  const { step, apply, writes } = await start();
  const name = fc.stringMatching(/^(\*\.)?(_?[a-z][a-z\d_-]{0,8}\.){1,2}example\.com$/);
  const content = fc.string({
    unit: fc.oneof(fc.stringMatching(/^[=_+/.*"\\ @-]$/), fc.string({ unit: 'grapheme', maxLength: 2 })),
    minLength: 1,
  });
  const url = fc.stringMatching(/^https:\/\/example\.com\/([!"$-)+-~]|\/\.\.\/|\?){0,24}$/);
  const isKept = fc.asyncProperty(name, content.filter(Boolean), url, async (...typed) => {
    const [record, purge] = [{ type: 'TXT', name: typed[0], content: typed[1] }, { files: [typed[2]] }];
    const { previews } = await apply(
      await step('POST', 'Z/dns_records', record),
      await step('POST', 'Z/purge_cache', purge),
    );
    expect(previews).toMatchObject([{ after: record }, { after: purge }]);
    expect(writes().slice(-2)).toMatchObject([{ body: record }, { body: purge }]);
  });
  await fc.assert(isKept, { seed: 1, numRuns: 25 });
});

test.each([
  ['Example.COM.', 'https://example.com/'],
  ['HTTP://example.com:80?A=1#top', 'http://example.com/?A=1'],
  ['https://한글.example/안내?q=%41', 'https://xn--bj0bj06e.example/%EC%95%88%EB%82%B4?q=%41'],
  ['example.com/go?to=https://example.org/a', 'https://example.com/go?to=https://example.org/a'],
  ['/a.js', undefined],
  ['//example.com/a.js', undefined],
  ['https://example.com\\a.js', undefined],
  ['https://example.com/a b', undefined],
  ['https://example.com/a\u0001', undefined],
  ['https://user@example.com/', undefined],
  ['ftp://example.com/a', undefined],
])('the URL %j is purged as %j', (typed, sent) => {
  expect(PurgedUrl.safeParse(typed).data).toBe(sent);
});

test('a URL that browsers spell differently says so', async () => {
  const { step, inspect } = await start();
  const { preview } = await inspect(await step('POST', 'Z/purge_cache', { files: ["https://example.com/?q=levi's"] }));
  expect(preview.warnings).toMatchObject([{ en: expect.stringContaining('https://example.com/?q=levi%27s') }]);
});

test.each([
  ['MX', '20 mx.example.com'],
  ['SRV', '20 5 5060 sip.example.com'],
])('the two priorities of an %s record must agree', (type, content) => {
  const read = (priority) => NewRecord.safeParse({ type, name: 'example.com', content, priority });
  expect(read(10).error.message).toContain('has the priority 20');
  expect(read(20).success).toBe(true);
});

test.each([
  ['https://example.com/img/', ['"purge everything under example.com/img/"']],
  ['https://example.com/', []],
])('a purge of %s says whether it leaves a folder cached', async (url, said) => {
  const { step, inspect } = await start();
  const { preview } = await inspect(await step('POST', 'Z/purge_cache', { files: [url] }));
  expect(preview.warnings.map(({ en }) => en)).toEqual(said.map((words) => expect.stringContaining(words)));
});
