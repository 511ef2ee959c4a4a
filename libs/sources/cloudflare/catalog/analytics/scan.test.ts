import { describe, expect, test } from 'vitest';
import { failure, success } from '#demo';
import { lastHours, ranked, sum, useDemoAccounts, visitorRows } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const bytesOf = (zone, hours = 24) => sum(visitorRows(zone, lastHours(hours)), (row) => row.edgeResponseBytes);
/** Zones with few rows, which keep a month quick to generate. */
const SMALL = ['many-records.example', '한글.example'];
const queriesTo = (demo) => demo.requests.filter(({ path }) => path === '/graphql');

describe('scope', () => {
  test('a missing zone is the default one, with a notice, or a question back', async () => {
    const { ask } = await start();
    const { data, notices } = await ask('ssl.mode', {}, { defaultZone: 'example.net' });
    expect(data.scope.zones).toEqual(['example.net']);
    expect(notices.join()).toContain('default zone, example.net');
    await expect(ask('ssl.mode')).rejects.toMatchObject({ code: 'zone_missing', failure: 'clarify' });
    await expect(ask('ssl.mode', { zone: 'exmaple.com' })).rejects.toThrow('Did you mean example.com');
  });

  test('any spelling of the apex, and the zone id, mean the whole zone', async () => {
    const { ask, demo } = await start();
    const zone = demo.account.zone('example.com');
    for (const spelling of [' EXAMPLE.COM. ', 'https://example.com/', '“example.com”', 'example.com:443', zone.id]) {
      const { data } = await ask('traffic.total', { zone: spelling });
      expect(data.total_transfer_bytes, spelling).toBe(bytesOf(zone));
    }
    const { answer, data } = await ask('traffic.total', { zone: '한글.example' });
    expect(data.total_transfer_bytes).toBe(bytesOf(demo.account.zone('한글.example')));
    expect(answer.headline).toContain('한글.example');
  });

  test('a host narrows analytics to that host', async () => {
    const { ask, demo } = await start();
    const rows = visitorRows(demo.account.zone('example.com'));
    const own = rows.filter((row) => row.clientRequestHTTPHost === 'api.example.com');
    const { data, answer } = await ask('traffic.total', { zone: 'https://API.example.com' });
    expect(own.length).toBeGreaterThan(0);
    expect(data.total_requests).toBe(sum(own, (row) => row.count));
    expect(answer.headline).toMatch(/ on api\.example\.com\.$/);
  });

  test.each([
    ['traffic.total', { zone: 'https://example.com/api' }],
    ['traffic.total', { zone: '*.example.com' }],
    ['cache.savings', { zones: ['api.example.com', 'example.org'] }],
    ['dns.list', { zone: 'www.example.com' }],
    ['dns.analytics', { zone: 'www.example.com' }],
    ['zone.overview', { zone: 'www.example.com' }],
    ['dns.pointing_at', { content: '203.0.113.0/24' }],
  ])('%s does not apply to %j', async (name, params) => {
    const { ask } = await start();
    await expect(ask(name, params)).rejects.toMatchObject({ code: 'not_applicable' });
  });

  test('a filter narrows the figures and shows in the headline', async () => {
    const { ask, demo } = await start();
    const rows = visitorRows(demo.account.zone('example.net'), lastHours(72));
    const filter = { edgeResponseStatus_geq: 400, clientCountryName_in: ['KR', 'US'] };
    const errors = rows.filter((row) => row.edgeResponseStatus >= 500 && ['KR', 'US'].includes(row.clientCountryName));
    const { data, answer } = await ask('traffic.errors_by_host', { zone: 'example.net', hours: 72, filter });
    expect(data.total_errors).toBe(sum(errors, (row) => row.count));
    expect(answer.headline).toContain('(edgeResponseStatus ≥ 400, clientCountryName = KR / US)');
    const timed = { zone: 'example.net', filter: { datetime_geq: '2026-11-03T00:00:00Z' } };
    await expect(ask('traffic.total', timed)).rejects.toMatchObject({ code: 'recipe_params' });
  });

  test('every recipe spells an internationalized zone alike', async () => {
    const { ask } = await start();
    for (const [name, params] of [
      ['zones.list', {}],
      ['zone.status', { zones: 'all' }],
      ['ssl.mode', { zones: 'all' }],
    ]) {
      expect(
        (await ask(name, params)).data.zones.map(({ zone }) => zone),
        name,
      ).toContain('xn--bj0bj06e.example');
    }
  });

  test('a zone setting asked of a host says that it is the whole zone', async () => {
    const { ask } = await start();
    expect((await ask('ssl.mode', { zone: 'www.example.com' })).notices.join()).toContain('whole zone example.com');
  });

  test('a zone named twice is counted once', async () => {
    const { ask } = await start();
    expect((await ask('dns.count', { zones: ['many-records.example', 'MANY-RECORDS.example'] })).data.total).toBe(600);
  });

  test('no visible zones is put down to the token', async () => {
    const { ask } = await start({ zones: 0 });
    expect((await ask('zones.list')).answer.headline).toContain('token');
    await expect(ask('ssl.mode', { zones: 'all' })).rejects.toThrow('token');
  });
});

