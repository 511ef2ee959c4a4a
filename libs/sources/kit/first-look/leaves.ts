// The drill-down for data that is all in memory, as one row for each combination of values.
import { drillDown, type Cause, type DrillOptions } from './drill-down.ts';
import type { Counts, Totals } from './drill-step.ts';
import type { Slice } from './finding.ts';
import { median, sum, type Direction } from './score.ts';

/**
 * One combination, with a value for every dimension in `keys`. To compare a plain amount with a forecast, give the
 * amount as `now.bad`, and the forecast as the other three.
 */
export interface Leaf extends Counts {
  keys: Slice;
}

const MAX_CAUSES = 5;
/** A cause needs this score once the wandering of its leaves is allowed for, or else to move the whole by this share. */
const MIN_SCORE = 5;
const MOVES_WHOLE = 0.2;
/** Noise is measured on leaves that expect this many bad events, if there are this many of them. */
const MIN_TELLING = 5;
/** A further cause must have this share of the first's score, and have moved this part as far on a log scale. */
const FURTHER = { score: 0.5, way: 0.6 };
/** The median of a squared standard normal variable. */
const MEDIAN_SQUARE = 0.455;

/**
 * Returns the slices in which the share of bad events has changed from `before` to `now`, strongest first. The list is
 * empty if nothing has changed. It has one cause with an empty `where` if everything has.
 */
export async function localise(leaves: Leaf[], options: DrillOptions = {}): Promise<Cause[]> {
  const dimensions = [...new Set(leaves.flatMap(({ keys }) => Object.keys(keys)))];
  const wander = wanderOf(leaves, options.direction ?? 'up');
  const causes: Cause[] = [];

  for (let rest = leaves; rest.length > 0 && causes.length < MAX_CAUSES;) {
    const own = rest;
    const fetch = (slice: Slice, unused: string[]): Totals => totalsOf(own.filter(isIn(slice)), unused);
    const whole = added(own);
    const cause = await drillDown(whole, dimensions, fetch, { isLocal: true, ...options });
    if (!cause || (causes[0] && !isFurther(cause, causes[0]))) break;
    const noise = noiseOf(own.filter(isIn(cause.where)), cause, wander);
    if (cause.score < (options.minScore ?? MIN_SCORE) * noise && !movesWhole(cause, whole)) break;
    causes.push(cause);
    rest = own.filter((leaf) => !isIn(cause.where)(leaf));
  }
  return causes;
}

function isFurther({ where, score, times }: Cause, first: Cause): boolean {
  return Object.keys(where).length > 0 && score >= first.score * FURTHER.score && times >= first.times ** FURTHER.way;
}

function movesWhole({ counts, expected }: Cause, { now, before }: Counts): boolean {
  return Math.abs(counts.now.bad - expected) >= (MOVES_WHOLE * now.total * before.bad) / before.total;
}

function isIn(slice: Slice): (leaf: Leaf) => boolean {
  const entries = Object.entries(slice);
  return ({ keys }) => entries.every(([dimension, value]) => (keys[dimension] ?? '') === value);
}

function added(leaves: Leaf[]): Counts {
  const all = { now: { bad: 0, total: 0 }, before: { bad: 0, total: 0 } };
  for (const { now, before } of leaves) {
    all.now.bad += now.bad;
    all.now.total += now.total;
    all.before.bad += before.bad;
    all.before.total += before.total;
  }
  return all;
}

function totalsOf(leaves: Leaf[], dimensions: string[]): Totals {
  const byValue = (dimension: string): [string, Counts][] =>
    [...Map.groupBy(leaves, ({ keys }) => keys[dimension] ?? '')].map(([value, own]) => [value, added(own)]);
  return new Map(dimensions.map((dimension) => [dimension, new Map(byValue(dimension))]));
}

/** The relative variance of a leaf's rate, beyond that of chance. The large leaves that moved the other way show it. */
function wanderOf(leaves: Leaf[], direction: Direction): number {
  const squares = leaves.flatMap(({ now, before }) => {
    const expected = (now.total * before.bad) / before.total;
    const move = Math.log((now.bad + 0.5) / expected);
    const isTelling = expected >= MIN_TELLING && (direction === 'up' ? move < 0 : move > 0);
    return isTelling ? move ** 2 / MEDIAN_SQUARE - 1 / expected - 1 / before.bad : [];
  });
  return squares.length < MIN_TELLING ? 0 : Math.max(0, median(squares) ?? 0);
}

/** How many times noisier a slice is than independent events. The wandering of many small leaves evens out. */
function noiseOf(leaves: Leaf[], { expected }: Cause, wander: number): number {
  const sizes = leaves.map(({ before }) => before.bad);
  const concentration = sum(sizes.map((size) => size ** 2)) / sum(sizes) ** 2 || 0;
  return 1 + wander * expected * concentration;
}
