import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { firewallRows, r2StorageRows, trafficRows } from '#demo';
import { bearer, HOUR, iso, NOW, open } from '#test/cloudflare/demo-client';
import { ACCOUNT_DATASETS, ZONE_DATASETS } from './datasets.ts';

const DAY = { since: NOW - 24 * HOUR, until: NOW };
const during = ({ since, until }) => `datetime_geq: "${iso(since)}", datetime_lt: "${iso(until)}"`;
const total = (rows, name = 'count') => rows.reduce((sum, row) => sum + row[name], 0);
const groups = (filter, selection = 'count', rest = 'limit: 10000') =>
  `httpRequestsAdaptiveGroups(filter: { ${filter} }, ${rest}) { ${selection} }`;

async function openZone(name = 'example.com') {
  const demo = await open();
  const zone = demo.account.zone(name);
  const ask = (field) => demo.graphql(`{ viewer { zones(filter: { zoneTag: "${zone.id}" }) { rows: ${field} } } }`);
  async function rows(field) {
    const { data, errors } = await ask(field);
    expect(errors).toBeNull();
    return data.viewer.zones[0].rows;
  }
  return { ...demo, zone, ask, rows };
}

describe('figures', () => {
  test('windows that are joined with OR count each row once, and nothing between them', async () => {
    const { zone, rows } = await openZone();
    const hours = (from, to) => ({ since: NOW - from * HOUR, until: NOW - to * HOUR });
    const windows = [hours(2, 0), hours(26, 24), hours(3, 1), hours(60, 50)].map((each) => `{ ${during(each)} }`);
    const expected = [hours(3, 0), hours(25, 24)].flatMap((each) => trafficRows(zone, each));
    expect(total(await rows(groups(`${during(hours(25, 0))}, OR: [${windows.join()}]`)))).toBe(total(expected));
  });

  test('any split of a window, under any grouping, adds up to the raw rows', async () => {
    const { zone, rows } = await openZone();
    const dimensions = fc.subarray(['cacheStatus', 'clientCountryName', 'datetimeHour', 'edgeResponseStatus'], {
      minLength: 1,
    });
    const cuts = fc.integer({ min: DAY.since, max: DAY.until });
    const property = fc.asyncProperty(cuts, dimensions, async (cut, names) => {
      const selection = `count dimensions { ${names.join(' ')} }`;
      const early = await rows(groups(during({ ...DAY, until: cut }), selection));
      const late = await rows(groups(during({ ...DAY, since: cut }), selection));
      expect(total([...early, ...late])).toBe(total(trafficRows(zone, DAY)));
    });
    await fc.assert(property, { seed: 7, numRuns: 15 });
  });

  test('filters, order, limit, aliases and fragments work together', async () => {
    const { zone, rows } = await openZone();
    const filter = `${during(DAY)}, requestSource: "eyeball", clientRequestPath_like: "/%.%s",
      OR: [{ edgeResponseStatus_geq: 500 }, { cacheStatus_in: ["hit"] }]`;
    const selection = 'count ... on ZoneHttpRequestsAdaptiveGroups { by: dimensions { country: clientCountryName } }';
    const matching = trafficRows(zone, DAY)
      .filter((row) => row.requestSource === 'eyeball' && /\.(js|css)$/.test(row.clientRequestPath))
      .filter((row) => row.edgeResponseStatus >= 500 || row.cacheStatus === 'hit');
    const expected = ['KR', 'US'].map((country) => ({
      count: total(matching.filter((row) => row.clientCountryName === country)),
      by: { country },
    }));
    expect(await rows(groups(filter, selection, 'limit: 2, orderBy: [count_DESC]'))).toEqual(expected);
  });

  test('a day has every cache status, and a zone without traffic has no rows', async () => {
    const { rows, account } = await openZone();
    const statuses = await rows(
      groups(during(DAY), 'dimensions { cacheStatus }', 'limit: 20, orderBy: [cacheStatus_ASC]'),
    );
    expect(statuses.map((row) => row.dimensions.cacheStatus).join(' ')).toBe(
      'bypass dynamic expired hit miss none revalidated stale updating',
    );
    expect(trafficRows(account.zone('no-traffic.example'), DAY)).toEqual([]);
  });

  test('a rollup covers whole days, up to the present', async () => {
    const { zone, rows } = await openZone();
    const [{ sum }] =
      await rows(`httpRequests1dGroups(limit: 9, filter: { date_geq: "2026-09-14", date_leq: "2026-09-15" })
      { sum { requests countryMap { clientCountryName requests } } }`);
    expect(sum.requests).toBe(total(trafficRows(zone, { since: Date.parse('2026-09-14'), until: NOW })));
    expect(total(sum.countryMap, 'requests')).toBe(sum.requests);
  });

  test('raw firewall events are a sample of what their groups count', async () => {
    const { zone, rows } = await openZone();
    const events = await rows(`firewallEventsAdaptive(limit: 1000, filter: { ${during(DAY)} }) { sampleInterval }`);
    const [{ count }] = await rows(`firewallEventsAdaptiveGroups(limit: 1, filter: { ${during(DAY)} }) { count }`);
    expect(events).toHaveLength(firewallRows(zone, DAY).length);
    expect(total(events, 'sampleInterval')).toBe(count);
  });

  test('R2 storage without the bucket gives the largest reading, not the total', async () => {
    const { graphql, account } = await open();
    const { data } = await graphql(`{ viewer { accounts(filter: { accountTag: "${account.id}" }) {
      rows: r2StorageAdaptiveGroups(limit: 99, filter: { ${during(DAY)} }) { max { payloadSize } } } } }`);
    const readings = r2StorageRows(account, DAY);
    expect(data.viewer.accounts[0].rows).toEqual([
      { max: { payloadSize: Math.max(...readings.map((row) => row.payloadSize)) } },
    ]);
    expect(readings.map(({ bucketName }) => bucketName)).toContain('eu_gdpr-exports');
  });

  test('unsettled minutes show about half', async () => {
    const { zone, rows, account } = await openZone();
    const recent = { since: NOW - 180_000, until: NOW };
    account.unsettledMs = 300_000;
    expect(total(await rows(groups(during(recent)))) / total(trafficRows(zone, recent))).toBeCloseTo(0.5);
  });

  test('every dimension and metric reads a field that its rows have', async () => {
    const { zone, account } = await openZone();
    for (const dataset of [...ZONE_DATASETS, ...ACCOUNT_DATASETS]) {
      const rows = dataset.rows(ZONE_DATASETS.includes(dataset) ? zone : account, DAY);
      const metrics = Object.values(dataset.metrics).flatMap((section) => Object.entries(section));
      const empty = [
        ...Object.entries(dataset.dimensions).filter(([, { read }]) => rows.every((row) => read(row) === 0)),
        ...metrics.filter(([, { of }]) => !of(rows)),
      ].map(([name]) => name);
      // No upload is ever unfinished, and most requests never reach the origin.
      expect(['uploadCount', 'originResponseDurationMsP50'], dataset.name).toEqual(expect.arrayContaining(empty));
    }
  });
});

