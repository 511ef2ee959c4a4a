// Completes one period from another: "2pm to 5pm" within "yesterday" is yesterday's.
import { isDeepStrictEqual } from 'node:util';
import { atTime, cycleOf, DAY, floats, isLate, isSmallHours, timeFrom, type Moment, type Period } from './period.ts';

/** Places a period that names no day of its own within a stretch. Returns undefined if it does not fit there. */
export function narrow(period: Period, within: Moment): Period | undefined {
  if (!('moment' in period) || (period.shape === 'range' && period.end.ago)) return undefined;
  // "Since Monday" is counted from now, whatever came before it.
  if (period.moment.date && period.shape !== 'during' && period.shape !== 'range') return undefined;
  const moment = place(period.moment, within);
  if (!moment) return undefined;
  if (period.shape === 'range') {
    const { time, zone = moment.zone } = period.end;
    const start = moment.time;
    const settled = time && start && !start.eitherHalf ? timeFrom(start.seconds + 1, time) : time;
    return { ...period, moment: { ...moment, zone: period.moment.zone }, end: { ...period.end, time: settled, zone } };
  }
  // An open end would run out of the day.
  const { date, time, zone } = moment;
  const isOtherDay = date?.unit === 'day' && !(date.offset === 0 && cycleOf(date) === 'day');
  if (period.shape === 'since' && time && !moment.part && isOtherDay) {
    return { shape: 'range', moment: { date, time }, end: { time: { seconds: DAY }, zone } };
  }
  if (period.shape === 'before' && !period.length && time && date) return { shape: 'until', moment };
  return { ...period, moment };
}

function place(moment: Moment, within: Moment): Moment | undefined {
  if (!floats(moment)) return undefined;
  const zone = moment.zone ?? within.zone;
  const { date } = moment;
  if (date) {
    // Within the present week, "Friday" could be in the future.
    if (cycleOf(date) !== within.date?.unit || (within.date.offset === 0 && !within.date.month)) return undefined;
    // "The 3rd" within "December" takes that month, and "Tuesday" within "last week" that week.
    return { ...moment, zone, date: { ...within.date, ...date } };
  }
  if (within.date ? within.date.unit !== 'day' : !within.part) return undefined;
  if (!moment.time) return { date: within.date, part: moment.part, zone };
  const placed = atTime({ ...within, zone }, moment.time);
  // 09:00 is no part of a night, and may be on either of its two days.
  const isMorningAfter = isLate(within) && placed.time && !isSmallHours(placed.time) && placed.time.seconds < DAY / 2;
  return isMorningAfter ? undefined : placed;
}

/** Reads a follow-up's period after the previous one. What the follow-up does not mention stays. */
export function refine(previous: Period, next: Period): Period {
  if (!('moment' in previous) || !('moment' in next)) return next;
  const { moment } = previous;
  // "Up to today" moves only the end.
  const endsToday = next.shape === 'until' && isDeepStrictEqual(next.moment.date, { unit: 'day', offset: 0 });
  if (endsToday && !next.moment.time && ['during', 'range', 'since'].includes(previous.shape))
    return { shape: 'since', moment };
  const isClosed =
    previous.shape === 'range'
      ? !previous.end.date && !previous.end.ago
      : ['during', 'around'].includes(previous.shape);
  if (!isClosed) return next;
  const zone = previous.shape === 'range' ? previous.end.zone : moment.zone;

  // Another day, after some hours of a day, asks for the same hours.
  const { date, part, time } = next.moment;
  const isBareDay = next.shape === 'during' && date?.unit === 'day' && !part && !time && !next.moment.zone;
  // The same day again asks for the whole of it.
  if (isBareDay && isDeepStrictEqual(date, moment.date)) return next;
  if (isBareDay && (moment.time || moment.part)) return { ...previous, moment: { ...moment, date } };

  const half = moment.time && !moment.time.eitherHalf ? halfOfDay(moment.time.seconds) : undefined;
  return narrow(next, { date: moment.date, part: moment.part ?? half, zone }) ?? next;
}

const halfOfDay = (seconds: number): 'morning' | 'afternoon' => (seconds < DAY / 2 ? 'morning' : 'afternoon');
