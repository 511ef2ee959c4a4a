import { describe, expect, test } from 'vitest';
import { r2StorageRows, trafficRows } from '#demo';
import { lastHours, NOW, sum, useDemoAccounts, visitorRows } from '#test/cloudflare/recipes';
import { catalog } from '../../index.ts';
import { storedAddresses } from '../datasets/addresses.ts';

const start = useDemoAccounts();
const ZONE = 'many-records.example';
const traffic = (parts, zone = ZONE) => ({ of: 'traffic', scope: [zone], ...parts });
const is = (field, ...values) => ({ field, op: 'is', values });
const count = (rows) => sum(rows, (row) => row.count);
const between = (from, to) => ({ since: Date.parse(from), until: Date.parse(to) });

test('an answer gives the figure and its conditions, the difference, the movers, both windows and both lines', async () => {
  const { read, demo } = await start();
  const form = traffic({ where: [is('status', '5xx')], window: 'today', compare: 'yesterday' });
  const errors = (window) =>
    count(visitorRows(demo.account.zone(ZONE), window).filter((row) => row.edgeResponseStatus >= 500));
  const now = errors(between('2026-11-03', '2026-11-03T09:20Z'));
  const before = errors(between('2026-11-02', '2026-11-02T09:20Z'));

  const { data, answer } = await read({ ...form, by: ['path'] }, { timezone: 'UTC' });
  expect(data.total).toEqual({ requests: now, before: { requests: before }, change: now - before });
  expect(answer.headline).toContain(`${now} requests on ${ZONE} (status 5xx), against ${before}:`);
  expect(answer.facts.map(({ label }) => label)).toEqual(['Biggest movers', 'Window', 'Compared with']);
  expect(answer.facts[2].value).toBe('2026-11-02 00:00 – 2026-11-02 09:20 (UTC)');
  const sizes = (groups) => groups.map(({ change }) => Math.abs(change));
  expect(sizes(data.movers)).toEqual(
    sizes(data.groups)
      .sort((a, b) => b - a)
      .slice(0, 3),
  );

  const [{ points, compared }] = (await read({ ...form, grain: '1h' }, { timezone: 'UTC' })).answer.series;
  expect(compared.points.map(({ at }) => at)).toEqual(points.map(({ at }) => at));
  expect([points, compared.points].map((line) => sum(line, ({ value }) => value))).toEqual([now, before]);
});

test('a peak rate is that of a whole minute', async () => {
  const { read, demo } = await start();
  const { data } = await read(traffic({ show: ['perSecond'], window: 'last 1 hour', grain: '1m', top: 1 }));
  const minutes = Map.groupBy(visitorRows(demo.account.zone(ZONE), lastHours(1)), ({ time }) =>
    Math.floor(time / 60_000),
  );
  expect(data.groups[0].perSecond).toBe(Math.max(...[...minutes.values()].map(count)) / 60);
});

test('the quietest hour is a whole one', async () => {
  const { read } = await start();
  const { data } = await read(traffic({ grain: '1h', order: { direction: 'asc' } }));
  expect(data.points.filter(({ partial }) => partial)).toHaveLength(2);
  expect(data.groups.map(({ partial }) => partial)).toEqual(Array(23).fill(false));
});

describe('months', () => {
  test('both sides of a comparison come from the daily totals, in one call', async () => {
    const { read, demo } = await start();
    await read(traffic({ window: 'last 1 hour' }));
    const form = traffic({ where: [is('country', 'JP')], window: 'this month', compare: 'last month' });
    const { data, calls } = await read(form, { timezone: 'Asia/Seoul' });
    const japan = (window) =>
      count(trafficRows(demo.account.zone(ZONE), window).filter((row) => row.clientCountryName === 'JP'));
    // The running day is left out of both.
    expect(data.total.requests).toBe(japan(between('2026-11-01', '2026-11-03')));
    expect(data.total.before.requests).toBe(japan(between('2026-10-01', '2026-10-03')));
    expect(calls).toHaveLength(1);
  });

  test('a day is named by its own date, and what the totals lack is refused with what they have', async () => {
    const { read } = await start();
    const days = { window: '2026-09-10 to 2026-09-10', grain: '1d', top: 1 };
    expect((await read(traffic(days), { timezone: 'America/Los_Angeles' })).answer.headline).toMatch(
      / is 2026-09-10: /,
    );
    const { phrase } = await read(traffic({ window: '2026-09', by: ['path'] })).catch((error) => error);
    expect(phrase.en).toMatch(/31 days.*only daily totals/);
    expect(phrase.ko).not.toMatch(/[a-z]/);
  });
});

