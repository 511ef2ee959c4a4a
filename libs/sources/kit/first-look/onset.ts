// Finds when a series of counts departed from the usual, and when it came back.
import { median, rangeSums, surprise, timesOver, type Direction } from './score.ts';

export interface OnsetOptions {
  /** Defaults to `up`. */
  direction?: Direction;
  /** A smaller move, in times over, is no change however certain it is. Defaults to 1.5. */
  minTimes?: number;
  /** The least evidence, once noise is allowed for. Defaults to 10. */
  minScore?: number;
}

/** A stretch of a series, from the index `onset` to just before `end`. */
export interface Departure {
  /** Zero if the change was there from the start. */
  onset: number;
  /** The length of the series, if the change has not ended. */
  end: number;
  /** The counts of the stretch, divided by their usual. */
  ratio: number;
  score: number;
}

const MAX_SEARCHES = 4;
/** What it costs in score to place an onset or an end, since the best of many places gains a little by chance. */
const EDGE_COST = 3;
/** With less than this share of the series outside a stretch, the day's own level is unknown. */
const MIN_OUTSIDE = 0.1;
/** Two stretches are stages of one change if the lull between them is at most this share of their length. */
const MAX_LULL = 0.15;
/** The median size of the difference between two standard normal variables. */
const MEDIAN_STEP = 0.954;

/**
 * Returns the stretches in which `counts` departed from `usual`, strongest first, or none if nothing changed. `usual`
 * is the expected count of each interval, or one for all, and defaults to the median. Give counts of samples, and not
 * estimates scaled up from them. Noise beyond that of independent events is measured from the series itself.
 *
 * A whole day can be a little busier or quieter than usual. So a stretch is judged against the rest of the series as
 * well, and one that has no rest must have moved further. The time taken grows with the square of the length.
 */
export function findDepartures(
  counts: number[],
  usual: number[] | number = median(counts) ?? 0,
  { direction = 'up', minTimes = 1.5, minScore = 10 }: OnsetOptions = {},
): Departure[] {
  const floor = 0.5 / counts.length;
  const given = counts.map((_, index) => (typeof usual === 'number' ? usual : (usual[index] ?? 0)) || floor);
  const noise = dispersion(counts, given);
  const [observedIn, givenIn] = [rangeSums(counts), rangeSums(given)];
  const found: Departure[] = [];

  for (let [search, expected] = [0, given]; search < MAX_SEARCHES; search++) {
    const best = strongestStretch(counts, expected, { direction, minTimes, noise });
    if (!best || best.score < minScore) break;
    const { onset, end, ratio, level, score } = best;
    const hasRest = end - onset <= counts.length * (1 - MIN_OUTSIDE);
    const beyondLevel = hasRest ? timesOver(ratio / level, direction) : timesOver(ratio, direction) / minTimes ** 0.5;
    if (beyondLevel >= minTimes && timesOver(ratio, direction) >= minTimes ** 0.5) {
      const stage = found.find((each) => isNear(each, best));
      if (stage) Object.assign(stage, { onset: Math.min(onset, stage.onset), end: Math.max(end, stage.end) });
      else found.push({ onset, end, ratio, score });
    }
    // What was found now counts as usual, so that a long drift or a greater change cannot hide another.
    const absorbed = Math.max(ratio / level, 1e-6);
    expected = expected.map((each, index) => (index >= onset && index < end ? each * absorbed : each));
  }
  return found.map((each) => ({ ...each, ratio: observedIn(each.onset, each.end) / givenIn(each.onset, each.end) }));
}

function isNear(a: Departure, b: Departure): boolean {
  const gap = Math.max(a.onset, b.onset) - Math.min(a.end, b.end);
  return gap <= MAX_LULL * (a.end - a.onset + (b.end - b.onset));
}

/** Tries every stretch. Each is given a rate of its own, and the rest a `level` within `minTimes` of the usual. */
function strongestStretch(
  counts: number[],
  expected: number[],
  { direction, minTimes, noise }: { direction: Direction; minTimes: number; noise: number },
): (Departure & { level: number }) | undefined {
  const { length } = counts;
  const [observedIn, expectedIn] = [rangeSums(counts), rangeSums(expected)];
  const [allObserved, allExpected] = [observedIn(0, length), expectedIn(0, length)];
  const levelOf = (observed: number, usual: number): number =>
    usual > 0 ? Math.max(1 / minTimes, Math.min(minTimes, observed / usual)) : 1;
  const fit = (observed: number, usual: number, level: number): number =>
    observed * Math.log(level) - usual * (level - 1);
  const unchanged = fit(allObserved, allExpected, levelOf(allObserved, allExpected));

  let best: ReturnType<typeof strongestStretch>;
  for (let onset = 0; onset < length; onset++) {
    for (let end = onset + 1; end <= length; end++) {
      const [observed, usual] = [observedIn(onset, end), expectedIn(onset, end)];
      const ratio = observed / usual;
      if (timesOver(ratio, direction) <= 1) continue;
      const level = levelOf(allObserved - observed, allExpected - usual);
      if (timesOver(ratio / level, direction) <= 1) continue;
      const gain = surprise(observed, usual) + fit(allObserved - observed, allExpected - usual, level) - unchanged;
      const score = gain / noise + EDGE_COST * (Number(onset === 0) - Number(end < length));
      if (score > (best?.score ?? 0)) best = { onset, end, ratio, level, score };
    }
  }
  return best;
}

/** How many times noisier the series is than independent events. A change disturbs few of the steps between neighbours. */
function dispersion(counts: number[], expected: number[]): number {
  // On Anscombe's scale, a count of independent events has a standard deviation of about 1, whatever its mean.
  const scaled = (count = 0): number => 2 * Math.sqrt(count + 3 / 8);
  const residuals = counts.map((count, index) => scaled(count) - scaled(expected[index]));
  const steps = residuals.slice(1).map((residual, index) => Math.abs(residual - (residuals[index] ?? 0)));
  return Math.max(1, ((median(steps) ?? 0) / MEDIAN_STEP) ** 2);
}
