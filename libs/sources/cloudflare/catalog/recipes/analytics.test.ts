import { describe, expect, test } from 'vitest';
import { dnsQueryRows, firewallRows, r2OperationRows, r2StorageRows } from '#demo';
import { formatPercent } from '#libs/messages';
import { HOUR, lastHours, ranked, sum, useDemoAccounts, visitorRows } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const bytes = (rows) => sum(rows, (row) => row.edgeResponseBytes);
const count = (rows) => sum(rows, (row) => row.count);

describe('cache.savings', () => {
  test('splits visitor bytes by who sent them, in one query', async () => {
    const { ask, demo } = await start();
    const rows = visitorRows(demo.account.zone('example.com'), lastHours(6));
    const of = (...statuses) => bytes(rows.filter((row) => statuses.includes(row.cacheStatus)));
    const [total, origin] = [bytes(rows), of('dynamic', 'miss', 'expired', 'bypass')];

    const { data, answer, calls } = await ask('cache.savings', { zone: 'example.com', hours: 6 }, { language: 'ko' });
    expect(data).toMatchObject({
      total_transfer: total,
      served_by_origin: origin,
      served_by_cloudflare: total - origin - of('none'),
      served_by_unknown: of('none'),
    });
    expect(data.cache_saved_rate).toBeCloseTo((100 * of('hit', 'stale', 'updating', 'revalidated')) / total, 8);
    expect(answer.headline).toContain(formatPercent(data.cache_saved_rate));
    expect(answer.paragraphs?.at(-1)).toContain(formatPercent(100 - (100 * of('dynamic', 'miss', 'none')) / total));
    expect(calls, 'the look-up of the zone, then the query').toHaveLength(2);
  });

  test.each([
    [{ none: 1e9 }, null],
    [{ unknown: 9e8, hit: 1e8 }, null],
    [{ 'a-new-status': 6e8, miss: 4e8 }, null],
    [{ none: 3e8, hit: 2e8, miss: 5e8 }, 20],
  ])('bytes with no cache status, as behind a Worker, are not savings: %j', async (bytesByStatus, rate) => {
    const { ask, demo } = await start();
    const rows1 = Object.entries(bytesByStatus).map(([cacheStatus, edgeResponseBytes]) => ({
      count: 100,
      sum: { edgeResponseBytes },
      dimensions: { cacheStatus },
    }));
    demo.intercept(async ({ path }, proceed) => {
      if (path === '/graphql') Object.assign((await proceed()).body.data.viewer.zones[0], { rows1 });
    });
    const { data, answer, complete, notices } = await ask('cache.savings', { zone: 'example.com' });
    expect(data).toMatchObject({
      cache_saved_rate: rate,
      narrow_rate_percent: rate,
      zones: [{ cache_saved_rate: rate }],
    });
    expect(answer.headline).toContain(rate === null ? 'cannot be told' : '20.00%');
    expect([complete, notices.join()]).toEqual([false, expect.stringContaining('Worker')]);
    const overview = await ask('zone.overview', { zone: 'example.com' });
    expect(overview).toMatchObject({ complete: false, data: { zones: [{ cache_saved_percent: rate }] } });
  });

  test('no traffic has no rate', async () => {
    const { ask } = await start();
    const { data, answer } = await ask('cache.savings', { zone: 'no-traffic.example' });
    expect(data).toMatchObject({ total_transfer: 0, cache_saved_rate: null });
    expect(answer.headline).toContain('no traffic');
  });
});

describe('traffic', () => {
  test('rankings and their totals are those of the raw rows', async () => {
    const { ask, demo } = await start();
    const zone = 'example.org';
    const rows = visitorRows(demo.account.zone(zone));

    const countries = (await ask('traffic.top_countries', { zone, top: 3 })).data;
    expect(countries.countries.map((r) => [r.country, r.requests])).toEqual(
      ranked(rows, (r) => r.clientCountryName).slice(0, 3),
    );
    expect(countries.total_requests).toBe(count(rows));

    const paths = (await ask('traffic.top_paths', { zone, top: 3 })).data;
    expect(paths.paths.map((r) => [r.path, r.requests])).toEqual(ranked(rows, (r) => r.clientRequestPath).slice(0, 3));
    expect(paths.paths[0].share_percent).toBeCloseTo((100 * paths.paths[0].requests) / count(rows));

    const codes = (await ask('traffic.status_codes', { zone })).data;
    expect(codes.statuses.map((r) => [r.status, r.requests])).toEqual(ranked(rows, (r) => r.edgeResponseStatus));

    const errors = rows.filter((row) => row.edgeResponseStatus >= 500);
    const hosts = (await ask('traffic.errors_by_host', { zone, top: 1 })).data;
    expect(hosts.hosts.map((r) => [r.host, r.errors])).toEqual(
      ranked(errors, (r) => r.clientRequestHTTPHost).slice(0, 1),
    );
    expect(hosts.total_errors).toBe(count(errors));
    expect(codes.classes.find((r) => r.class === '5xx').requests).toBe(count(errors));
  });

  test('zones are ranked by the measure asked for', async () => {
    const { ask, demo } = await start({ zones: 20 });
    const { data } = await ask('traffic.top_zones', { by: 'requests', top: 8 });
    const requests = demo.account.zones.map((zone) => count(visitorRows(zone))).sort((a, b) => b - a);
    expect(data.zones.map((row) => row.requests)).toEqual(requests.slice(0, 8));
  });

  test.each([
    ['Asia/Seoul', '2026-10-30T15:00:00Z', [24, 24]],
    ['Asia/Kathmandu', '2026-10-30T18:15:00Z', [24, 24]],
    ['America/New_York', '2026-10-31T04:00:00Z', [24, 25]],
  ])('days are those of %s', async (timezone, first, lengths) => {
    const { ask, demo } = await start();
    const params = { zone: 'example.net', from: '2026-10-31', to: '2026-11-02', interval: 'day' };
    const { data } = await ask('traffic.over_time', params, { timezone });
    let until = Date.parse(first);
    const days = lengths.map((hours) => ({ since: until, until: (until += hours * HOUR) }));
    expect(data.points.map(({ at, requests, partial }) => [Date.parse(at), requests, partial])).toEqual(
      days.map((day) => [day.since, count(visitorRows(demo.account.zone('example.net'), day)), false]),
    );
  });

  test.each([0.25, 1, 4, 24, 168])('a series over %d hours adds up to the total', async (hours) => {
    const { ask, demo } = await start();
    const { data, answer } = await ask('traffic.over_time', { zone: 'example.org', hours, by: 'bytes' });
    const total = bytes(visitorRows(demo.account.zone('example.org'), lastHours(hours)));
    expect(sum(answer.series![0]!.points, ({ value }) => value)).toBe(total);
    expect(data.points.at(-1).partial, 'it is 09:20').toBe(hours >= 4);
  });
});