describe('strictness', () => {
  const day = during(DAY);

  test.each([
    [groups(during({ since: NOW - 744 * HOUR, until: NOW })), /wider than 4w2d, but your query time range spans 4w3d$/],
    [groups(during({ since: NOW - 720 * HOUR - 1, until: NOW })), /spans 4w2d1ms$/],
    [groups(during({ since: NOW - 745 * HOUR, until: NOW - 744 * HOUR })), /older than 2678400s/],
    [groups('cacheStatus: "hit"'), /older than/],
    [groups(`OR: [{ ${day} }, { cacheStatus: "hit" }]`), /older than/],
    [groups(day, 'count', 'limit: 10001'), /not greater than 10000/],
    [groups(day, 'sum { requests }'), /^unknown field "requests"$/],
    [groups(day, 'dimensions { botScore }'), /access to the field 'botscore'/],
    [groups(day, 'dimensions { clientASNDescription }'), /access to the field 'clientasndescription'/],
    [groups(day, 'avg { edgeTimeToFirstByteMs }'), /access to the field 'edgetimetofirstbytems'/],
    [groups(day, 'count', 'limit: 5, orderBy: [datetime_ASC]'), /cannot order by datetime/],
    [groups('datetime_geq: "2026-09-15"'), /^error parsing args/],
    [groups(`${day}, edgeResponseStatus: "404"`), /^error parsing args/],
    [`httpRequests1hGroups(limit: 1, filter: { ${day}, requestSource: "eyeball" }) { sum { bytes } }`, /requestSource/],
    [`firewallEventsAdaptiveGroups(limit: 1, filter: { ${day} }) { count }`, /does not have access to the path/],
  ])('a Free zone refuses %s', async (field, message) => {
    const { ask } = await openZone('example.net');
    expect(await ask(field)).toMatchObject({
      status: 200,
      data: null,
      errors: [{ message: expect.stringMatching(message) }],
    });
  });

  test('settings state the limits that are enforced', async () => {
    const { rows } = await openZone('example.net');
    const settings = await rows(
      'settings { httpRequestsAdaptiveGroups { maxDuration } firewallEventsAdaptiveGroups { enabled } }',
    );
    expect(Object.values(settings)).toEqual([{ maxDuration: 2_592_000 }, { enabled: false }]);
    expect(
      await rows(groups(`AND: [{ datetime_geq: "${iso(DAY.since)}" }, { datetime_leq: "${iso(NOW)}" }]`)),
    ).toHaveLength(1);
  });

  test('ten zones at most, and one denied zone loses them all', async () => {
    const extra = [{ name: 'dns', value: 'dns-only', scopes: ['dns:read'] }];
    const { graphql, account } = await open({ tokens: { extra } });
    const query = `query ($tags: [string!]) { viewer { zones(filter: { zoneTag_in: $tags }) { ${groups(day)} } } }`;
    const ask = (count, headers) =>
      graphql(query, { tags: account.zones.slice(0, count).map(({ id }) => id) }, headers);
    expect((await ask(10)).data.viewer.zones).toHaveLength(10);
    expect((await ask(11)).errors[0].message).toBe('too many zones requested');
    expect((await ask(1, bearer('dns-only'))).errors[0].message).toMatch(/are not authorized/);
    account.zones[3].analyticsDenied = true;
    expect(await ask(10)).toMatchObject({
      data: null,
      errors: [{ message: expect.stringContaining(account.zones[3].id) }],
    });
  });

  test('zones times datasets is capped', async () => {
    const { graphql, account } = await open();
    const tags = account.zones.slice(0, 10).map(({ id }) => id);
    const ask = (length) => {
      const nodes = Array.from({ length }, (_, index) => `rows${index}: ${groups(day)}`).join(' ');
      return graphql(`query ($tags: [string!]) { viewer { zones(filter: { zoneTag_in: $tags }) { ${nodes} } } }`, {
        tags,
      });
    };
    expect((await ask(5)).errors).toBeNull();
    expect((await ask(6)).errors[0].message).toMatch(/too many nodes, zones and accounts/);
  });

  test('declared variable types do not matter, but values do', async () => {
    const { graphql, zone } = await openZone();
    const query = `query ($tag: String!, $filter: Missing, $limit: Int!) { viewer { zones(filter: { zoneTag: $tag }) {
      httpRequestsAdaptiveGroups(filter: $filter, limit: $limit) { count } } } }`;
    const ask = (filter) => graphql(query, { tag: zone.id, limit: 1, filter });
    expect((await ask({ datetime_geq: iso(DAY.since) })).errors).toBeNull();
    for (const filter of [{ datetime_geq: 'yesterday' }, { invented: 1 }, undefined]) {
      expect((await ask(filter)).data).toBeNull();
    }
  });

  test.each(['mutation { do(nothing: true) }', '{ viewer', ''])('%j is an error inside an HTTP 200', async (query) => {
    const { graphql } = await open();
    expect(await graphql(query)).toMatchObject({ status: 200, data: null, errors: [{ message: expect.any(String) }] });
  });
});
