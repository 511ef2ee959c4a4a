import { expect, test } from 'vitest';
import { trafficRows } from '#demo';
import { AS_OF, ranked, sum, useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const zone = 'many-records.example';
const SEPTEMBER = { from: '2026-09-01', to: '2026-10-01' };

const rowsOf = (demo, { from, to }) =>
  trafficRows(demo.account.zone(zone), { since: Date.parse(from), until: Date.parse(to) });
const count = (rows) => sum(rows, (row) => row.count);

test('60 days come from the daily totals, with the window that they cover', async () => {
  const { ask, demo } = await start();
  const { data, complete, windows, notices } = await ask('traffic.total', { zone, hours: 60 * 24 }, { language: 'ko' });
  const window = { from: '2026-09-04T00:00:00Z', to: AS_OF };
  expect(data).toMatchObject({ window, total_requests: count(rowsOf(demo, window)) });
  expect([complete, windows]).toEqual([true, [window]]);
  expect(notices.join()).toMatch(/일별 집계.*2026-09-04 00:00/);
});

test.each(['Asia/Seoul', 'Pacific/Kiritimati', 'America/Los_Angeles'])(
  'a month is its dates in %s',
  async (timezone) => {
    const { ask, demo } = await start();
    const rows = rowsOf(demo, SEPTEMBER);
    const read = async (name) => (await ask(name, { zone, ...SEPTEMBER }, { timezone })).data;

    const { points } = await read('traffic.over_time');
    expect(points).toHaveLength(30);
    expect(points[0]).toMatchObject({ at: '2026-09-01T00:00:00Z', partial: false });
    expect(sum(points, (point) => point.requests)).toBe(count(rows));
    const [first] = (await read('traffic.top_countries')).countries;
    expect([first.country, first.requests]).toEqual(ranked(rows, (row) => row.clientCountryName)[0]);
    expect((await read('zone.overview')).zones).toMatchObject([{ requests: count(rows), cache_saved_percent: null }]);
    const [[status, requests]] = ranked(rows, (row) => row.edgeResponseStatus);
    expect((await read('traffic.status_codes')).statuses[0]).toMatchObject({ status, requests, transfer_bytes: null });
  },
);

test('one old day is read from the daily totals', async () => {
  const { ask, demo } = await start();
  const day = { from: '2026-09-10', to: '2026-09-11' };
  expect((await ask('traffic.total', { zone, ...day })).data.total_requests).toBe(count(rowsOf(demo, day)));
});

test.each([
  ['traffic.total', { zone: `api.${zone}`, ...SEPTEMBER }],
  ['traffic.total', { zone, ...SEPTEMBER, filter: { clientCountryName: 'KR' } }],
  ['traffic.total', { zone, from: '2026-09-10T10:00', to: '2026-09-10T12:00' }],
  ['traffic.over_time', { zone, ...SEPTEMBER, interval: 'hour' }],
  ['cache.savings', { zone, ...SEPTEMBER }],
])('%s of %j is beyond the daily totals, and is refused in plain Korean', async (name, params) => {
  const { ask } = await start();
  const { code, phrase } = await ask(name, params).catch((error) => error);
  expect([code, phrase.ko]).toEqual(['cloudflare_window', expect.stringContaining('31일')]);
  expect(phrase.ko).not.toMatch(/[a-z]/);
});
