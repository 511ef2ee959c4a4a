import { expect, test } from 'vitest';
import { lastHours, sum, useDemoAccounts, visitorRows } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const NODES = 'in combination, your request queries too many nodes, zones and accounts';
const RESOURCES =
  'query consumed excessive resources, please try running smaller queries which consume fewer resources';

const refusal = (status, message, code) => ({
  status,
  body: { data: null, errors: [{ message, extensions: { code } }] },
});
const filtersOf = ({ variables }) => Object.values(variables).filter((value) => 'datetime_geq' in value);
const nodesOf = (body) => body.variables.zoneTags.length * body.query.match(/Groups\(/g).length;
const hoursOf = (filter) => (Date.parse(filter.datetime_lt) - Date.parse(filter.datetime_geq)) / 3_600_000;

async function freeZones(count) {
  const { ask, demo } = await start({ zones: 6 + count });
  const { account } = demo;
  account.zones = account.zones.filter(({ index }) => index >= 6);
  for (const zone of account.zones) zone.plan = 'free';
  const requests = (hours) =>
    sum(
      account.zones.flatMap((zone) => visitorRows(zone, lastHours(hours))),
      (row) => row.count,
    );
  const queries = () => demo.requests.filter(({ path }) => path === '/graphql').map(({ body }) => body);
  const refuse = (decide) => demo.intercept(({ path, body }) => (path === '/graphql' && decide(body)) || undefined);
  return { ask, requests, queries, refuse };
}

test.each([
  ['traffic.total', 8, 168, 1],
  ['traffic.top_paths', 4, 168, 1],
  ['traffic.top_zones', 7, 720, 1],
  ['traffic.top_paths', 12, 168, 2],
])('%s over %d Free zones and %d hours is whole, in %d queries', async (name, zones, hours, count) => {
  const { ask, requests, queries } = await freeZones(zones);
  const { data, complete } = await ask(name, { zones: 'all', hours });
  expect([data.total_requests, complete]).toEqual([requests(hours), true]);
  expect(queries()).toHaveLength(count);
});

test('a window that must be cut into days is sent a few slices at a time', async () => {
  const { ask, requests, queries, refuse } = await freeZones(8);
  refuse(
    (body) => filtersOf(body).some((one) => hoursOf(one) > 24) && refusal(200, 'time range wider than 1d', 'quota'),
  );
  expect((await ask('traffic.top_paths', { zones: 'all', hours: 168 })).data.total_requests).toBe(requests(168));
  expect(Math.max(...queries().map(nodesOf))).toBeLessThanOrEqual(20);
});

test.each([
  ['a lower cap, as HTTP 200', (body) => nodesOf(body) > 6 && refusal(200, NODES, 'quota')],
  ['a lower cap, as HTTP 429', (body) => nodesOf(body) > 6 && refusal(429, NODES, 'budget')],
  ['a window too heavy', (body) => hoursOf(filtersOf(body)[0]) > 12 && refusal(429, RESOURCES)],
])('%s is met by smaller queries, none sent twice', async (_, decide) => {
  const { ask, requests, queries, refuse } = await freeZones(4);
  refuse(decide);
  const { data, complete } = await ask('traffic.top_paths', { zones: 'all', hours: 48, top: 3 });
  expect([data.total_requests, complete]).toEqual([requests(48), true]);
  expect(new Set(queries().map((body) => JSON.stringify(body))).size).toBe(queries().length);
});

test('a query that is too heavy at any size fails soon, and nobody is told to wait', async () => {
  const { ask, queries, refuse } = await freeZones(4);
  refuse(() => refusal(429, RESOURCES));
  await expect(ask('traffic.total', { zones: 'all' })).rejects.toMatchObject({ code: 'cloudflare_too_complex' });
  expect(queries()).toHaveLength(6);
});
