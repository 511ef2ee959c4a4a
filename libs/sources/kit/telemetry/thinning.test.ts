import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { thin } from './thinning.ts';

const spacing = { end: 1_000, step: 10, resolution: 1 };
const timeOf = ({ at }) => Date.parse(at) / 1_000;

test('every point is a real sample, and the points around each step span all that it held', async () => {
  const values = fc.array(fc.option(fc.integer({ min: -9, max: 9 })), { maxLength: 80, size: 'max' });
  const property = fc.property(values, (series) => {
    const samples = series.flatMap((value, time) => (value === null ? [] : [[time, String(value)]]));
    const { points } = thin(samples, spacing);
    expect(samples).toEqual(expect.arrayContaining(points.map((point) => [timeOf(point), String(point.value)])));
    for (const [time, text] of samples) {
      const stepEnd = Math.ceil(time / spacing.step) * spacing.step;
      const near = points.filter((point) => timeOf(point) >= stepEnd - spacing.step && timeOf(point) <= stepEnd);
      expect(near.length).toBeLessThanOrEqual(5);
      expect(Math.min(...near.map(({ value }) => value))).toBeLessThanOrEqual(Number(text));
      expect(Math.max(...near.map(({ value }) => value))).toBeGreaterThanOrEqual(Number(text));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a series that only rises has one point a step', () => {
  const samples = Array.from({ length: 31 }, (_, time) => [time, String(time)]);
  expect(thin(samples, spacing).points.map(timeOf)).toEqual([0, 10, 20, 30]);
});
