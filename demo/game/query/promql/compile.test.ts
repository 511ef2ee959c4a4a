import { expect, test } from 'vitest';
import { compile } from './compile.ts';

const NOW = 600_000;
const times = Array.from({ length: 11 }, (_, minute) => minute * 60_000);
const growing = (__name__, labels, perMinute) => ({
  labels: { __name__, ...labels },
  times,
  values: times.map((_, minute) => minute * perMinute),
});
const series = [
  growing('hits', { job: 'a', code: '200' }, 60),
  growing('hits', { job: 'a', code: '500' }, 6),
  growing('hits', { job: 'b', code: '200' }, 120),
  growing('lag_bucket', { le: '1' }, 5),
  growing('lag_bucket', { le: '2' }, 9),
  growing('lag_bucket', { le: '+Inf' }, 10),
  { labels: { __name__: 'restarted' }, times: times.slice(-4), values: [50, 60, 5, 15] },
];

function evaluate(query) {
  const result = compile(query, { series, now: NOW }).at(NOW);
  if (!Array.isArray(result)) return result;
  return result.map(({ labels, value }) => [...Object.values(labels), Number(value.toFixed(4))].join(' ')).join(', ');
}

test.each([
  ['hits{code!~"2.."}', 'hits a 500 60'],
  ['hits{code=~"2"}', ''],
  ['rate(hits{job="b"}[5m])', 'b 200 2'],
  ['sum by (job) (increase(hits[5m]))', 'a 330, b 600'],
  ['SUM(hits) without (job)', '200 1800, 500 60'],
  ['increase(hits{job="b"}[1h])', 'b 200 1200'],
  ['increase(restarted[4m])', '33.3333'],
  ['rate(hits[1m])', ''],
  ['topk(1, hits)', 'hits b 200 1200'],
  ['count_values("n", hits > bool 100)', '1 2, 0 1'],
  ['histogram_quantile(0.7, sum by (le) (rate(lag_bucket[5m])))', '1.5'],
  ['histogram_quantile(0.99, lag_bucket)', '2'],
  ['hits{code="500"} / ignoring(code) hits{code="200"}', 'a 0.1'],
  ['hits{code="500"} / on(job) group_left sum by (job) (hits)', 'a 500 0.0909'],
  ['hits{job="b"} - hits offset 2m', 'b 200 240'],
  ['hits{job="b"} offset 2m', 'hits b 200 960'],
  ['1000 < hits', 'hits b 200 1200'],
  ['hits unless on(job) hits{code="500"}', 'hits b 200 1200'],
  ['sum(nothing) or vector(0)', '0'],
  ['max_over_time(sum(hits)[5m:2m] offset 1m)', '1488'],
  ['avg_over_time(restarted[2m])', '10'],
  ['label_replace(hits{job="b"}, "code", "${1}xx", "code", "(.)..")', 'hits b 2xx 1200'],
  ['1 + 2 * 3 ^ 2', 19],
  ['2 ^ 3 ^ 2', 512],
  ['(-2) ^ 2', 4],
  ['10 - 2 - 3', 5],
  ['10 -2', 8],
])('%s', (query, expected) => {
  expect(evaluate(query)).toBe(expected);
});

test.each([
  ['sum(', /parse error/],
  ['rate(hits)', /expected type range vector, got instant vector/],
  ['rate(sum(hits)[5m])', /ranges only allowed/],
  ['sum(hits) offset 5m', /offset modifier/],
  ['{job=~".*"}', /non-empty matcher/],
  ['1 > 0', /BOOL/],
  ['hits / on(job) hits', /many-to-many/],
  ['hits / on(job) sum by (job) (hits)', /group_left/],
  ['predict_linear(hits[5m], 60)', /does not support the function predict_linear/],
  ['-2 ^ 2', /does not support a sign/],
  ['hits @ 100', /does not support the @ modifier/],
  ['max_over_time(hits[1y:1ms])', /too many samples/],
])('%s is refused', (query, reason) => {
  expect(() => evaluate(query)).toThrow(reason);
});
