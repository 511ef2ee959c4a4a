import { describe, expect, test } from 'vitest';
import { success } from '#demo';
import { useCloudflareReader } from '#test/cloudflare/reader';

const start = useCloudflareReader();
const asOf = '2026-09-15T12:00:00Z';
const now = () => Date.parse(asOf);

const traffic = (rest: string, fields = 'count dimensions { clientCountryName }') =>
  `query ($tags: [string!], $from: Time, $to: Time) { viewer { zones(filter: {zoneTag_in: $tags}) {
    rows: httpRequestsAdaptiveGroups(filter: {datetime_geq: $from, datetime_lt: $to}, ${rest}) { ${fields} } } } }`;
const morning = { from: '2026-09-15T06:00:00Z', to: '2026-09-15T09:00:00Z' };

test('a zone is read afresh each time', async () => {
  const { demo, call } = await start();
  expect(await call('zone', 'www.example.com')).toMatchObject({ name: 'example.com', paused: false });
  demo.account.zone('example.com').paused = true;
  expect(await call('zone', 'www.example.com')).toMatchObject({ paused: true });
});

test('a list keeps only the fields that were named', async () => {
  const { call } = await start();
  expect(
    await call('list', '/zones', { name: 'example.org' }, ['name', 'plan.legacy_id', 'nope', '__proto__']),
  ).toEqual([{ name: 'example.org', plan: { legacy_id: 'pro' } }]);
  await expect(call('list', '/zones', {}, 7)).rejects.toThrow('fields must be');
});

test('refused calls are on record and never sent', async () => {
  const { demo, call, evidence } = await start();
  await expect(call('request', { method: 'DELETE', path: '/zones/a1' })).rejects.toThrow('never deletes');
  await expect(call('request', { method: 'POST', path: '/zones', body: {} })).rejects.toThrow('may only read');
  await expect(call('list', '/user/tokens')).rejects.toThrow('never reads credentials');
  await expect(call('graphql', 'mutation { a }')).rejects.toThrow('Only GraphQL queries');
  expect(evidence().calls.map(({ outcome }) => outcome)).toEqual(Array(4).fill('refused'));
  expect(demo.requests).toEqual([]);
});

test('secrets are masked before a program sees them', async () => {
  const { demo, call } = await start();
  demo.intercept(({ path }) => (path.includes('pages') ? success([{ env_vars: { KEY: { value: 'a' } } }]) : undefined));
  expect(await call('list', `/accounts/${demo.accountId}/pages/projects`)).toEqual([
    { env_vars: { KEY: { value: '[hidden]' } } },
  ]);
});

test('a list of buckets says that it covers one jurisdiction', async () => {
  const { demo, call, evidence } = await start();
  await call('list', `/accounts/${demo.accountId}/r2/buckets`);
  expect(evidence().notices.join()).toContain('one jurisdiction');
});

test('one page of a longer list is noted', async () => {
  const { open } = await start({ zones: 30 });
  const read = async (query: object) => {
    const { call, evidence } = open();
    await call('request', { path: '/zones', query });
    return evidence();
  };
  expect(await read({})).toMatchObject({ complete: false, notices: [expect.stringContaining('first page')] });
  expect(await read({ page: 2 })).toMatchObject({ notices: [expect.stringContaining('several pages')] });
  expect(await read({ per_page: 50 })).toMatchObject({ complete: true, notices: [] });
});

test('a program that makes many calls gives way, and a small one goes ahead', async () => {
  const { open } = await start({ policy: { requestsPer5Minutes: 30 } });
  const over = new AbortController();
  const scan = open({ signal: over.signal });
  for (let calls = 0; calls < 25; calls++) await scan.call('request', { path: '/zones' });
  const waiting = scan.call('request', { path: '/zones' }).catch(() => 'abandoned');
  await expect.poll(() => scan.progress).toHaveLength(1);
  expect(await open().call('list', '/zones')).toHaveLength(12);
  over.abort();
  expect(await waiting).toBe('abandoned');
});

describe('analytics', () => {
  test.each([
    ['limit: 500', undefined, morning, true, undefined],
    ['limit: 1', 'count', morning, true, undefined],
    ['limit: 2, orderBy: [count_DESC]', undefined, morning, true, 'only the top 2'],
    ['limit: 2', undefined, morning, false, 'filled its limit'],
    ['limit: 2, orderBy: [clientCountryName_ASC]', undefined, morning, false, 'filled its limit'],
    ['limit: 500', undefined, { from: morning.from, to: asOf }, true, 'unsettled'],
    ['limit: 500', undefined, { from: '2026-09-15T11:55:00Z', to: asOf }, false, 'unsettled'],
  ])('%s %s %j', async (rest, fields, window, complete, notice) => {
    const { demo, open } = await start({ now });
    const { call, evidence } = open({ asOf });
    const data = await call('graphql', traffic(rest, fields), {
      tags: [demo.account.zone('example.com').id],
      ...window,
    });
    expect(data).toHaveProperty('viewer.zones.0.rows.0.count');
    expect(evidence()).toMatchObject({
      complete,
      windows: [window],
    });
    expect(evidence().notices.join()).toMatch(notice ?? /^$/);
  });

  test('a zone that Cloudflare leaves out is noticed', async () => {
    const { demo, call, evidence } = await start();
    demo.intercept(() => ({ status: 200, body: { data: { viewer: { zones: [{ rows: [] }] } }, errors: null } }));
    await call('graphql', traffic('limit: 5'), { tags: ['a1', 'b2'], ...morning });
    expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining('1 zone')] });
  });
});

test('with two instances, each call goes to the one that owns what it names', async () => {
  const { demo, eu, open } = await start({ now, second: { now } });
  const { call, evidence } = open({ asOf });
  const [home, abroad] = [demo.account.zones[0]!, eu!.account.zones[0]!];
  const instanceOf = (read: Promise<unknown>) => read.then(() => evidence().calls.at(-1)?.instance);

  expect(await instanceOf(call('list', `/zones/${abroad.id}/dns_records`))).toBe('eu');
  expect(await instanceOf(call('zone', abroad.name))).toBe('eu');
  expect(await instanceOf(call('zone', home.name))).toBe('default');
  expect(await instanceOf(call('request', { path: `/accounts/${eu!.accountId}` }))).toBe('eu');
  expect(await instanceOf(call('graphql', traffic('limit: 500'), { tags: [abroad.id], ...morning }))).toBe('eu');
  expect(await call('list', '/zones')).toHaveLength(20);
  expect(await call('request', { path: `/zones?name=${abroad.name}` })).toMatchObject({ result: [{ id: abroad.id }] });
  await expect(call('graphql', traffic('limit: 5'), { tags: [home.id, abroad.id], ...morning })).rejects.toThrow(
    'one token',
  );
});
