import { expect, test } from 'vitest';
import { unfoundedFigures } from './figures.ts';

const SHOWN = ['Observed: {"errors":1204,"share":41.27,"p95_ms":830}'];

test.each([
  ['There were 1,204 errors, 41.3% of all.', []],
  ['오류가 1204건, 약 41%입니다.', []],
  ['There were 1,300 errors and p95 was 830ms.', ['1,300']],
  ['오류가 977건입니다.', ['977']],
  ['1. At 14:05 on 2026-09-15 (9월 15일), 5xx rose on api-2 for [IP_3f9a1c0b77de], room A4BX, v1.2.3.', []],
])('in %j, the unfounded figures are %j', (prose, figures) => {
  expect(unfoundedFigures(prose, SHOWN)).toEqual(figures);
});

const observed = (value) => [`Question: why does order 48213 fail?`, `Observed: ${JSON.stringify(value)}`];
const CHECKOUT = observed({
  errors: { total: 6404 },
  requests: { total: 46730 },
  by_route: [
    { route: '/pay', failed: 77, calls: 1000, p95_ms: 2340 },
    { route: '/cart', failed: 3, calls: 412, p95_ms: 180 },
  ],
  blocker: { pid: 19187, since: '2026-09-15T01:10:00Z' },
  recovered: '2026-09-15T01:47:00Z',
  lines: ['card ending 4242 declined, status=502', 'queue holds 918 jobs, size_bytes=73400320'],
  hit_ratio: 0.8731,
});

test.each([
  '6,404 of 46,730 requests failed (13.7%), and 86.3% did not.',
  '7.7% of the calls to /pay failed.',
  '/pay 호출의 7.7%가 실패했고, 실패는 모두 80건입니다.',
  'p95 is 2.3 s, 13 times that of /cart.',
  'About 47,000 requests, or 46.7k, and 40,326 succeeded.',
  'It lasted 37 minutes, held by pid 19187, for order 48213.',
  'The card ending 4242 got 502 errors; 918 jobs take 73 MB (70 MiB).',
  'The hit ratio is 87%.',
  '요청은 약 4만 7천 건, 곧 4.7만 건입니다.',
])('figures that were read or worked out pass: %s', (prose) => {
  expect(unfoundedFigures(prose, CHECKOUT)).toEqual([]);
});

test.each([
  ['It made 4242 retries.', '4242'],
  ['재시도가 4242회 있었습니다.', '4242'],
  ['19187 sessions are blocked.', '19187'],
  ['48213 orders failed.', '48213'],
  ['2026 requests failed.', '2026'],
  ['31.4% of the calls failed.', '31.4'],
  ['There were 47,000 requests.', '47,000'],
  ['It lasted 52 minutes.', '52'],
  ['It lasted 1 hour 37 minutes.', '1 hour 37'],
  ['It took 412 seconds.', '412'],
  ['77% of the calls failed.', '77'],
  ['실패가 412만 건입니다.', '412'],
])('an invented figure is caught, even when its digits were shown: %s', (prose, figure) => {
  expect(unfoundedFigures(prose, CHECKOUT)).toEqual([figure]);
});

test.each(['지연은 1시간 30분 20초입니다.', 'The lag is 1 hour and 30 minutes.', 'The lag is 1h 30m.'])(
  'a figure in several units is read as one: %s',
  (prose) => expect(unfoundedFigures(prose, observed({ lag_seconds: 5420 }))).toEqual([]),
);

test('few made-up figures pass by chance', () => {
  const rows = Array.from({ length: 20 }, (_, n) => ({ path: `/${n}x`, hits: 900 + 313 * n, errors: 7 + n * n }));
  const passes = (prose) => unfoundedFigures(prose, observed(rows)).length === 0;
  const tries = Array.from({ length: 200 }, (_, n) => n);
  expect(tries.filter((n) => passes(`${1_003 + 43 * n} requests`)).length).toBeLessThan(10);
  expect(tries.filter((n) => passes(`${(0.3 + n / 2).toFixed(1)}% failed`)).length).toBeLessThan(40);
});
