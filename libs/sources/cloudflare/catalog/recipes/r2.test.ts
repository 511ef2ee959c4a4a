import { expect, test } from 'vitest';
import { failure } from '#demo';
import { useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();

test.each(['us', 'fedramp', 'fedramp-high'])('a bucket in %s is listed, measured and found by name', async (place) => {
  const { ask, demo } = await start();
  const before = (await ask('r2.storage')).data.total_bytes;
  const name = 'resident-data';
  demo.account.fedramp = place !== 'us';
  demo.account.buckets.push({ ...demo.account.buckets[0], id: 'resident', name, jurisdiction: place });

  const listed = await ask('r2.buckets');
  expect(listed).toMatchObject({ complete: true, notices: [], data: { total: demo.account.buckets.length } });
  expect(listed.data.buckets).toContainEqual(expect.objectContaining({ name, jurisdiction: place }));
  const size = (await ask('r2.storage', { name })).data.total_bytes;
  expect(size).toBeGreaterThan(1e11);
  expect((await ask('r2.storage')).data.total_bytes).toBe(before + size);
  expect((await ask('r2.operations', { name })).data.total_requests).toBeGreaterThan(0);
  expect((await ask('r2.domains', { name })).data.total).toBe(1);
});

test.each([
  ['us', failure(403, 10_000, 'Authentication error')],
  ['fedramp', failure(503, 10_001, 'Internal error')],
])('a list of %s that fails is named as missing', async (place, reply) => {
  const { ask, demo } = await start();
  demo.intercept(({ headers }) => (headers['cf-r2-jurisdiction'] === place ? reply : undefined));
  const notices = [expect.stringContaining(`${place.toUpperCase()} buckets`)];
  expect(await ask('r2.buckets')).toMatchObject({ complete: false, notices });
});
