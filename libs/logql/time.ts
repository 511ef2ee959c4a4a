export const MILLISECOND = 1_000_000n;
export const SECOND = 1_000n * MILLISECOND;

const UNITS = new Map(
  Object.entries({ ns: 1, us: 1e3, µs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 36e11, d: 864e11, w: 6048e11, y: 31536e12 }),
);

export const fromMillis = (millis: number): bigint => BigInt(Math.round(millis)) * MILLISECOND;
const toMillis = (time: bigint): number => Number(time / MILLISECOND);
export const toSeconds = (time: bigint): number => toMillis(time) / 1000;

export const roundDown = (time: bigint, step: bigint): bigint => time - (((time % step) + step) % step);
export const roundUp = (time: bigint, step: bigint): bigint => roundDown(time + step - 1n, step);

/** Parses a duration such as `1h30m` or `1.5s` into nanoseconds. Returns NaN for any other text. */
export function parseNanos(duration: string): number {
  const parts = [...duration.matchAll(/(\d{1,19}(?:\.\d+)?)([a-zµ]+)/gy)];
  if (duration === '' || parts.map(([text]) => text).join('') !== duration) return NaN;
  return parts.reduce((sum, [, amount, unit = '']) => sum + Math.round(Number(amount) * (UNITS.get(unit) ?? NaN)), 0);
}

/**
 * Counts the items before the first item for which `isPast` is true. This is a binary search, so the items must be in
 * order of time.
 */
export function countBefore<T>(items: T[], isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}
