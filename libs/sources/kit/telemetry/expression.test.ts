import { expect, test } from 'vitest';
import { findLookbacks } from './expression.ts';

const spans = (query, isPromql = true) =>
  findLookbacks(query, isPromql).map(({ range, offset, pinned }) => [range, offset, ...(pinned ? [pinned] : [])]);

test.each([
  ['up', [[0, 0]]],
  [
    'up - up offset 1d',
    [
      [0, 0],
      [0, 86_400],
    ],
  ],
  ['sum by (job, le) (rate(a:b{path="}[9d] offset 1w"}[5m] offset -1m)) > bool 1e3', [[300, -60]]],
  [
    'sum(rate({__name__="a"}[5m])) without (le) * on (job) group_left (team) owner',
    [
      [300, 0],
      [0, 0],
    ],
  ],
  ['max_over_time(max_over_time(rate(a[5m])[1h:1m] offset 1h)[1d:])', [[90_300, 3_600]]],
  [
    'max_over_time((a and b)[1h:])',
    [
      [3_600, 0],
      [3_600, 0],
    ],
  ],
  ['rate(a[5m] @ 1700000000) # b[1y]', [[300, 0, 1_700_000_000]]],
  ['a @ end()', [[0, 0]]],
  ['sum_over_time(vector(1)[1y:1s])', [[31_536_000, 0]]],
  ['time() - 5', []],
])('what %s reads', (query, expected) => {
  expect(spans(query)).toEqual(expected);
});

test('in LogQL only a range is a read', () => {
  const query = 'sum(count_over_time({a="b"} | json | took > 5s [1h] offset 1d)) / sum(rate(({a="b"} |= "x")[5m]))';
  expect(spans(query, false)).toEqual([
    [3_600, 86_400],
    [300, 0],
  ]);
});