describe('what a plan lacks', () => {
  test("is named in the asker's words", async () => {
    const { read } = await start();
    const { phrase } = await read(traffic({ show: ['ttfbP95'] }, 'example.net')).catch((error) => error);
    expect(phrase.en).toContain('The Free plan of example.net does not include p95 TTFB');
    expect(phrase.ko).toContain('example.net의 Free 플랜에서는 TTFB p95');
  });

  test('leaves out only the zones of that plan, without a call for each', async () => {
    const { read, demo } = await start({ zones: 40 });
    const { data, complete, notices } = await read({ of: 'traffic', by: ['asn'], window: 'last 1 hour' });
    const free = demo.account.zones.filter(({ plan }) => plan === 'free').map(({ name }) => name);
    expect([data.coverage.failed, complete]).toEqual([free.sort(), false]);
    expect(notices.join()).toContain('does not include ASN');
    expect(demo.requests.filter(({ path }) => path === '/graphql').length).toBeLessThanOrEqual(5);
  });
});

describe('figures that cannot be merged', () => {
  test('several zones each get their own', async () => {
    const { read } = await start();
    const { form, data } = await read({ of: 'traffic', show: ['visitors'], scope: [ZONE, '한글.example'] });
    expect([form.by, data.total.visitors, data.groups.length]).toEqual([['zone'], null, 2]);
  });

  test('the visitors of a host are visits, and the form that comes back says so', async () => {
    const { read } = await start();
    const { form, notices } = await read(traffic({ show: ['visitors'] }, `www.${ZONE}`));
    expect([form.show, notices.join()]).toEqual([['visits'], expect.stringContaining('visits instead')]);
  });
});

test('a hit ratio behind a Worker is incomplete', async () => {
  const { read } = await start();
  const { data, complete, notices } = await read(traffic({ show: ['hitRatio'], where: [is('path', '/blog')] }));
  expect([data.total, complete]).toEqual([{ hitRatio: 0, hitRatioUnknown: 100 }, false]);
  expect(notices.join()).toContain('no cache status');
});

test("the days' growth adds up to the window's", async () => {
  const { read, demo } = await start();
  const { data } = await read({
    of: 'storage',
    show: ['growth'],
    where: [is('bucket', 'GDPR-exports')],
    window: 'last 5 days',
    grain: '1d',
  });
  const sizes = r2StorageRows(demo.account, lastHours(120))
    .filter(({ bucketName }) => bucketName === 'eu_gdpr-exports')
    .map((row) => row.payloadSize + row.metadataSize);
  expect(data.total.growth).toBe(sizes.at(-1) - sizes[0]);
  expect(sum(data.points, ({ growth }) => growth)).toBe(data.total.growth);
});

test.each([
  [is('status', 'teapot'), 'not a status code'],
  [{ field: 'status', op: 'contains', values: ['5'] }, 'cannot be matched in part'],
  [is('ip', '203.0.113'), 'not an IP address'],
  [is('ip', '203.0.113.0/33'), 'not an IP address'],
  [is('ip', '2001:db8::/64'), 'cannot select exactly'],
  [{ field: 'path', op: 'contains', values: ['50%'] }, 'cannot search inside text'],
  [is('zone', 'exmaple.com'), 'Did you mean example.com'],
])('%j is refused with its cause', async (condition, cause) => {
  const { read } = await start();
  await expect(read(traffic({ where: [condition] }))).rejects.toThrow(cause);
});

test.each([
  ['203.0.113.9/30', ['203.0.113.8', '203.0.113.9', '203.0.113.10', '203.0.113.11']],
  ['203.0.112.0/23', [{ like: '203.0.112.%' }, { like: '203.0.113.%' }]],
  ['2001:DB8:0:0:0:0:0:1', ['2001:db8::1']],
  ['2001:db8::/48', [{ like: '2001:db8:0:%' }, { like: '2001:db8::%' }]],
])('the addresses of %s', (range, stored) => {
  expect(storedAddresses(range)).toEqual(stored);
});

