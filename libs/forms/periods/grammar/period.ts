// A period as data. The grammar builds it from words, and only resolving it needs a clock.

export type Unit = 'second' | 'minute' | 'hour' | 'day' | 'week' | 'month' | 'year';
export type CalendarUnit = 'day' | 'week' | 'month' | 'quarter' | 'year';

export interface Length {
  count: number;
  unit: Unit;
}

/**
 * One stretch of the calendar. Its names repeat in a cycle: Tuesday each week, the 30th each month, December each year.
 * `year`, `offset` or `which` picks the cycle. With none of them the date floats, and means its latest occurrence.
 */
export interface CalendarDate {
  unit: CalendarUnit | 'weekend';
  /** Monday is 1. */
  weekday?: number;
  day?: number;
  month?: number;
  quarter?: number;
  year?: number;
  /** Cycles from the present one. It is -1 in "yesterday", "last month" and "Tuesday of last week". */
  offset?: number;
  /** `last` has ended, `next` has not begun, and `coming` has not ended. */
  which?: 'last' | 'next' | 'coming';
}

export interface ClockTime {
  /** Seconds since 00:00 on the face of the clock. */
  seconds: number;
  /** "3시" may also mean twelve hours later. */
  eitherHalf?: boolean;
}

/** A stretch, such as "yesterday morning", or an instant, such as "14:00" or "2 hours ago". */
export interface Moment {
  date?: CalendarDate;
  part?: DayPart;
  time?: ClockTime;
  ago?: Length;
  zone?: string;
}

export type Period =
  | { shape: 'now' | 'recently' }
  | { shape: 'thisHour' }
  | { shape: 'last' | 'next'; length: Length }
  | { shape: 'during' | 'since' | 'until'; moment: Moment }
  | { shape: 'before' | 'after' | 'around'; moment: Moment; length?: Length }
  /** The zone of `end` holds for both ends, unless `moment` has its own. */
  | { shape: 'range'; moment: Moment; end: Moment };

/** How far a comparison steps back. `period` is by the length of the period itself. */
export type Step = Length | 'period';

export const HOUR = 3_600;
export const HALF_DAY = 12 * HOUR;
export const DAY = 24 * HOUR;
export const SECONDS: Record<Unit, number> = {
  second: 1,
  minute: 60,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30 * DAY,
  year: 365 * DAY,
};

/** The hours at which each part of a day begins and ends. A night ends on the next day. */
export const DAY_PARTS = {
  'early morning': [0, 6],
  morning: [0, 12],
  afternoon: [12, 18],
  evening: [18, 24],
  night: [18, 30],
} as const;
export type DayPart = keyof typeof DAY_PARTS;

/** What the vague words are taken to mean. */
export const VAGUE: Record<'now' | 'recently', Length> = {
  now: { count: 15, unit: 'minute' },
  recently: { count: 24, unit: 'hour' },
};

export const secondsOf = ({ count, unit }: Length): number => count * SECONDS[unit];
export const isInstant = ({ date, part, time }: Moment): boolean => time !== undefined || (!date && !part);

export function cycleOf({ unit, weekday, day, month, quarter }: CalendarDate): CalendarUnit {
  if (weekday || unit === 'weekend') return 'week';
  if (month || quarter) return 'year';
  return day ? 'month' : unit;
}

/** Whether a moment recurs, as "Monday" and "14:00" do, so that something else must pick the occurrence. */
export function floats({ date, part, time }: Moment): boolean {
  return date ? date.year === undefined && date.offset === undefined && !date.which : Boolean(part ?? time);
}

/** Reads a time that may be in either half of the day as the first one at or after `seconds`. */
export function timeFrom(seconds: number, time: ClockTime): ClockTime {
  if (!time.eitherHalf) return time;
  return { seconds: (time.seconds + Math.ceil((seconds - time.seconds) / HALF_DAY) * HALF_DAY + DAY) % DAY };
}

/** The hour from which a twelve-hour time is counted in a part of the day. People call 17:00 "5 in the evening". */
const countedFrom = (part: DayPart): number => (part === 'evening' ? 17 : DAY_PARTS[part][0]) * HOUR;

export const isSmallHours = ({ seconds }: ClockTime): boolean => seconds <= DAY_PARTS['early morning'][1] * HOUR;
export const isLate = ({ part }: Moment): boolean => part === 'evening' || part === 'night';

/** Puts a time on a day, or in a part of one, which then tells the half of the day. */
export function atTime(within: Moment, given: ClockTime): Moment {
  const { date, part, zone } = within;
  const time = part ? timeFrom(countedFrom(part), given) : given;
  // "Friday night at 2" is on Saturday, which only the part can tell.
  return { date, part: date && isLate(within) && isSmallHours(time) ? 'night' : undefined, time, zone };
}
