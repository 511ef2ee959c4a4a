// Works out a period's neighbours without a clock: the week before "last week" is "the week before last".
import { isDeepStrictEqual } from 'node:util';
import {
  cycleOf,
  DAY_PARTS,
  isInstant,
  secondsOf,
  type CalendarDate,
  type Length,
  type Moment,
  type Period,
  type Step,
} from './period.ts';

/** Words go no further back than "the week before last". Days are counted. */
const EARLIEST_OFFSET = -2;

/** Undefined means that only a clock could tell. */
export function stepBack(period: Period, step: Step): Period | undefined {
  if (period.shape === 'last') return before({ ...period.length, count: 0 }, period.length, step);
  if (!('moment' in period)) return undefined;
  const { moment } = period;
  if (period.shape === 'range' && moment.ago && moment.ago.unit === period.end.ago?.unit)
    return before(period.end.ago, moment.ago, step);
  if (step !== 'period' && ['hour', 'minute'].includes(step.unit)) {
    const hasStart = ['since', 'range'].includes(period.shape) && isInstant(moment) && !moment.ago;
    const zone = period.shape === 'range' ? (moment.zone ?? period.end.zone) : moment.zone;
    return hasStart ? { shape: 'before', moment: { ...moment, zone }, length: step } : undefined;
  }
  const isOneStretch = period.shape === 'during' || (period.shape === 'range' && !period.end.date && !period.end.ago);
  const earlier = isOneStretch && earlierDate(moment, step);
  return earlier ? { ...period, moment: earlier } : undefined;
}

/** The stretch before the one that lies between two lengths ago, if the step is as long as that. */
function before(near: Length, far: Length, step: Step): Period | undefined {
  const length = { ...far, count: far.count - near.count };
  if (step !== 'period' && secondsOf(step) !== secondsOf(length)) return undefined;
  return { shape: 'range', moment: { ago: { ...far, count: far.count + length.count } }, end: { ago: far } };
}

function earlierDate(moment: Moment, step: Step): Moment | undefined {
  const { date } = moment;
  const isDayBack = step !== 'period' && step.unit === 'day' && step.count === 1;
  if (date?.month && date.day && date.day > 1 && isDayBack) return { ...moment, date: { ...date, day: date.day - 1 } };
  if (date?.offset === undefined) return undefined;
  const cycle = cycleOf(date);
  const isWhole = cycle === date.unit && !moment.part && !moment.time;
  if (step === 'period' ? !isWhole : step.unit !== cycle || step.count !== 1) return undefined;
  const offset = date.offset - 1;
  return cycle === 'day' || offset >= EARLIEST_OFFSET ? { ...moment, date: { ...date, offset } } : undefined;
}

/** Makes one period of two, if the second begins where the first ends. */
export function joinNeighbours(first: Period, second: Period): Period | undefined {
  if (first.shape !== 'during' || second.shape !== 'during') return undefined;
  const [start, end] = [first.moment, second.moment];
  const touch =
    start.part && end.part
      ? isDeepStrictEqual(start.date, end.date) && DAY_PARTS[start.part][1] === DAY_PARTS[end.part][0]
      : !start.part && isDeepStrictEqual(earlierDate(end, 'period')?.date, start.date ?? null);
  return touch ? { shape: 'range', moment: start, end } : undefined;
}

/** Every month has a day after each of the first 27. */
const LAST_SURE_DAY = 27;

export function nextDay(period: Period): Period | undefined {
  if (period.shape !== 'during' || period.moment.date?.unit !== 'day') return undefined;
  const { date } = period.moment;
  const on = (next: Partial<CalendarDate>): Period => ({
    ...period,
    moment: { ...period.moment, date: { ...date, ...next } },
  });
  if (date.month && date.day) return date.day <= LAST_SURE_DAY ? on({ day: date.day + 1 }) : undefined;
  return cycleOf(date) === 'day' && date.offset ? on({ offset: date.offset + 1 }) : undefined;
}
