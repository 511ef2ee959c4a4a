// Finds the slice that holds a change, by adding one value at a time. It needs only totals by one dimension, which any
// store can give, and never the counts of every combination.
import { bestValue, isNarrower, weigh, type Counts, type Totals, type Weight } from './drill-step.ts';
import type { Slice } from './finding.ts';
import type { Direction } from './score.ts';

export interface DrillOptions {
  /** Whether bad events have become more frequent, which is the default, or less. */
  direction?: Direction;
  /** The most values in a slice. Defaults to 3. */
  depth?: number;
  /** Below this score, nothing has changed. Defaults to 8, which suits independent events. */
  minScore?: number;
  /** Nor has it if the rate has moved less than this many times over. Defaults to 1.2. */
  minTimes?: number;
  /**
   * Set if the change is known to have a place. The best value is then named unless the whole is clearly the better
   * answer. Otherwise it is the value that has to be clearly better.
   */
  isLocal?: boolean;
}

export interface Cause extends Weight {
  /** Empty if the change is spread over everything. */
  where: Slice;
  counts: Counts;
}

/** Returns the totals by each of `dimensions`, among the events of `slice`. It may leave a dimension out. */
export type FetchTotals = (slice: Slice, dimensions: string[]) => Totals | Promise<Totals>;

/** With `isLocal`, the whole must outscore its best value this many times. */
const CLEARLY_SPREAD = 1.25;

/**
 * Returns where the change is, or undefined if nothing has changed. `whole` holds the counts of all events. `fetch` is
 * called once for each step, and there is one step more than there are values, up to `depth`.
 */
export async function drillDown(
  whole: Counts,
  dimensions: string[],
  fetch: FetchTotals,
  { direction = 'up', depth = 3, minScore = 8, minTimes = 1.2, isLocal = false }: DrillOptions = {},
): Promise<Cause | undefined> {
  const seen = new Map<string, Counts>();
  let found = { where: {} as Slice, counts: whole };

  for (let step = 0; step < depth; step++) {
    const { where, counts } = found;
    const unused = dimensions.filter((dimension) => !Object.hasOwn(where, dimension));
    if (unused.length === 0) break;
    const totals = await fetch(where, unused);
    for (const [dimension, values] of totals)
      for (const [value, each] of values) seen.set(idOf({ ...where, [dimension]: value }), each);

    const best = bestValue(counts, totals, direction, isLocal && step === 0 ? isNearlyAsGood : isNarrower);
    if (!best) break;
    found = { where: { ...where, [best.dimension]: best.value }, counts: best.counts };

    // An earlier value may only have stood in for this one, as a host does for one of its paths.
    for (const dimension of Object.keys(where)) {
      const { [dimension]: _, ...wider } = found.where;
      const known = seen.get(idOf(wider));
      if (known && !isNarrower(found.counts, known, direction)) found = { where: wider, counts: known };
    }
  }
  const weight = weigh(found.counts, whole, direction);
  return weight.score >= minScore && weight.times >= minTimes ? { ...found, ...weight } : undefined;
}

function isNearlyAsGood(part: Counts, whole: Counts, direction: Direction): boolean {
  return weigh(part, whole, direction).score * CLEARLY_SPREAD > weigh(whole, whole, direction).score;
}

function idOf(slice: Slice): string {
  return JSON.stringify(Object.entries(slice).sort(([a], [b]) => a.localeCompare(b)));
}
