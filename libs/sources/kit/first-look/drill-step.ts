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

/** What one more value must add to the score: this much, and this share of it. The best of many adds a little by chance. */
const MIN_GAIN = { score: 2.5, share: 0.01 };
/**
 * What a value leaves out has changed too if it has this score, and has either moved this part of the way on a log
 * scale, or gained this part as many bad events for its size.
 */
const REST_CHANGED = { score: 3, times: 0.4, added: 0.4 };

/** A few events say little of a rate, so a part's past is credited with this many bad events at its parent's rate. */
const CREDITED = 8;

/** Weighs a part of the events of `parent`, or with the same counts twice, all of them. */
export function weigh(part: Counts, parent: Counts, direction: Direction, credit = CREDITED): Weight {
  const { now, before } = part;
  // The parent has one bad event more than it had, which its parts share, so that a clean past expects some.
  const parentTotal = parent.before.total || 1;
  const parentRate = (parent.before.bad + 1) / parentTotal;
  const credited = hasSameTotals(part, parent) && before.total > 0 ? 0 : credit;
  const rate = (before.bad + before.total / parentTotal + credited) / (before.total + credited / parentRate);
  const expected = now.total * rate;
  const times = timesOver((now.bad + 0.5) / (expected + 0.5), direction);
  return { expected, times, score: times > 1 ? surprise(now.bad, expected) : 0 };
}

/** Returns the value with the highest score, of those that `isWorthNaming` and that leave out some of the events. */
export function bestValue(
  parent: Counts,
  totals: Totals,
  direction: Direction,
  isWorthNaming = isNarrower,
): { dimension: string; value: string; counts: Counts } | undefined {
  let [best, highest]: [ReturnType<typeof bestValue>, number] = [undefined, 0];
  for (const [dimension, values] of totals) {
    for (const [value, counts] of values) {
      const { score } = weigh(counts, parent, direction);
      if (score > highest && !isAllOf(counts, parent) && isWorthNaming(counts, parent, direction))
        [best, highest] = [{ dimension, value, counts }, score];
    }
  }
  return best;
}

const isAll = (part: number, all: number): boolean => part >= all * (1 - 1e-9);

/** The parts of a plain count all have the same totals, which are the lengths of the periods. */
function hasSameTotals({ now, before }: Counts, parent: Counts): boolean {
  return isAll(now.total, parent.now.total) && isAll(before.total, parent.before.total);
}

function isAllOf({ now }: Counts, parent: Counts): boolean {
  return now.bad > 0 && isAll(now.bad, parent.now.bad) && isAll(now.total, parent.now.total);
}

/**
 * Whether the change is in `part`, and not in all of `parent`. A fault hits its victims unevenly, so the worst hit can
 * outscore the whole. They are no better an answer while the rest has clearly changed too.
 */
export function isNarrower(part: Counts, parent: Counts, direction: Direction): boolean {
  const [own, all] = [weigh(part, parent, direction), weigh(parent, parent, direction)];
  if (own.score <= all.score * (1 + MIN_GAIN.share) + MIN_GAIN.score) return false;

  const isCount = hasSameTotals(part, parent);
  const restIn = (period: keyof Counts): Amounts => ({
    bad: Math.max(0, parent[period].bad - part[period].bad),
    total: Math.max(0, parent[period].total - (isCount ? 0 : part[period].total)),
  });
  const now = restIn('now');
  // The rest is judged by its own past, or else a part that was always bad would seem to have changed.
  const rest = weigh({ now, before: restIn('before') }, parent, direction, 1);
  const added = (now.bad - rest.expected) / now.total / ((part.now.bad - own.expected) / part.now.total);
  const isAlike = rest.times > own.times ** REST_CHANGED.times || (!isCount && added > REST_CHANGED.added);
  return !(isAlike && rest.score > REST_CHANGED.score);
}
