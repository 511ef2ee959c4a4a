import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toPlots } from '#libs/messages';
import { MAX_POINTS, plotView } from './chart-view.ts';

const LOCALE = { language: 'en', timezone: 'Asia/Seoul' };
const numberOf = (text) => Number.parseFloat(text.replaceAll(',', ''));
const hourly = (values) =>
  values.flatMap((value, hour) => (value === null ? [] : { at: new Date(hour * 3_600_000).toISOString(), value }));
const plotOf = (values, kind = 'count', more = {}) =>
  plotView(toPlots({ series: [{ title: 'Requests', kind, points: hourly(values), ...more }] })[0], LOCALE);

test('every point shows its value, and is as high as the scale says', async () => {
  const property = fc.property(fc.array(fc.nat(1e7), { minLength: 1, maxLength: 100, size: 'max' }), (values) => {
    const { lines, ticks } = plotOf(values);
    expect(lines[0].points.map(({ text }) => numberOf(text))).toEqual(values);
    expect(lines[0].points.map(({ share }) => Math.round(share * numberOf(ticks[0])))).toEqual(values);
    expect(Math.max(...lines[0].points.map(({ share }) => share))).toBeLessThanOrEqual(1);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test.each([
  [[0], 'count', ['2', '1', '0']],
  [[3], 'count', ['4', '2', '0']],
  [[0.25], 'count', ['0.3', '0.15', '0']],
  [[29e9], 'bytes', ['30 GB', '15 GB', '0 B']],
  [[7.5], 'percent', ['8%', '4%', '0%']],
])('the scale of %j %s is round', (values, kind, ticks) => {
  expect(plotOf(values, kind).ticks).toEqual(ticks);
});

test('a rate with too many points is averaged, never added up', () => {
  const { lines, scale } = plotOf(Array(MAX_POINTS + 1).fill(5), 'percent');
  expect(new Set(lines[0].points.map(({ text }) => text))).toEqual(new Set(['5.00%']));
  expect(scale).toBe('A point averages 2 intervals.');
});

test('the compared period shares the scale, and a missing point is a gap and not zero', () => {
  const { lines } = plotOf([1, null, 2], 'count', { compared: { title: 'Before', points: hourly([4, 4, 0]) } });
  expect(lines.map(({ name, isCompared, points }) => [name, isCompared, points.map(({ share }) => share)])).toEqual([
    ['Requests', false, [0.25, null, 0.5]],
    ['Before', true, [1, 1, 0]],
  ]);
});