test('dns.analytics counts queries by name, type and response code', async () => {
  const { ask, demo } = await start();
  const rows = dnsQueryRows(demo.account.zone('example.com'), lastHours(24));
  const { data } = await ask('dns.analytics', { zone: 'example.com', top: 2 });
  expect(data.total_queries).toBe(count(rows));
  expect(data.names.map(Object.values)).toEqual(ranked(rows, (row) => row.queryName).slice(0, 2));
  expect(data.types.map(Object.values)).toEqual(ranked(rows, (row) => row.queryType));
  expect(data.response_codes.map(Object.values)).toEqual(ranked(rows, (row) => row.responseCode));
});

describe('waf', () => {
  const blocksOf = (demo, zone, hours) =>
    firewallRows(demo.account.zone(zone), lastHours(hours)).filter(({ action }) => action === 'block');

  test('events are the newest of the whole window', async () => {
    const { ask, demo } = await start();
    const { data } = await ask('waf.events', { zone: 'example.net', hours: 72, top: 10, type: 'block' });
    const newest = blocksOf(demo, 'example.net', 72).slice(-10).reverse();
    expect(data.events.map(({ ip }) => ip)).toEqual(newest.map(({ clientIP }) => clientIP));
    expect(data.has_more).toBe(true);
  });

  test.each([
    ['example.org', false],
    ['example.net', true],
  ])('the top IPs of %s; an estimate from samples: %s', async (zone, isEstimate) => {
    const { ask, demo } = await start();
    const blocks = blocksOf(demo, zone, 96);
    const { data, notices } = await ask('waf.top_ips', { zone, hours: 96, top: 3, type: 'block' });
    expect(data.ips.map(Object.values)).toEqual(ranked(blocks, (row) => row.clientIP).slice(0, 3));
    expect(data.total_events).toBe(count(blocks));
    expect(notices.join().includes('estimated')).toBe(isEstimate);
  });
});

describe('r2', () => {
  test('storage adds the latest size of every bucket, and says which have none', async () => {
    const { ask, demo } = await start();
    const latest = r2StorageRows(demo.account, lastHours(1));
    const size = (rows) => sum(rows, (row) => row.payloadSize + row.metadataSize);
    const { data, notices } = await ask('r2.storage');
    expect(data.total_bytes).toBe(size(latest));
    expect(data.buckets.at(-1)).toMatchObject({ name: 'sandbox', size_bytes: null });
    expect(notices.join()).toContain('sandbox');

    const european = await ask('r2.storage', { name: 'GDPR-exports' });
    expect(european.data.total_bytes).toBe(size(latest.filter((row) => row.bucketName === 'eu_gdpr-exports')));
    expect((await ask('r2.storage', { name: 'sandbox' })).answer.headline).toContain('no recent size');
  });

  test('operations are counted with their failures', async () => {
    const { ask, demo } = await start();
    const rows = r2OperationRows(demo.account, lastHours(24)).filter((row) => row.bucketName === 'media-assets');
    const { data } = await ask('r2.operations', { name: 'media-assets' });
    expect(data.total_requests).toBe(count(rows));
    expect(sum(data.operations, (row) => row.failed_requests)).toBe(
      count(rows.filter((row) => row.actionStatus !== 'success')),
    );
  });

  test.each(['r2.storage', 'r2.operations', 'r2.domains'])('%s asks back about an unknown bucket', async (name) => {
    const { ask } = await start();
    await expect(ask(name, { name: 'media-asets' })).rejects.toThrow('nearest names are media-assets');
  });
});

test('an overview joins four subjects, and survives the loss of analytics', async () => {
  const { ask, demo } = await start();
  const zone = demo.account.zone('example.com');
  const known = { dns_records: zone.records.length, ssl_mode: zone.settings.ssl?.value };
  const { data } = await ask('zone.overview', { zone: zone.name });
  expect(data.zones).toMatchObject([{ ...known, transfer_bytes: bytes(visitorRows(zone)) }]);

  zone.analyticsDenied = true;
  const partial = await ask('zone.overview', { zone: zone.name });
  expect(partial).toMatchObject({ complete: false, data: { zones: [{ ...known, transfer_bytes: null }] } });
  expect(partial.answer.headline).not.toContain('no traffic');
});
