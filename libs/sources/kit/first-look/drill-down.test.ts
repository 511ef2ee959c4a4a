import { expect, test } from 'vitest';
import { localise } from './leaves.ts';
import { requestTotals } from './totals.ts';

const PAGES = { '/a': 'www', '/b': 'www', '/c': 'api', '/d': 'api' };
const COUNTRIES = { KR: 4000, US: 2000, JP: 1000, DE: 500 };

/** Leaves that failed at 1% before, and now at `times(keys)` that. */
const leaves = (times) =>
  Object.entries(PAGES).flatMap(([path, host]) =>
    Object.entries(COUNTRIES).flatMap(([country, total]) =>
      ['app', 'web'].map((client) => {
        const keys = { host, path, country, client };
        return {
          keys,
          now: { bad: (total / 100) * times(keys), total },
          before: { bad: total / 25, total: total * 4 },
        };
      }),
    ),
  );
const slices = async (times, options = {}) => (await localise(leaves(times), options)).map(({ where }) => where);

test.for([
  ['nothing', () => 1, []],
  ['everything', () => 5, [{}]],
  ['one value', ({ country }) => (country === 'JP' ? 5 : 1), [{ country: 'JP' }]],
  ['a path, without its host', ({ path }) => (path === '/c' ? 5 : 1), [{ path: '/c' }]],
  [
    'three values',
    ({ host, country, client }) => (host + country + client === 'apiUSapp' ? 9 : 1),
    [{ host: 'api', country: 'US', client: 'app' }],
  ],
  [
    'all of a value, though a part of it is hit harder',
    ({ country, client }) => (country === 'US' ? (client === 'app' ? 30 : 6) : 1),
    [{ country: 'US' }],
  ],
  ['two causes', ({ country }) => ({ JP: 9, DE: 12 })[country] ?? 1, [{ country: 'JP' }, { country: 'DE' }]],
  ['no weak second cause', ({ country }) => ({ JP: 20, DE: 2 })[country] ?? 1, [{ country: 'JP' }]],
])('finds %s', async ([, times, expected]) => {
  expect(await slices(times)).toEqual(expected);
});

test('finds a fall only when one is sought, and nothing in no data', async () => {
  const times = ({ country }) => (country === 'US' ? 0 : 1);
  expect(await slices(times, { direction: 'down' })).toEqual([{ country: 'US' }]);
  expect([await slices(times), await localise([])]).toEqual([[], []]);
});

test('a value that a cut list lacks may have had as much as its last row', () => {
  const [before, now] = [
    { from: 0, to: 1000 },
    { from: 1000, to: 2000 },
  ];
  const whole = { now: { bad: 900, total: 1 }, before: { bad: 900, total: 1 } };
  const symptom = { of: { quantity: 'count' }, direction: 'up' };
  const request = requestTotals({ symptom, periods: { now, before }, whole }, {}, ['ip']);
  const page = (ip, count, cut) => [{ rows: [{ keys: [ip], amounts: [count] }], cut }];
  const past = (cut) =>
    request.groupsOf((query) => (query === request.queries[0] ? page('a', 50) : page('b', 40, cut)))[0].counts.before
      .bad;
  expect([past('tail'), past(undefined)]).toEqual([40, 0]);
});
