import { expect, test } from 'vitest';
import { replyTo } from '#libs/messages';
import { plainText } from './plain-text.ts';

const REQUEST = { asOf: '2026-09-15T03:00:00Z', language: 'en', timezone: 'UTC' };
const hourly = (values) => values.map((value, hour) => ({ at: `2026-09-15T0${hour}:00:00Z`, value }));
const series = [
  { title: 'Requests', kind: 'count', points: hourly([0, 700]), compared: { title: 'Before', points: hourly([300]) } },
];
const linesOf = (answer) => plainText(replyTo(REQUEST, { status: 'answered', answer })).split('\n');

test('the reading comes first, then the figure, the chart and its numbers', () => {
  expect(linesOf({ reading: 'Traffic · hourly', headline: '700 requests.', series })).toEqual([
    'Traffic · hourly',
    '700 requests.',
    '',
    '▁█  Requests',
    '▄·  Before',
    '2026-09-15 00:00 → 2026-09-15 01:00 · █ = 700',
    '',
    'From              Requests  Before',
    '2026-09-15 00:00         0     300',
    '2026-09-15 01:00       700       –',
  ]);
});

test('a series that a table already lists is not listed again', () => {
  const columns = [
    { label: 'Time', kind: 'time' },
    { label: 'Requests', kind: 'count' },
  ];
  const tables = [{ columns, rows: series[0].points.map(({ at, value }) => [at, value]) }];
  expect(linesOf({ headline: '', series, tables }).filter((line) => line.startsWith('2026-09-15 01:00'))).toHaveLength(
    1,
  );
});
