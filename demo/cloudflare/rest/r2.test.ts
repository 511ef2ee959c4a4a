import { expect, test } from 'vitest';
import { open } from '#test/cloudflare/demo-client';

test('buckets come by cursor, one jurisdiction at a time', async () => {
  const { get, accountPath } = await open();
  const path = `${accountPath}/r2/buckets`;
  const first = await get(path);
  const second = await get(`${path}?cursor=${first.result_info.cursor}`);
  const eu = await get(path, { 'cf-r2-jurisdiction': 'eu' });
  expect([first, second, eu].map(({ result }) => result.buckets.length)).toEqual([20, 3, 2]);
  expect(second.result_info).toBeUndefined();
  expect((await get(`${path}/gdpr-exports`)).code).toBe(10_006);
  expect((await get(`${path}?cursor=wrong`)).status).toBe(400);
});

test('a bucket needs a valid, free name, and goes only when empty', async () => {
  const { send, get, accountPath } = await open();
  const path = `${accountPath}/r2/buckets`;
  expect((await send('POST', path, { name: 'Bad_Name' })).code).toBe(10_005);
  expect((await send('POST', path, { name: 'media-assets' })).code).toBe(10_004);
  expect((await send('DELETE', `${path}/media-assets`)).code).toBe(10_008);

  await send('POST', path, { name: 'fresh', locationHint: 'weur' });
  expect((await get(`${path}/fresh`)).result).toMatchObject({ location: 'WEUR', storage_class: 'Standard' });
  await send('DELETE', `${path}/fresh`);
  expect((await get(`${path}/fresh`)).status).toBe(404);
});

test('a custom domain brings a read-only DNS record, and takes it away again', async () => {
  const { send, get, accountPath, zonePath, account } = await open();
  const zone = account.zone('example.com');
  const path = `${accountPath}/r2/buckets/avatars/domains/custom`;
  const attach = (domain) => send('POST', path, { domain, zoneId: zone.id, enabled: true });
  expect((await attach('cdn.example.org')).code).toBe(10_051);
  expect((await attach('media.example.com')).code).toBe(10_052);
  expect((await attach('www.example.com')).code).toBe(10_056);

  const before = [...zone.records];
  await attach('cdn.example.com');
  expect((await send('DELETE', `${zonePath('example.com')}/dns_records/${zone.records.at(-1).id}`)).code).toBe(1043);
  await send('PUT', `${path}/cdn.example.com`, { minTLS: '1.2' });
  expect((await get(path)).result.domains).toMatchObject([
    { enabled: true, minTLS: '1.2', status: { ssl: 'initializing' } },
  ]);

  await send('DELETE', `${path}/cdn.example.com`);
  expect((await get(`${path}/cdn.example.com`)).status).toBe(404);
  expect(zone.records).toEqual(before);
});