test("a recipe's form keeps its conditions and window for a follow-up, and gives the same figures", async () => {
  const { ask, read } = await start();
  const params = { zone: ZONE, hours: 3 };
  const errors = catalog.presets['traffic.errors_by_host'](params);
  expect(errors).toMatchObject({ where: [is('status', '5xx')], window: 'last 3 hours' });
  expect((await read({ ...errors, by: ['path'] })).data.total.requests).toBe(
    (await ask('traffic.errors_by_host', params)).data.total_errors,
  );

  const blocks = { ...params, type: 'block' };
  const byCountry = await read({ ...catalog.presets['waf.top_ips'](blocks), by: ['country'] });
  expect(byCountry.data.total.events).toBe((await ask('waf.top_ips', blocks)).data.total_events);
  expect(catalog.presets['traffic.total']({ ...params, filter: { clientCountryName: 'KR' } })).toBeUndefined();
});

test('a name that nothing has gets a question back, and no zero', async () => {
  const { read } = await start();
  await expect(read({ of: 'workerRequests', where: [is('worker', 'api-gatway')] })).rejects.toThrow('api-gateway');
  await expect(read({ of: 'storage', where: [is('bucket', 'no-such')] })).rejects.toThrow('No R2 bucket named');
});

test('a series gives its average whole interval, and a single figure has a table to export', async () => {
  const { read } = await start();
  const { data, answer } = await read(traffic({ window: 'today', grain: '1h' }), { timezone: 'UTC' });
  const average = sum(data.points.slice(0, 9), ({ requests }) => requests) / 9;
  const { value } = answer.facts.find(({ label }) => label === 'Average (per hour)');
  expect(Number(value.replaceAll(',', ''))).toBeCloseTo(average, 0);

  expect((await read(traffic({ grain: '1d' }))).form.window).toBe('last 7 days');

  const single = await read(traffic({ show: ['requests'] }));
  const [{ columns, rows }] = single.answer.exported;
  expect(columns.map(({ label }) => label)).toEqual(['From', 'To', 'Requests']);
  expect(rows).toEqual([[single.data.window.from, single.data.window.to, single.data.total.requests]]);
});

test("a Worker's name may be capitalized", async () => {
  const { read } = await start();
  const invocations = async (name) =>
    (await read({ of: 'workerRequests', where: [is('worker', name)] })).data.total.requests;
  expect(await invocations('Api-gateway')).toBe(await invocations('api-gateway'));
  expect(await invocations('api-gateway')).toBeGreaterThan(0);
});

describe('a window that begins before the oldest data', () => {
  /** A query reaches Cloudflare a moment after the question was asked. */
  const startLate = () => start({ now: () => NOW + 2_000 });
  const paths = (window, more) => traffic({ by: ['path'], window, ...more });

  test.each([
    ['last 31 days', true],
    ['last 32 days', false],
  ])('%s is read from what is kept, and says so', async (window, isComplete) => {
    const { read, demo } = await startLate();
    const { data, notices, complete } = await read(paths(window));
    expect(data.window.from).toBe('2026-10-03T09:30:00Z');
    expect(data.total.requests).toBe(
      count(visitorRows(demo.account.zone(ZONE), between(data.window.from, data.window.to))),
    );
    expect(notices).toContain('The plan keeps this data for 31 days, so the window starts at 2026-10-03 09:30.');
    expect(complete).toBe(isComplete);
  });

  test('is refused if much of it is gone, or if it is compared', async () => {
    const { read } = await startLate();
    await expect(read(paths('last 40 days'))).rejects.toThrow('further back');
    await expect(read(paths('last 31 days', { compare: 'yesterday' }))).rejects.toThrow('further back');
  });
});

test('a host with no requests may be no host at all', async () => {
  const { read } = await start();
  const { notices } = await read(traffic({}, `typo.${ZONE}`));
  expect(notices).toContainEqual(expect.stringContaining('A host that does not exist'));
});
