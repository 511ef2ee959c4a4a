import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_BARS, seriesChart } from './chart-view.ts';

const LOCALE = { language: 'en', timezone: 'Asia/Seoul' };
const numberOf = (text) => Number.parseFloat(text.replaceAll(',', ''));
const chartOf = (values, kind = 'count') => {
  const points = values.map((value, hour) => ({ at: new Date(hour * 3_600_000).toISOString(), value }));
  return seriesChart({ title: 'Requests', kind, points }, LOCALE);
};

test('bars sum to the total and are as tall as the scale says', async () => {
  const property = fc.property(fc.array(fc.nat(1e7), { minLength: 1, maxLength: 400, size: 'max' }), (values) => {
    const { bars, ticks } = chartOf(values);
    expect(bars.length).toBeLessThanOrEqual(MAX_BARS);
    expect(bars.reduce((sum, { text }) => sum + numberOf(text), 0)).toBe(values.reduce((sum, value) => sum + value));
    for (const { text, parts } of bars) {
      const share = parts[0]?.share ?? 0;
      expect(share).toBeLessThanOrEqual(1);
      expect(share * numberOf(ticks[0])).toBeCloseTo(numberOf(text));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  [[0], 'count', ['2', '1', '0']],
  [[3], 'count', ['4', '2', '0']],
  [[0.25], 'count', ['0.3', '0.15', '0']],
  [[29e9], 'bytes', ['30 GB', '15 GB', '0 B']],
])('the scale of %j %s is round', (values, kind, ticks) => {
  expect(chartOf(values, kind).ticks).toEqual(ticks);
});

test('a last bar that covers less time says so', () => {
  expect(chartOf(Array(MAX_BARS + 1).fill(5)).bars.at(-1).text).toBe('5 (shorter interval)');
});
