import { expect, test } from 'vitest';
import { HOUR, NOW, open } from '#test/cloudflare/demo-client';

const a = { type: 'A', name: 'new', content: '192.0.2.1' };

test('records are paged and filtered', async () => {
  const { get, zonePath } = await open();
  const path = `${zonePath('many-records.example')}/dns_records`;
  expect((await get(path)).result_info).toMatchObject({ count: 100, total_count: 600, total_pages: 6 });
  expect((await get(`${path}?name=www`)).result).toEqual([]);
  expect((await get(`${path}?name.exact=WWW.many-records.example`)).result).toHaveLength(1);
  expect((await get(`${path}?name.contains=host-01&type=TXT`)).result).toHaveLength(1);
});

test.each([
  [9005, { content: '192.0.2.256' }],
  [9006, { type: 'AAAA' }],
  [9007, { type: 'CNAME' }],
  [9000, { name: 'two words' }],
  [9021, { ttl: 59 }],
  [9004, { type: 'TXT', proxied: true }],
  [9100, { type: 'MX', content: 'mail.example.net' }],
  [9300, { tags: ['on:free'] }],
  [9313, { comment: 'x'.repeat(101) }],
  [1004, { type: 'CAA', content: '0 issue "ca.example"' }],
  [1004, { ttl: '300' }],
  [81_058, { name: 'VPN.example.net.', content: '203.0.113.7' }],
  [81_053, { type: 'CNAME', name: 'vpn', content: 'other.example' }],
  [81_054, { name: 'www' }],
])('error %i refuses %j', async (code, change) => {
  const { send, zonePath } = await open({ zones: 3 });
  const reply = await send('POST', `${zonePath('example.net')}/dns_records`, { ...a, ...change });
  expect(reply).toMatchObject({ status: 400, success: false, code });
});

test.each([
  [{ name: '@' }, { name: 'example.com' }],
  [{ name: 'www.example.org' }, { name: 'www.example.org.example.com' }],
  [{ name: '한글' }, { name: 'xn--bj0bj06e.example.com' }],
  [{ name: '10' }, { name: '10.example.com' }],
  [{ name: '*' }, { name: '*.example.com' }],
  [{ proxied: true, ttl: 300 }, { ttl: 1 }],
  [{ type: 'AAAA', content: '2001:DB8:0:0::25' }, { content: '2001:db8::25' }],
])('%j is stored as %j', async (change, stored) => {
  const { send, zonePath } = await open({ zones: 1 });
  const { result } = await send('POST', `${zonePath('example.com')}/dns_records`, { ...a, ...change });
  expect(result).toMatchObject(stored);
});

test('PATCH merges, PUT resets, and DELETE works once', async () => {
  let time = NOW;
  const { send, zonePath } = await open({ now: () => time });
  const records = `${zonePath('example.com')}/dns_records`;
  const { result: created } = await send('POST', records, { ...a, proxied: true, comment: 'ours', tags: ['a:b'] });
  const path = `${records}/${created.id}`;

  time += HOUR;
  const { result: patched } = await send('PATCH', path, { content: '192.0.2.2' });
  expect(patched).toEqual({ ...created, content: '192.0.2.2', modified_on: '2026-09-15T11:20:30.000000Z' });
  expect((await send('PUT', path, a)).result).toMatchObject({ proxied: false, comment: null, tags: [] });
  expect((await send('DELETE', path)).result).toEqual({ id: created.id });
  expect(await send('DELETE', path)).toMatchObject({ status: 404, code: 81_044 });
});

test('every seeded record passes the checks of a write', async () => {
  const { send, zonePath, account } = await open({ zones: 3 });
  for (const { name, records } of account.zones) {
    for (const record of records.filter(({ meta }) => !meta.read_only)) {
      const { result } = await send('PATCH', `${zonePath(name)}/dns_records/${record.id}`, {});
      expect(result).toEqual({ ...record, modified_on: expect.any(String) });
    }
  }
});
