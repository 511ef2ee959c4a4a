import { expect, test } from 'vitest';
import { trafficRows } from '#demo';
import { AS_OF, sum, useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const between = (from, to) => ({ since: Date.parse(from), until: Date.parse(to) });
const requests = (rows) => sum(rows, ({ count }) => count);

test("last month's totals and movers are the sums of the demo's rows, in few calls", async () => {
  const { demo, read } = await start({ zones: 3 });
  const { data, answer, calls, notices, complete, form } = await read(
    { of: 'monthlyReport' },
    { timezone: 'Asia/Seoul' },
  );

  const plain = demo.account.zones.map((zone) => ({
    zone: zone.name,
    now: trafficRows(zone, between('2026-10-01', '2026-11-01')),
    before: trafficRows(zone, between('2026-09-01', '2026-10-01')),
  }));
  const [now, before] = [plain.flatMap((zone) => zone.now), plain.flatMap((zone) => zone.before)];
  const bytes = (rows) => sum(rows, ({ edgeResponseBytes }) => edgeResponseBytes);
  const cached = now.filter(({ cacheStatus }) => ['hit', 'stale', 'updating', 'revalidated'].includes(cacheStatus));
  expect(data.totals).toMatchObject({
    requests: { value: requests(now), before: requests(before) },
    bytes: { value: bytes(now), before: bytes(before) },
    savings: { value: expect.closeTo((100 * bytes(cached)) / bytes(now)) },
    threats: { value: requests(now.filter(({ edgeResponseStatus }) => edgeResponseStatus === 403)) },
    r2Size: { value: expect.any(Number), before: null },
    workerRequests: { value: expect.any(Number), before: null, from: '2026-10-04' },
  });
  const change = (zone) => requests(zone.now) - requests(zone.before);
  expect(data.movers.map(({ zone }) => zone)).toEqual(
    plain.sort((a, b) => change(b) - change(a)).map(({ zone }) => zone),
  );

  expect(form).toMatchObject({ scope: 'all', window: 'last month' });
  expect(answer.headline).toMatch(/^October 2026, 3 zones: requests/);
  expect(answer.tables.at(-1).rows).toHaveLength(3);
  const [totals, ...rest] = answer.exported;
  expect(rest).toEqual(answer.tables);
  expect(totals.rows.at(-1)).toEqual([
    'Worker errors',
    'count',
    data.totals.workerErrors.value,
    null,
    null,
    '2026-10-04',
  ]);
  expect(complete).toBe(false);
  expect(notices).toContainEqual(expect.stringMatching(/^Worker invocations.*31 days.*from 2026-10-04/));
  expect(calls.length).toBeLessThanOrEqual(13);
});

test('a running month is set against the same days of the month before, once it has some', async () => {
  const { demo, read } = await start({ zones: 3 });
  const form = { of: 'monthlyReport', scope: ['example.net'], window: 'this month' };
  const rows = (from, to) => requests(trafficRows(demo.account.zone('example.net'), between(from, to)));

  const { data, notices } = await read(form);
  expect(data.totals.requests).toEqual({
    value: rows('2026-11-01', '2026-11-03'),
    before: rows('2026-10-01', '2026-10-03'),
  });
  expect(notices).toContainEqual(expect.stringContaining('R2 and Workers belong to the account'));
  expect((await read(form, { asOf: AS_OF.replace('11-03', '11-01') })).data.totals.requests.before).toBeNull();
});

test('what retention has taken is never a zero, and a period that is no month is declined', async () => {
  const { read } = await start({ zones: 1 });
  const { data, answer } = await read({ of: 'monthlyReport', window: 'September', show: ['threats', 'workers'] });
  expect(data.totals).toMatchObject({
    threats: { value: expect.any(Number), before: null },
    workerErrors: { value: null },
  });
  expect(answer.facts.at(-1).value).toBe('not known');

  await expect(read({ of: 'monthlyReport', window: 'March' })).rejects.toThrow(/keeps/);
  await expect(read({ of: 'monthlyReport', window: 'yesterday' })).rejects.toMatchObject({ code: 'not_applicable' });
});

test('in Seoul, the hours between two months belong to the old one in the totals', async () => {
  const { read } = await start({ zones: 1 });
  const clock = { asOf: '2026-10-31T20:00:00Z', timezone: 'Asia/Seoul' };
  const form = { of: 'monthlyReport', show: ['threats'] };
  expect((await read(form, clock)).notices).toContainEqual(expect.stringContaining('has not ended in UTC'));
  await expect(read({ ...form, window: 'this month' }, clock)).rejects.toMatchObject({ code: 'month_not_begun' });
});
