import { describe, expect, test } from 'vitest';
import { failure, firewallRows, PLANTED_SECRET, success } from '#demo';
import { lastHours, useDemoAccounts } from '#test/cloudflare/recipes';
import { has, is } from '../datasets/declaration.ts';
import { products } from './index.ts';

const start = useDemoAccounts();
const scope = ['example.com'];
const DENIED = failure(403, 10_000, 'Authentication error');

async function open() {
  const { read, demo } = await start();
  const column = async (name, form) => (await read(form)).data.items.map((item) => item[name]);
  const answerWith = (part, reply) => demo.intercept(({ path }) => (path.includes(part) ? reply : undefined));
  return { read, demo, column, answerWith };
}

test.each(products.map((product) => [product.name, product]))('every field of %s can be read', async (of, product) => {
  const { read } = await open();
  const zone = of === 'emailRoutes' ? 'example.org' : 'example.com';
  const show = Object.keys(product.fields);
  const where = of === 'tunnels' ? [is('name', 'office')] : [];
  const result = await read({ of, show, where, top: 3, ...(product.scope && { scope: [zone] }) }, { language: 'ko' });
  expect(result.complete).toBe(true);
  expect(Object.keys(result.data.items[0]).sort()).toEqual(show.sort());
  expect(JSON.stringify(result)).not.toContain(PLANTED_SECRET);
});

test.each([
  ['tunnels', ['old-datacenter', 'build-farm', 'office']],
  ['pools', ['tokyo', 'seoul']],
  ['pages', ['marketing', 'docs-site']],
  ['deployments', ['marketing', 'docs-site', 'api-gateway']],
  ['buckets', ['media-assets', 'public-docs', 'web-fonts', 'app-logs']],
])('%s begin with their exceptions', async (of, names) => {
  const { column } = await open();
  expect((await column('name', { of })).slice(0, names.length)).toEqual(names);
});

test.each(['buckets', 'tunnels', 'deployments'])('a misspelt name among %s is asked back', async (of) => {
  const { read } = await open();
  await expect(read({ of, where: [is('name', 'api-gatway')] })).rejects.toThrow('The nearest names are');
});

describe('buckets', () => {
  const of = 'buckets';

  test('a bucket with no size on record is unknown, and not taken to have objects', async () => {
    const { read } = await open();
    const { data, complete } = await read({ of, where: [is('objects', 0)] });
    expect([data.total, data.unknown, complete]).toEqual([0, 1, false]);
  });

  test('the usual lifecycle rule and a missing CORS policy count as none', async () => {
    const { column } = await open();
    expect(await column('lifecycle', { of, where: [has('lifecycle')] })).toEqual([['debug/* → delete after 30 days']]);
    expect(await column('name', { of, where: [has('cors')] })).toEqual(['media-assets', 'web-fonts']);
  });

  test('a bucket whose r2.dev address cannot be read is not called private', async () => {
    const { read, answerWith } = await open();
    answerWith('web-fonts/domains/managed', DENIED);
    const result = await read({ of, where: [is('name', 'web-fonts', 'sandbox'), is('public', 'off')] });
    expect(result).toMatchObject({ complete: false, data: { items: [{ name: 'sandbox' }], unknown: 1 } });
  });
});

