import { expect, test } from 'vitest';
import { periodFrom } from './period.ts';

test.each([
  [1 / 6, 'last 10 minutes'],
  [24, 'last 24 hours'],
  [168, 'last 7 days'],
])('%d hours are the %s', (hours, period) => {
  expect(periodFrom({ hours })).toBe(period);
});
