// The one measure of evidence that the onset and the drill-down share.

export type Direction = 'up' | 'down';

/**
 * How much better `observed` events are explained by a rate of their own than by the `expected` one. It is the log of
 * the ratio of the two Poisson likelihoods, so 2 is about two standard deviations and 10 about four and a half.
 */
export function surprise(observed: number, expected: number): number {
  if (observed <= 0) return expected;
  return observed * Math.log(observed / Math.max(expected, Number.EPSILON)) - (observed - expected);
}

/** How many times over a figure has moved in a direction. Below 1, it moved the other way. */
export function timesOver(ratio: number, direction: Direction): number {
  return direction === 'up' ? ratio : 1 / ratio;
}

export function sum(values: number[]): number {
  return values.reduce((all, value) => all + value, 0);
}

/** Undefined for an empty list. */
export function median(values: number[]): number | undefined {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

/** Returns a function that adds up `values` from one index to just before another, in constant time. */
export function rangeSums(values: number[]): (from: number, to: number) => number {
  const running = new Float64Array(values.length + 1);
  for (const [index, value] of values.entries()) running[index + 1] = (running[index] ?? 0) + value;
  const before = (index: number): number => running[Math.max(0, Math.min(index, values.length))] ?? 0;
  return (from, to) => before(to) - before(from);
}