describe('many zones', () => {
  test('zones past the first page are listed and found', async () => {
    const { ask, demo } = await start({ zones: 120 });
    expect(demo.account.zones.at(-1)?.name).toBe('example.org');
    expect((await ask('zones.list')).data.total).toBe(120);
    const { data } = await ask('ssl.mode', { zone: 'example.org' });
    expect(data.zones).toEqual([{ zone: 'example.org', mode: demo.account.zone('example.org').settings.ssl?.value }]);
  });

  test('300 zones are ranked in at most 40 calls, with progress', async () => {
    const { ask, demo } = await start({ zones: 300 });
    const { data, complete, progress } = await ask('traffic.top_zones');
    expect(demo.requests.length).toBeLessThanOrEqual(40);
    expect(complete).toBe(true);
    expect(data.zones.map((row) => row.transfer_bytes)).toEqual(
      demo.account.zones.map((zone) => bytesOf(zone)).sort((a, b) => b - a),
    );
    expect(progress.at(-1)?.en).toContain('300 of 300');
  });

  test('the status of every zone comes from the list, not from a read of each', async () => {
    const { ask, demo } = await start({ zones: 120 });
    const { data } = await ask('zone.status', { zones: 'all' });
    expect(data.zones.filter((row) => row.paused)).toHaveLength(demo.account.zones.filter((z) => z.paused).length);
    expect(demo.requests).toHaveLength(3);
  });

  test('a denied zone is named, is not ranked as zero, and does not lose its batch', async () => {
    const { ask, demo } = await start({ zones: 25 });
    demo.account.zone('example.net').analyticsDenied = true;
    const { data, answer, complete, notices } = await ask('traffic.top_zones');
    expect(data.scope.failed).toEqual(['example.net']);
    expect(data.zones).toHaveLength(24);
    expect(data.zones.map((row) => row.zone)).not.toContain('example.net');
    expect(answer.headline).toContain('24 of 25 zones');
    expect(notices.join()).toContain('left out: example.net');
    expect(complete).toBe(false);
  });

  test('the zone at fault is found even when the error does not name it', async () => {
    const { ask, demo } = await start({ zones: 25 });
    const { id } = demo.account.zone('example.net');
    const denial = { status: 200, body: { data: null, errors: [{ message: 'not authorized' }] } };
    demo.intercept(({ body }) => (JSON.stringify(body ?? '').includes(id) ? denial : undefined));
    expect((await ask('traffic.top_zones')).data.scope.failed).toEqual(['example.net']);
  });

  test('a zone that the reply leaves out has failed', async () => {
    const { ask, demo } = await start();
    const { id } = demo.account.zone('example.org');
    demo.intercept(async ({ path }, proceed) => {
      if (path !== '/graphql') return;
      const { viewer } = (await proceed()).body.data;
      viewer.zones = viewer.zones.filter(({ zoneTag }) => zoneTag !== id);
    });
    expect((await ask('traffic.top_zones')).data.scope.failed).toEqual(['example.org']);
  });

  test('when every zone is denied, the denial is the answer and the quota is spared', async () => {
    const { ask, demo } = await start({ zones: 300 });
    for (const zone of demo.account.zones) zone.analyticsDenied = true;
    await expect(ask('traffic.top_zones')).rejects.toMatchObject({ code: 'cloudflare_plan' });
    expect(queriesTo(demo).length).toBeLessThan(100);
  });

  test.each([
    ['refused', failure(403, 10_000, 'Authentication error')],
    ['answered in an unknown shape', success({ value: 7 })],
  ])('a zone whose REST read is %s is named and left out', async (_, reply) => {
    const { ask, demo } = await start();
    const { id } = demo.account.zone('example.org');
    demo.intercept(({ path }) => (path.includes(id) ? reply : undefined));
    const { data, complete, notices } = await ask('ssl.mode', { zones: 'all' }, { language: 'ko' });
    expect(data.zones).toHaveLength(5);
    expect(data.scope.failed).toEqual(['example.org']);
    expect(notices.join()).toContain('알 수 없습니다: SSL 모드 (example.org)');
    expect(complete).toBe(false);
  });

  test('several accounts are read together, and named', async () => {
    const { ask, demos } = await start({}, { seed: 2, zonePrefix: 'eu' });
    const { data, notices } = await ask('traffic.top_zones');
    const zones = demos.flatMap((demo) => demo.account.zones);
    expect(data.total_transfer_bytes).toBe(sum(zones, (zone) => bytesOf(zone)));
    expect(notices.find((text) => text.startsWith('Accounts covered'))).toMatch(/Demo Account 2/);
    expect((await ask('dns.count', { zone: 'eu-many-records.example' })).data.total).toBe(600);
    expect((await ask('r2.buckets')).data.total).toBe(sum(demos, (demo) => demo.account.buckets.length));
  });
});

