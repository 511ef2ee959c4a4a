// One step of the drill-down: given the totals of each value of some dimensions, which value holds the change?
import { surprise, timesOver, type Direction } from './score.ts';

/** `bad` events of `total`. Both are counts of samples, and not estimates that were scaled up from them. */
export interface Amounts {
  bad: number;
  total: number;
}

/** The two periods may differ in length. For a plain count, `total` is the length of the period. */
export interface Counts {
  now: Amounts;
  before: Amounts;
}

/** The counts of each value, by dimension. Of two values that are equally good, the first is chosen. */
export type Totals = Map<string, Map<string, Counts>>;

export interface Weight {
  /** How many bad events there would be now at the rate of before. */
  expected: number;
  /** How many times over the rate has moved in the direction that is sought. */
  times: number;
  /** The evidence of that move. It is zero for a move the other way. */
  score: number;
}

export type Weigh = (counts: Counts) => Weight;

/** What one more value must add to the score: this much, and this share of it. The best of many adds a little by chance. */
const MIN_GAIN = { score: 2.5, share: 0.01 };
/** What a value leaves out has changed too, if it has this score, and has moved this part of the way on a log scale. */
const REST_CHANGED = { score: 3, way: 0.4 };

/** Makes the function that weighs any part of `whole`. */
export function weigher(whole: Counts, direction: Direction): Weigh {
  const usualRate = (whole.before.bad + 0.5) / (whole.before.total + 1);
  return ({ now, before }) => {
    // A part is credited with one bad event at the rate of the whole, or else a clean past would expect none at all.
    const expected = (now.total * (before.bad + 1)) / (before.total + 1 / usualRate);
    const times = timesOver((now.bad + 0.5) / (expected + 0.5), direction);
    return { expected, times, score: times > 1 ? surprise(now.bad, expected) : 0 };
  };
}

/** Returns the value with the highest score, apart from any that has all of the `parent`'s events. */
export function bestValue(
  parent: Counts,
  totals: Totals,
  weigh: Weigh,
): { dimension: string; value: string; counts: Counts } | undefined {
  let [best, highest]: [ReturnType<typeof bestValue>, number] = [undefined, 0];
  for (const [dimension, values] of totals) {
    for (const [value, counts] of values) {
      const { score } = weigh(counts);
      if (score > highest && !isAllOf(parent, counts)) [best, highest] = [{ dimension, value, counts }, score];
    }
  }
  return best;
}

function isAllOf(parent: Counts, { now }: Counts): boolean {
  const isAll = (part: number, all: number): boolean => part >= all * (1 - 1e-9);
  return now.bad > 0 && isAll(now.bad, parent.now.bad) && isAll(now.total, parent.now.total);
}

/**
 * Whether the change is in `part`, and not in all of `parent`. A fault hits its victims unevenly, so the worst hit can
 * outscore the whole. They are no better an answer while the rest has clearly changed too.
 */
export function isNarrower(parent: Counts, part: Counts, weigh: Weigh): boolean {
  const [all, own] = [weigh(parent), weigh(part)];
  const rest = weigh({ now: without(parent.now, part.now), before: without(parent.before, part.before) });
  const hasRestChanged = rest.score > REST_CHANGED.score && rest.times > own.times ** REST_CHANGED.way;
  return own.score > all.score * (1 + MIN_GAIN.share) + MIN_GAIN.score && !hasRestChanged;
}

function without(all: Amounts, part: Amounts): Amounts {
  return { bad: Math.max(0, all.bad - part.bad), total: Math.max(0, all.total - part.total) };
}
