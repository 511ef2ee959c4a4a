// Ids and random numbers that are derived from a key, so that the demo has the same data on every run.
import { hash } from 'node:crypto';

type Key = readonly (string | number)[];

/** A function that returns a random number in [0, 1). */
export type Random = () => number;

/** 32 hex digits, as Cloudflare's ids have. The same key always gives the same id. */
export function seededId(...key: Key): string {
  return hash('md5', key.join('/'));
}

export function seededUuid(...key: Key): string {
  return seededId(...key).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** Makes a linear congruential generator. Each key has its own sequence, so data can be generated in any order. */
export function seededRandom(...key: Key): Random {
  let state = Number.parseInt(seededId(...key).slice(0, 8), 16);
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Returns a random integer from `low` to `high`, both included. */
export function between(random: Random, low: number, high: number): number {
  return low + Math.floor(random() * (high - low + 1));
}

export function cycle<T>(values: readonly T[], index: number): T {
  return values[index % values.length] as T;
}

export function pick<T>(random: Random, values: readonly T[]): T {
  return cycle(values, Math.floor(random() * values.length));
}

/** Builds a list in which each value appears `weight` times, so that `pick` makes a weighted choice from it. */
export function weighted<const T>(...entries: readonly (readonly [weight: number, value: T])[]): T[] {
  return entries.flatMap(([weight, value]) => Array.from({ length: weight }, () => value));
}
