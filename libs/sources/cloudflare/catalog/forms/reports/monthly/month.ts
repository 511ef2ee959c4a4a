// The calendar month that a report is about.
import { DateTime } from 'luxon';
import type { Clock, Phrase } from '#libs/base';
import { resolvePeriod } from '#libs/forms';
import { notApplicable } from '../../../kit/scope.ts';

/** Daily totals cannot set a part of a day against the same part of another, so a younger month is not compared. */
const COMPARED_FROM_DAYS = 2;

export interface Month {
  /** The period as the form has it. */
  words: string;
  start: DateTime;
  /** Where the part that has passed ends. */
  end: DateTime;
  isRunning: boolean;
  canCompare: boolean;
}

export function monthOf(words: string, clock: Clock): Month {
  const { from, to } = resolvePeriod(words, clock);
  const at = (instant: string): DateTime => DateTime.fromISO(instant, { zone: clock.timezone });
  const [start, end, now] = [at(from), at(to), at(clock.asOf).startOf('second')];
  const next = start.plus({ months: 1 });
  if (+start !== +start.startOf('month') || +end !== Math.min(+next, +now))
    throw notApplicable('a monthly report is about one calendar month');
  return { words, start, end, isRunning: end < next, canCompare: end >= start.plus({ days: COMPARED_FROM_DAYS }) };
}

export function sayMonth(start: DateTime): Phrase {
  return { en: start.setLocale('en').toFormat('MMMM yyyy'), ko: `${start.year}년 ${start.month}월` };
}
