import { expect, test } from 'vitest';
import { success } from '#demo';
import { useCloudflareReader } from '#test/cloudflare/reader';

const start = useCloudflareReader();
const numbers = (count: number) => Array.from({ length: count }, (_, id) => ({ id }));

test('numbered pages are as large as allowed, and the later ones are in flight together', async () => {
  const { demo, call, evidence } = await start({ zones: 120 });
  const together = Promise.withResolvers<void>();
  demo.intercept(async ({ query }) => {
    if (demo.requests.length === 3) together.resolve();
    if (query.page) await together.promise;
  });
  const zones = (await call('list', '/zones', { per_page: 1_000, page: 2 })) as { id: string }[];
  expect(new Set(zones.map(({ id }) => id)).size).toBe(120);
  expect(demo.requests.map(({ query }) => query.per_page)).toEqual(['50', '50', '50']);
  expect(evidence().complete).toBe(true);
});

test('a limit and a count read no more than they need', async () => {
  const { demo, api, account, evidence } = await start({ zones: 120 });
  expect(await api.list(account, '/zones', { limit: 3 })).toHaveLength(3);
  expect(await api.count(account, '/zones')).toBe(120);
  expect(demo.requests).toHaveLength(2);
  expect(evidence().complete).toBe(true);
});

test.each([
  ['r2/buckets', (rows: object[], cursor?: string) => success({ buckets: rows }, { cursor })],
  ['logs/audit', (rows: object[], after?: string) => success(rows, { cursors: { after } })],
])('the cursor of %s is followed', async (route, reply) => {
  const { demo, api, account } = await start();
  demo.intercept(({ query }) => {
    const from = Number(query.cursor ?? 0);
    return reply(numbers(25).slice(from, from + 10), from < 20 ? String(from + 10) : undefined);
  });
  expect(await api.list(account, `/accounts/${account.id}/${route}`, { jurisdiction: 'eu' })).toEqual(numbers(25));
  expect(demo.requests.map(({ headers }) => headers['cf-r2-jurisdiction'])).toEqual(['eu', 'eu', 'eu']);
});

test('a list without totals is read until a short page', async () => {
  const { demo, api, account } = await start();
  demo.intercept(({ query }) =>
    success(
      numbers(2_300)
        .slice((Number(query.page ?? 1) - 1) * 1_000)
        .slice(0, 1_000),
    ),
  );
  expect(await api.list(account, `/accounts/${account.id}/audit_logs`)).toEqual(numbers(2_300));
});

test.each([
  ['never ends', () => success([{}], { total_pages: 5_000 }), 'was cut after 200 rows'],
  ['goes round', () => success([{}], { cursor: 'same' }), 'was cut'],
  ['changes meanwhile', (page?: string) => success([{}], { total_pages: 2, total_count: page ? 3 : 2 }), 'changed'],
])('a list that %s is incomplete', async (_, reply, notice) => {
  const { demo, api, account, evidence } = await start();
  demo.intercept(({ query }) => reply(query.page));
  await api.list(account, '/zones');
  expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining(notice)] });
});

test('one object is not passed off as an empty list', async () => {
  const { demo, call } = await start();
  await expect(call('list', `/zones/${demo.account.zone('example.com').id}`)).rejects.toThrow('did not return a list');
});
