// Places an onset or an end that is already known to lie in a series.
import { rangeSums, surprise, timesOver, type Direction } from './score.ts';

/** A change may build up over this many intervals, as a gradual release does. */
const RAMPS = [0, 2, 4, 8, 12];
/** What a ramp costs in score, since it fits a little better by chance. */
const RAMP_COST = 2.5;
const MIN_SCORE = 6;

/** Returns the index from which the rate of `counts` per `totals` moves in a direction, or undefined if it does not. */
export function findStep(counts: number[], totals: number[], direction: Direction): number | undefined {
  const { length } = counts;
  const [observedIn, totalIn] = [rangeSums(counts), rangeSums(totals)];
  const overall = observedIn(0, length) / totalIn(0, length);

  function scoreOf(start: number, ramp: number): number {
    const top = start + ramp;
    const [before, after] = [observedIn(0, start) / totalIn(0, start), observedIn(top, length) / totalIn(top, length)];
    if (!(timesOver(after / before, direction) > 1)) return 0;
    const gain = (from: number, to: number, rate: number): number =>
      surprise(observedIn(from, to), overall * totalIn(from, to)) -
      surprise(observedIn(from, to), rate * totalIn(from, to));
    let score = gain(0, start, before) + gain(top, length, after) - (ramp > 0 ? RAMP_COST : 0);
    for (let step = 1; step <= ramp; step++)
      score += gain(start + step - 1, start + step, before + ((after - before) * step) / (ramp + 1));
    return score;
  }

  let [best, highest]: [number | undefined, number] = [undefined, MIN_SCORE];
  for (const ramp of RAMPS) {
    for (let start = 1; start + ramp < length; start++) {
      const score = scoreOf(start, ramp);
      if (score > highest) [best, highest] = [start, score];
    }
  }
  return best;
}
