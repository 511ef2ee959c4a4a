import { expect, test } from 'vitest';
import { normal, poisson, seededRandom } from '#demo';
import { findDepartures } from './onset.ts';
import { findStep } from './step.ts';

/** 120 counts around `mean(index)`. */
function draw(seed, mean, wander = 0) {
  const random = seededRandom('onset', seed);
  return Array.from({ length: 120 }, (_, index) => poisson(random, mean(index) * Math.exp(wander * normal(random))));
}
const stretches = (...given) => findDepartures(...given).map(({ onset, end }) => [onset, end]);

test.for([
  ['a rise that goes on', (at) => (at >= 90 ? 200 : 40), 'up', [[90, 120]]],
  ['a rise that has ended', (at) => (at >= 30 && at < 50 ? 200 : 40), 'up', [[30, 50]]],
  ['a rise from before the start', () => 200, 'up', [[0, 120]]],
  ['a rise in two stages', (at) => (at >= 100 ? 4000 : at >= 70 ? 160 : 40), 'up', [[70, 120]]],
  ['a fall to nothing', (at) => (at >= 100 ? 0 : 40), 'down', [[100, 120]]],
  ['a fall, when a rise is sought', (at) => (at >= 30 ? 5 : 40), 'up', []],
  ['a busier day', () => 64, 'up', []],
  ['a rise on a busier day', (at) => (at >= 90 ? 200 : 56), 'up', [[90, 120]]],
  ['a certain but small rise', (at) => (at >= 60 ? 52 : 40), 'up', []],
])('%s', ([name, mean, direction, expected]) => {
  expect(stretches(draw(name, mean), 40, { direction })).toEqual(expected);
});

test('a peak that the usual has too is no change', () => {
  const usual = (at) => (at >= 60 && at < 80 ? 300 : 40);
  const counts = draw('habit', usual);
  expect(
    stretches(
      counts,
      counts.map((_, at) => usual(at)),
    ),
  ).toEqual([]);
  expect(stretches(counts)).toEqual([[60, 80]]);
});

test('noise beyond chance raises no alarm, and neither does an empty series', () => {
  const alarms = Array.from({ length: 20 }, (_, seed) =>
    stretches(
      draw(seed, () => 200, 0.25),
      200,
    ),
  );
  expect([...alarms.flat(), ...stretches([]), ...stretches([0, 0, 0])]).toEqual([]);
});

test('a gradual change is placed at its start', () => {
  const counts = draw('ramp', (at) => 300 * (1 - Math.max(0, Math.min(1, (at - 59) / 9))));
  const minutes = counts.map(() => 1);
  expect(Math.abs(findStep(counts, minutes, 'down') - 60)).toBeLessThanOrEqual(1);
  expect(findStep(counts, minutes, 'up')).toBeUndefined();
});