describe('deployments', () => {
  const of = 'deployments';

  test('a long window is read past the first page', async () => {
    const { read, demo } = await open();
    const all = [...demo.account.workers, ...demo.account.projects].flatMap(({ deployments }) => deployments);
    expect(await read({ of, window: 'last 90 days', count: true })).toMatchObject({
      complete: true,
      data: { total: all.length },
    });
  });

  test('the live one is the newest that reached production', async () => {
    const { column, demo } = await open();
    const where = [is('name', 'marketing'), is('live', 'on')];
    expect(await column('id', { of, where, show: ['id'] })).toEqual([demo.account.projects[1].deployments[1].id]);
  });

  test('a build that has passed only its first stages is still running', async () => {
    const { column, demo } = await open();
    demo.account.projects[0].deployments[0].latest_stage = { name: 'build', status: 'success' };
    expect(await column('status', { of, where: [is('name', 'docs-site')], top: 1 })).toEqual(['running']);
  });

  test('without Pages Read, the Workers are listed and the gap is named', async () => {
    const { read, answerWith } = await open();
    answerWith('pages/projects', DENIED);
    const { data, complete, notices } = await read({ of, by: ['product'] });
    expect([complete, notices]).toEqual([false, [expect.stringContaining('Pages Read')]]);
    expect(data.groups).toMatchObject([{ product: 'worker' }]);
    await expect(read({ of, where: [is('name', 'marketing')] })).rejects.toThrow('Pages Read');
  });
});

test('a pool that fails in some places is degraded, and one without results is unknown', async () => {
  const { read, demo } = await open();
  const check = (healthy) => ({ healthy, origins: [{ '192.0.2.21': { healthy, failure_reason: 'timeout' } }] });
  const replies = [{ pop_health: { Seoul: check(true), Tokyo: check(false) } }, { pop_health: {} }];
  demo.intercept(({ path }) => (path.endsWith('/health') ? success(replies.shift()) : undefined));
  const ask = (name) => read({ of: 'pools', where: [is('name', name)] });
  expect((await ask('seoul')).data.items).toMatchObject([{ health: 'degraded', failing: ['192.0.2.21 (timeout)'] }]);
  expect(await ask('tokyo')).toMatchObject({ complete: false, notices: [expect.stringContaining('no results')] });
});

test('a load balancer names its pools, and a pool is found by a host that it serves', async () => {
  const { read, column } = await open();
  const show = ['fallback', 'affinity'];
  expect((await read({ of: 'loadBalancers', where: [is('pools', 'tokyo')], show })).data.items).toMatchObject([
    { name: 'lb.example.com', pools: ['seoul', 'tokyo'], fallback: ['seoul'], steering: 'off', affinity: 'cookie' },
  ]);
  const serving = (host) => column('name', { of: 'pools', where: [is('balancers', host)] });
  expect([await serving('example.com'), await serving('www.example.com')]).toEqual([['tokyo', 'seoul'], []]);
});

test('a tunnel is found by a host, and one that is configured on its machine is unknown', async () => {
  const { read } = await open();
  expect(await read({ of: 'tunnels', where: [is('hosts', 'runner.ci.example.com')] })).toMatchObject({
    complete: false,
    data: { items: [{ name: 'build-farm' }], unknown: 1 },
  });
});

test('an Access application is found by its host, with its policies and without their people', async () => {
  const { column } = await open();
  expect(await column('policies', { of: 'accessApps', where: [is('address', 'grafana.example.com')] })).toEqual([
    ['Staff (allow)'],
  ]);
});

test('a domain at another registrar is not said to have no expiry', async () => {
  const { read, column } = await open();
  const of = 'registrations';
  expect(await column('name', { of, where: [is('renews', 'off')] })).toEqual(['example.org']);
  await expect(read({ of, where: [is('name', 'example.net')] })).rejects.toThrow('own registrar');
});

test('an origin certificate is found by a host, and its expiry is a time', async () => {
  const { column } = await open();
  expect(await column('expires', { of: 'originCertificates', scope: ['api.example.com'] })).toEqual([
    '2039-03-08T08:30:00Z',
  ]);
});

test('Super Bot Fight Mode counts as Bot Fight Mode', async () => {
  const { column } = await open();
  expect(await column('zone', { of: 'zones', where: [is('botFightMode', 'on')] })).toEqual(['example.com']);
});

test('a redirect list is found by the host at either end', async () => {
  const { column } = await open();
  expect(await column('name', { of: 'lists', where: [is('item', 'example.org')] })).toEqual(['old_links']);
});

