import { expect, test } from 'vitest';
import { requireRoom } from './quota.ts';

const SHARE = { graphql: 60 };
const every = (minutes, calls, likeness) => ({
  likeness,
  pace: minutes <= 15 ? 'prompt' : 'unhurried',
  shortestMs: minutes * 60_000,
  meanMs: minutes * 60_000,
  perRun: { graphql: calls },
});
const many = (count, minutes, calls) =>
  Array.from({ length: count }, (_, index) => every(minutes, calls, `${minutes} ${index}`));

test('a hundred thresholds, twenty anomaly watches and nine hundred daily ones fit', () => {
  const others = [...many(100, 5, 0.2), ...many(20, 10, 1), ...many(899, 1_440, 1)];
  expect(() => requireRoom(every(1_440, 1, 'new'), others, SHARE)).not.toThrow();
});

test('one that does not fit is refused with the figures, unless it shares another’s calls', () => {
  const others = many(50, 5, 1);
  expect(() => requireRoom(every(1, 1, 'new'), others, SHARE)).toThrow(/needs 6 of the 60 calls.* 1 are left/);
  expect(() => requireRoom(others[0], others, SHARE)).not.toThrow();
});
