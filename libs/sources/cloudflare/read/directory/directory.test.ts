import { expect, test } from 'vitest';
import { failure, success } from '#demo';
import { useCloudflareReader } from '#test/cloudflare/reader';

const start = useCloudflareReader();

test('one zone among hundreds costs one call, and then none', async () => {
  const { demo, api, open } = await start({ zones: 300 });
  expect(await api.zone('example.org')).toMatchObject({ id: demo.account.zone('example.org').id, plan: 'pro' });
  await open().api.zone('EXAMPLE.org');
  expect(demo.requests).toHaveLength(1);
});

test('many names cost one list, not a call each', async () => {
  const { demo, api } = await start({ zones: 100 });
  await Promise.all(demo.account.zones.map(({ name }) => api.zone(name)));
  expect(demo.requests.length).toBeLessThanOrEqual(8);
});

test('every spelling finds the longest zone, from a cold directory and a warm one', async () => {
  const { demo, open, replica } = await start();
  demo.account.zones[8]!.name = 'shop.example.com';
  const cases = {
    ' "Example.COM." ': 'example.com',
    'https://user@www.example.com:8443/a?b=c.example.org': 'example.com',
    '<http://example.net|example.net>': 'example.net',
    '*.example.org': 'example.org',
    '_dmarc.example.org': 'example.org',
    'a.b.c.d.e.f.g.h.shop.example.com': 'shop.example.com',
    'myshop.example.com': 'example.com',
    [`www.${'한글'.normalize('NFD')}.example`]: 'xn--bj0bj06e.example',
    [demo.account.zone('example.net').id]: 'example.net',
  };
  const warm = open();
  await warm.api.directory();
  for (const [spelling, name] of Object.entries(cases)) {
    expect(await open({}, replica()).api.zone(spelling), spelling).toMatchObject({ name });
    expect(await warm.api.zone(spelling), spelling).toMatchObject({ name });
  }
});

test('an unknown zone asks back with the nearest names, and is found once it exists', async () => {
  const { demo, api } = await start();
  await expect(api.zone('www.exampel.com')).rejects.toThrow(/Did you mean example\.com/);
  await expect(api.zone('???')).rejects.toMatchObject({ failure: 'clarify' });
  await expect(api.zone('fresh.example')).rejects.toMatchObject({ failure: 'clarify' });
  demo.account.zones[8]!.name = 'fresh.example';
  expect(await api.zone('fresh.example')).toMatchObject({ name: 'fresh.example' });
  expect((await api.directory()).map(({ name }) => name)).toContain('fresh.example');
});

test("no zones at all points to the token's scope", async () => {
  const { api, call, evidence } = await start({ zones: 0 });
  await expect(api.zone('example.com')).rejects.toThrow("token's scope");
  await call('list', '/zones');
  expect(evidence().notices.join()).toContain("token's scope");
});

test('requests share one load, and survive the one that began it giving up', async () => {
  const { demo, open } = await start();
  const first = new AbortController();
  demo.intercept(() => (demo.requests.length === 1 ? (first.abort(), 'hang') : undefined));
  const [abandoned, ...others] = await Promise.allSettled(
    [open({ signal: first.signal }), open(), open()].map(({ api }) => api.directory()),
  );
  expect(abandoned?.status).toBe('rejected');
  expect(others).toMatchObject([{ value: { length: 12 } }, { value: { length: 12 } }]);
  expect(demo.requests).toHaveLength(2);
});

test('the cache is no way round a grant', async () => {
  const { api, open } = await start();
  await Promise.all([api.directory(), api.accounts()]);
  const outsider = open({ sources: [] });
  for (const read of [outsider.api.directory(), outsider.api.zone('example.com'), outsider.api.accounts()]) {
    await expect(read).rejects.toThrow('not granted');
  }
  expect(await outsider.session.constants()).toEqual({ accountId: null });
});

test('the account id is discovered, from zones if accounts cannot be listed, and costs nothing when set', async () => {
  const { demo, session, open, replica } = await start();
  expect(await session.constants()).toEqual({ accountId: demo.accountId });
  demo.intercept(({ path }) => (path === '/accounts' ? failure(403, 9109, 'Unauthorized') : undefined));
  expect(await open({}, replica()).session.constants()).toEqual({ accountId: demo.accountId });

  const configured = await start({ variables: { CLOUDFLARE_ACCOUNT_ID: ' abc1 ' } });
  expect(await configured.session.constants()).toEqual({ accountId: 'abc1' });
  expect(configured.demo.requests).toEqual([]);
});

test.each([
  ['is no route', () => failure(404, 7000, 'No route for that URI')],
  ['names only an account that has none of them', () => success([{ id: 'a'.repeat(32) }])],
])('every zone is listed when the list of accounts %s', async (_, reply) => {
  const { demo, session } = await start();
  demo.intercept(({ path }) => (path === '/accounts' ? reply() : undefined));
  const { data } = await session.runRecipe('zones.list', {});
  expect(data).toMatchObject({ total: 12, zones: Array.from({ length: 12 }, () => ({ account: demo.account.name })) });
});

test('an instance that fails spoils a fleet answer, but not one about a zone elsewhere', async () => {
  const { eu, api, evidence } = await start({ second: {} });
  eu!.intercept(() => failure(403, 9109, 'Invalid access token'));
  await api.zone('example.com');
  expect(evidence().complete).toBe(true);
  expect(await api.directory()).toHaveLength(12);
  expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringContaining('"eu" is left out')] });
});