test('Workers are found by their triggers, and routes by a host', async () => {
  const { column } = await open();
  expect(await column('name', { of: 'workers', where: [has('cron')] })).toEqual(['nightly-report']);
  expect(await column('name', { of: 'workers', where: [is('domain', 'go.example.com')] })).toEqual(['link-shortener']);
  expect(await column('worker', { of: 'workerRoutes', scope: ['api.example.com'] })).toEqual(['api-gateway']);
  expect(await column('worker', { of: 'workerRoutes', scope: ['www.example.com'] })).toEqual([]);
});

test('a list is found by an address in one of its ranges', async () => {
  const { column } = await open();
  expect(await column('name', { of: 'lists', where: [is('item', '2001:db8:5::17')] })).toEqual(['office_ips']);
});

describe('email routes', () => {
  const to = (address) => ({ of: 'emailRoutes', where: [is('address', address), is('enabled', 'on')] });

  test('an address names its zone, and without a route in force it falls to the catch-all', async () => {
    const { read, column } = await open();
    expect((await read(to('Support@example.org'))).form.scope).toEqual(['example.org']);
    expect(await column('destination', to('support@example.org'))).toEqual([['helpdesk@example.com']]);
    expect(await column('destination', to('jobs@example.org'))).toEqual([['inbox@example.com']]);
    expect(await column('destination', to('jobs@example.com'))).toEqual([]);
  });

  test('no route is in force while Email Routing is off', async () => {
    const { column, demo } = await open();
    demo.intercept(({ path }) => (path.endsWith('email/routing') ? success({ enabled: false }) : undefined));
    expect(await column('destination', to('support@example.org'))).toEqual([]);
  });
});

describe('firewall events', () => {
  const of = 'firewallEvents';
  const logged = (demo, hours) => firewallRows(demo.account.zone('example.com'), lastHours(hours)).toReversed();

  test('an old event is found by its Ray ID in one call', async () => {
    const { read, demo } = await open();
    const { rayName, clientIP } = logged(demo, 72).at(-1);
    const form = { of, scope, where: [is('ray', `${rayName}-ICN`)] };
    await read(form);
    const before = demo.requests.length;
    expect((await read(form)).data.items).toMatchObject([{ ray: rayName, ip: clientIP }]);
    expect(demo.requests.length - before).toBe(1);
  });

  test('a Korean path is found by how it starts, though the log has it percent-encoded', async () => {
    const { column, demo } = await open();
    demo.intercept(async ({ path, body }, proceed) => {
      if (path !== '/graphql') return;
      expect(JSON.stringify(body.variables)).toContain(encodeURI('/행사'));
      const event = { datetime: '2026-11-03T09:00:00Z', clientRequestPath: encodeURI('/행사/1') };
      (await proceed()).body.data.viewer.zones[0].rows0 = [event];
    });
    const where = [{ field: 'path', op: 'startsWith', values: ['/행사'] }];
    expect(await column('path', { of, scope, where })).toEqual(['/행사/1']);
  });

  test.each([
    [is('action', 'challenge'), ({ action }) => action.endsWith('challenge')],
    [is('ip', '203.0.113.64/27'), ({ clientIP }) => /^203\.0\.113\.(6[4-9]|[78]\d|9[0-5])$/.test(clientIP)],
    [{ ...is('country', 'CN'), not: true }, ({ clientCountryName }) => clientCountryName !== 'CN'],
    [
      { field: 'path', op: 'startsWith', values: ['/wp'] },
      ({ clientRequestPath }) => clientRequestPath.startsWith('/wp'),
    ],
  ])('the newest with %j are those of the log', async (condition, holds) => {
    const { column, demo } = await open();
    const expected = logged(demo, 24).filter(holds).slice(0, 5);
    expect(expected).toHaveLength(5);
    const form = { of, scope, where: [condition], top: 5, window: 'last 24 hours' };
    expect(await column('ray', form)).toEqual(expected.map(({ rayName }) => rayName));
  });
});
