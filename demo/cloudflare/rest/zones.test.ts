import { expect, test } from 'vitest';
import { open } from '#test/cloudflare/demo-client';

test('zones come in pages of 5 to 50, empty past the end', async () => {
  const { get } = await open();
  expect((await get('/zones')).result_info).toEqual({
    page: 1,
    per_page: 20,
    count: 20,
    total_count: 300,
    total_pages: 15,
  });
  expect((await get('/zones?page=16')).result).toEqual([]);
  for (const query of ['per_page=4', 'per_page=51', 'page=0', 'page=x']) {
    expect((await get(`/zones?${query}`)).status, query).toBe(400);
  }
});

test('the name filter is exact, and an internationalized name comes back in Unicode', async () => {
  const { get } = await open();
  expect((await get('/zones?name=example')).result).toEqual([]);
  expect((await get('/zones?name=starts_with:example.')).result).toHaveLength(3);
  expect((await get('/zones?name=xn--bj0bj06e.example')).result).toMatchObject([{ name: '한글.example' }]);
});

test('a new zone is a root domain that the account lacks, and starts pending and empty', async () => {
  const { send, get, accountId } = await open();
  const add = (name) => send('POST', '/zones', { name, account: { id: accountId } });
  expect((await add('example.com')).code).toBe(1061);
  expect((await add('www.fresh.example')).code).toBe(1116);
  expect((await add('fresh.example/path')).code).toBe(1002);

  const { result } = await add('Fresh.example');
  expect(result).toMatchObject({ name: 'fresh.example', status: 'pending', plan: { legacy_id: 'free' } });
  expect((await get(`/zones/${result.id}/dns_records`)).result_info).toMatchObject({ total_count: 0, total_pages: 1 });
});

test('settings are checked, and a bulk change is all or nothing', async () => {
  const { send, get, zonePath } = await open();
  const path = `${zonePath('example.com')}/settings`;
  const items = [
    { id: 'ssl', value: 'off' },
    { id: 'brotli', value: true },
  ];
  expect((await send('PATCH', path, { items })).code).toBe(1007);
  expect((await get(`${path}/ssl`)).result).toEqual({ id: 'ssl', value: 'strict', editable: true, modified_on: null });
  expect((await get(`${path}/ssl_mode`)).code).toBe(1003);
  await send('PATCH', `${path}/ssl`, { value: 'full' });
  expect((await get(path)).result).toContainEqual(expect.objectContaining({ id: 'ssl', value: 'full' }));
});

test('certificate packs that are not active show only when asked for', async () => {
  const { get, zonePath } = await open();
  const path = `${zonePath('example.net')}/ssl/certificate_packs`;
  expect((await get(path)).result).toHaveLength(1);
  expect((await get(`${path}?status=all`)).result).toHaveLength(3);
});

test('a purge has one kind and a limited size', async () => {
  const { send, zonePath, account } = await open();
  const purge = (body) => send('POST', `${zonePath('example.net')}/purge_cache`, body);
  const files = ['https://example.net/app.js'];
  expect((await purge({ files, purge_everything: true })).code).toBe(1012);
  expect((await purge({ files: ['/app.js'] })).code).toBe(1012);
  expect((await purge({ files: Array(101).fill(files[0]) })).code).toBe(1094);
  await purge({ files });
  expect(account.zone('example.net').purges).toEqual([{ files }]);
});

test('both audit logs show a write, and the second needs a period', async () => {
  const { send, get, zonePath, accountPath } = await open();
  const v2 = `${accountPath}/logs/audit?since=2026-09-01&before=2026-09-16`;
  expect((await get(`${accountPath}/logs/audit`)).status).toBe(400);
  expect((await get(v2)).result[7].resource.response).toEqual([]);

  await send('PATCH', `${zonePath('example.org')}/settings/ssl`, { value: 'off' });
  const [newest] = (await get(`${v2}&zone_name=example.org`)).result;
  expect(newest).toMatchObject({ action: { type: 'update' }, resource: { id: 'ssl', response: { value: 'off' } } });
  const [old] = (await get(`${accountPath}/audit_logs`)).result;
  expect(old).toMatchObject({ id: newest.id, oldValue: expect.stringContaining('flexible') });
});

test('the audit log shows a write only after its lag, with the token that made it', async () => {
  let now = Date.UTC(2026, 8, 15);
  const { send, get, zonePath, accountPath } = await open({ zones: 3, now: () => now, auditLagMs: 60_000 });
  const { id } = (await send('GET', '/user/tokens/verify')).result;
  const v2 = `${accountPath}/logs/audit?since=2026-09-15&before=2026-09-16`;
  await send('PATCH', `${zonePath('example.org')}/settings/ssl`, { value: 'off' });

  now += 59_000;
  expect((await get(v2)).result).toEqual([]);
  expect((await get(`${accountPath}/audit_logs?since=2026-09-15`)).result).toEqual([]);
  now += 1000;
  expect((await get(`${v2}&actor_token_id=${id}`)).result).toMatchObject([
    { action: { time: '2026-09-15T00:00:00.000Z' }, actor: { token_id: id, token_name: 'write' } },
  ]);
  expect((await get(`${v2}&actor_token_name.not=write`)).result).toEqual([]);
});
