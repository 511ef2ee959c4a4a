// The drill-down for data that is all in memory, as one row for each combination of values.
import { drillDown, type Cause, type DrillOptions } from './drill-down.ts';
import type { Counts, Totals } from './drill-step.ts';
import type { Slice } from './finding.ts';
import { median, type Direction } from './score.ts';

/**
 * One combination, with a value for every dimension in `keys`. To compare a plain amount with a forecast, give the
 * amount as `now.bad`, and the forecast as the other three.
 */
export interface Leaf extends Counts {
  keys: Slice;
}

const MAX_CAUSES = 5;
const MIN_SCORE = 8;
/** A further cause must have this share of the first's score, and have moved this part as far on a log scale. */
const FURTHER = { score: 0.3, way: 0.6 };
/** The median of a squared standard normal variable. */
const MEDIAN_SQUARE = 0.455;

/**
 * Returns the slices in which the share of bad events has changed from `before` to `now`, strongest first. The list is
 * empty if nothing has changed. It has one cause with an empty `where` if everything has.
 */
export async function localise(leaves: Leaf[], options: DrillOptions = {}): Promise<Cause[]> {
  const dimensions = [...new Set(leaves.flatMap(({ keys }) => Object.keys(keys)))];
  const minScore = MIN_SCORE * dispersion(leaves, options.direction ?? 'up');
  const causes: Cause[] = [];

  for (let rest = leaves; rest.length > 0 && causes.length < MAX_CAUSES;) {
    const own = rest;
    const fetch = (slice: Slice, unused: string[]): Totals => totalsOf(own.filter(isIn(slice)), unused);
    const cause = await drillDown(added(own), dimensions, fetch, { minScore, isLocal: true, ...options });
    if (!cause || (causes[0] && !isFurther(cause, causes[0]))) break;
    causes.push(cause);
    rest = own.filter((leaf) => !isIn(cause.where)(leaf));
  }
  return causes;
}

function isFurther({ where, score, times }: Cause, first: Cause): boolean {
  return Object.keys(where).length > 0 && score >= first.score * FURTHER.score && times >= first.times ** FURTHER.way;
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

/** How many times noisier the leaves are than independent events. Those that moved the other way are only noise. */
function dispersion(leaves: Leaf[], direction: Direction): number {
  const squares = leaves.flatMap(({ now, before }) => {
    const rate = (now.bad + before.bad) / (now.total + before.total);
    const move = now.bad / now.total - before.bad / before.total;
    const isTelling = rate * now.total >= 3 && (direction === 'up' ? move < 0 : move > 0);
    return isTelling ? move ** 2 / (rate * (1 / now.total + 1 / before.total)) : [];
  });
  return Math.max(1, (median(squares) ?? 0) / MEDIAN_SQUARE);
}
