import { expect, test } from 'vitest';
import { failure, success } from '#demo';
import { useCloudflareReader } from '#test/cloudflare/reader';

const start = useCloudflareReader();
const QUERY = '{ viewer { budget } }';
const graphqlError = (message: string) => ({ status: 200, body: { data: null, errors: [{ message }] } });

test.each([
  [failure(403, 10_000, 'Authentication error'), 'cloudflare_denied', '"Zone Read"'],
  [failure(403, 9109, 'Invalid access token'), 'cloudflare_token', 'expired'],
  [failure(400, 7003, 'Could not route'), 'cloudflare_not_found', '7003'],
  [failure(200, 1004, 'x'.repeat(50_000)), 'cloudflare_rejected', /^.{0,700}$/],
])('a refusal is explained and not retried: %#', async (reply, code, text) => {
  const { demo, api, account } = await start();
  demo.intercept(() => reply);
  const failed = api.get(account, '/zones');
  await expect(failed).rejects.toMatchObject({ code });
  await expect(failed).rejects.toThrow(text);
  expect(demo.requests).toHaveLength(1);
});

test.each([
  ['zone "a" cannot request a time range wider than 1d, but spans 1w', { exceeded: 'width', limitSeconds: 86_400 }],
  ['cannot request data older than 4w4d', { code: 'cloudflare_window', exceeded: 'age', limitSeconds: 2_764_800 }],
  ["zone 'a' does not have access to the path", { code: 'cloudflare_plan' }],
  ['zones [a] are not authorized', { code: 'cloudflare_denied' }],
  ['unknown field "x"', { code: 'cloudflare_rejected' }],
])('a GraphQL error in HTTP 200 throws: %s', async (message, expected) => {
  const { demo, api, account } = await start();
  demo.intercept(() => graphqlError(message));
  await expect(api.graphql(account, QUERY, {})).rejects.toMatchObject(expected);
});

test('a dropped connection and a 503 are retried within one call', async () => {
  const { demo, api, account, evidence } = await start();
  const faults = ['drop' as const, failure(503, 0, 'down')];
  demo.intercept(() => faults.shift());
  expect(await api.get(account, '/zones')).toHaveLength(12);
  expect(evidence().calls).toMatchObject([{ outcome: 'ok' }]);
});

test('a page that is not an envelope is a failure, after three tries', async () => {
  const { demo, api, account } = await start();
  demo.intercept(() => ({ status: 200, body: '<html>' }));
  await expect(api.list(account, '/zones')).rejects.toMatchObject({ code: 'cloudflare_unavailable' });
  expect(demo.requests).toHaveLength(3);
});

test('a short 429 is waited out, and a lock-out stops every replica at once', async () => {
  const { demo, api, account, open, replica } = await start();
  const throttled = (seconds: string) => ({ ...failure(429, 971, 'Please wait'), headers: { 'retry-after': seconds } });
  const replies = [throttled('0.05'), success([]), throttled('300')];
  demo.intercept(() => replies.shift());
  expect(await api.get(account, '/zones')).toEqual([]);
  await expect(api.get(account, '/zones')).rejects.toThrow('about 5 minutes');
  await expect(open({}, replica()).api.graphql(account, QUERY, {})).rejects.toMatchObject({ code: 'rate_limited' });
  expect(demo.requests).toHaveLength(3);
});

test('when Cloudflare says that little is left, scans wait and small reads go', async () => {
  const { demo, api, account, progress } = await start();
  demo.intercept(() => ({ ...success([]), headers: { ratelimit: '"other";r=0;t=300, "default";r=100;t=275' } }));
  await api.warnIfSlow(account, { rest: 300 });
  expect(progress).toEqual([]);
  await api.get(account, '/zones');
  await api.warnIfSlow(account, { rest: 300 });
  expect(progress[0]?.en).toContain('rate limit');
  expect(await api.get(account, '/zones')).toEqual([]);
});

test("a look-up that one person's share refuses does not fail another's", async () => {
  const { open } = await start({ zones: 12, policy: { requestsPer5Minutes: 30 } });
  const greedy = open({ person: 'ann' });
  for (let calls = 0; calls < 27; calls++) await open({ person: 'ann' }).call('request', { path: '/zones' });
  const [own, other] = await Promise.allSettled([
    greedy.api.zone('example.com'),
    open({ person: 'bob' }).api.zone('example.com'),
  ]);
  expect(own).toMatchObject({ reason: { code: 'rate_limited' } });
  expect(other).toMatchObject({ value: { name: 'example.com' } });
});

test('a phase without a ruleset has no rules, but a denial or an unknown zone is an error', async () => {
  const { demo, api, account, call, evidence } = await start();
  const path = '/zones/a1/rulesets/phases/http_request_cache_settings/entrypoint';
  let reply = failure(404, 10_003, 'could not find entrypoint ruleset');
  demo.intercept(() => reply);
  expect(await api.get(account, path)).toBeNull();
  expect(await call('request', { path })).toMatchObject({ result: { rules: [] } });
  expect(await call('list', path)).toEqual([]);
  expect(evidence().complete).toBe(true);

  for (reply of [failure(403, 10_000, 'Authentication error'), failure(404, 7003, 'Could not route')]) {
    await expect(api.get(account, path)).rejects.toThrow('Cloudflare said');
  }
});
