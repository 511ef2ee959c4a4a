// What the same hours of other days say is usual.
import { MINUTE } from './frame.ts';
import type { Departure } from './onset.ts';
import { median, rangeSums, timesOver, type Direction } from './score.ts';
import { inSamples, type Track } from './track.ts';

/** A day's rate at one time is taken over at least this long on each side, and further until it has this many events. */
const SMOOTHING = { reach: 5 * MINUTE, events: 60 };
/** A daily job does not always start on time. */
const HABIT_SLACK = 60 * MINUTE;

/** A day, and which of its intervals were read. */
export type Day = Track & { shift: number; isRead: boolean[] };

/** The usual rate of each interval. It is the median of the days, since one of them may have had an incident too. */
export function usualRates(days: Day[], length: number, grain: number): (number | undefined)[] {
  const rates = days.map((day) => smoothRates(day, Math.floor(SMOOTHING.reach / grain)));
  return Array.from({ length }, (_, index) => median(rates.flatMap((day) => day[index] ?? [])));
}

function smoothRates(day: Day, leastReach: number): (number | undefined)[] {
  const [badIn, totalIn, eventsIn] = [rangeSums(day.bad), rangeSums(day.total), rangeSums(inSamples(day))];
  return day.isRead.map((isRead, index) => {
    let reach = leastReach;
    while (reach < day.bad.length && eventsIn(index - reach, index + reach + 1) < SMOOTHING.events)
      reach += 1 + (reach >> 1);
    const [from, to] = [index - reach, index + reach + 1];
    // Half an event stands in for none, so that a clean day does not make one failure infinitely rare.
    const bad = badIn(from, to) || (day.unit[index] ?? 1) / 2;
    return isRead && totalIn(from, to) > 0 ? bad / totalIn(from, to) : undefined;
  });
}

/**
 * How many times over at least two of the days went, for as long and at about the same time. Up to there, a departure
 * is a habit, such as a nightly job.
 */
export function habitualTimes(
  days: Day[],
  rates: (number | undefined)[],
  { onset, end }: Pick<Departure, 'onset' | 'end'>,
  { grain, direction }: { grain: number; direction: Direction },
): number {
  const slack = Math.floor(HABIT_SLACK / grain);
  const peaks = days.map(({ bad, total }) => {
    const [badIn, usualIn] = [rangeSums(bad), rangeSums(total.map((each, index) => each * (rates[index] ?? 0)))];
    let peak = 0;
    for (let move = Math.max(-slack, -onset); move <= slack && end + move <= bad.length; move++) {
      const usual = usualIn(onset + move, end + move);
      if (usual > 0) peak = Math.max(peak, timesOver(badIn(onset + move, end + move) / usual, direction));
    }
    return peak;
  });
  const [highest = 1, second = highest] = peaks.sort((a, b) => b - a);
  return second;
}