describe('windows', () => {
  test.each([
    ['한글.example', 720, 1],
    ['example.net', 24.25, 1],
    ['한글.example', 744, 2],
    ['many-records.example', 240, 1],
  ])('%s over %d hours is read in %d queries, with nothing lost or doubled', async (zone, hours, queries) => {
    const { ask, demo } = await start();
    const { data, complete, windows } = await ask('traffic.total', { zone, hours });
    expect(data.total_transfer_bytes).toBe(bytesOf(demo.account.zone(zone), hours));
    expect(queriesTo(demo)).toHaveLength(queries);
    expect(windows).toEqual([data.window]);
    expect(complete).toBe(true);
  });

  test('zones of mixed plans are each split as they need', async () => {
    const { ask, demo } = await start();
    const zones = SMALL.map((name) => demo.account.zone(name));
    zones[0].plan = 'enterprise';
    const { data } = await ask('traffic.total', { zones: SMALL, hours: 730 });
    expect(data.total_transfer_bytes).toBe(sum(zones, (zone) => bytesOf(zone, 730)));
  });

  test('a window older than the plan keeps is refused with the limit', async () => {
    const { ask } = await start();
    await expect(ask('traffic.top_paths', { zone: 'example.com', hours: 24 * 60 })).rejects.toThrow('31 days');
  });

  test('a few unsettled minutes are not reported as final', async () => {
    const { ask, demo } = await start();
    demo.account.unsettledMs = 180_000;
    const recent = await ask('traffic.total', { zone: 'example.com', hours: 5 / 60 });
    expect(recent).toMatchObject({ complete: false, notices: [expect.stringContaining('unsettled')] });
    const earlier = await ask('traffic.total', { zone: 'example.com', hours: 1, to: '2026-11-03T09:00' });
    expect(earlier).toMatchObject({ complete: true, notices: [] });
  });

  test('a ranking over a split window and several zones is that of the raw rows', async () => {
    const { ask, demo } = await start();
    const zones = SMALL;
    const rows = zones.flatMap((name) => visitorRows(demo.account.zone(name), lastHours(730)));
    const { data, complete } = await ask('traffic.top_paths', { zones, hours: 730, top: 5 });
    expect(data.paths.map((row) => [row.path, row.requests])).toEqual(
      ranked(rows, (row) => row.clientRequestPath).slice(0, 5),
    );
    expect(data.total_requests).toBe(sum(rows, (row) => row.count));
    expect(complete).toBe(true);
  });

  test('a ranking merged from cut lists says that it is approximate', async () => {
    const { ask, demo } = await start();
    const longTail = (day) =>
      Array.from({ length: 1000 }, (_, n) => ({
        count: 5,
        sum: { edgeResponseBytes: 1 },
        dimensions: { clientRequestPath: `/${day}/${n}` },
      }));
    demo.intercept(async ({ path }, proceed) => {
      const zone = path === '/graphql' && (await proceed()).body.data?.viewer.zones[0];
      if (zone) Object.assign(zone, { rows2: longTail(0), rows3: longTail(1) });
    });
    const { complete, notices } = await ask('traffic.top_paths', { zone: SMALL[0], hours: 730 });
    expect(notices.join()).toContain('approximate');
    expect(complete).toBe(false);
  });
});
