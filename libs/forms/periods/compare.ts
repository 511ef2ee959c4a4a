// Pairs a period with what it is compared with, like with like. When one of the two is still running, the other is cut
// to the same part. Two periods that have ended are compared whole.
import { DateTime } from 'luxon';
import { askBack, checkLength, type Span, type Time } from './calendar.ts';
import { cycleOf, type CalendarUnit, type Period, type Step } from './grammar/period.ts';
import { spanOf } from './resolve.ts';

export interface Pair {
  window: Span;
  compared: Span;
  /** Whether `window` was cut to match a compared period that is still running. */
  isWindowCut?: boolean;
}

export function pairWithStep(period: Period, step: Step, now: Time): Pair {
  const whole = spanOf(period, now);
  const window = passed(whole, now);
  if (step !== 'period') {
    checkLength(step);
    return { window, compared: shift(window, step.unit, step.count) };
  }
  const unit = unitOf(period);
  if (unit) return { window, compared: shift(window, unit === 'weekend' ? 'week' : unit, 1) };
  const aligned = (['month', 'day'] as const).find(
    (each) => startsUnit(whole.from, each) && startsUnit(whole.to, each),
  );
  const by = aligned ?? 'second';
  return { window, compared: shift(window, by, Math.round(whole.to.diff(whole.from, by).as(by))) };
}

export function pairWithPeriod(period: Period, other: Period, now: Time): Pair {
  const whole = spanOf(period, now);
  const window = passed(whole, now);

  const ago = 'moment' in other && ['during', 'around'].includes(other.shape) ? other.moment.ago : undefined;
  if (ago) {
    // "Last week against 2 weeks ago" counts from now. "Yesterday against a week ago" counts from yesterday.
    const gone = unitOf(period) === ago.unit ? unitsBetween(whole.from, now, ago.unit) : 0;
    return pairWithStep(period, { ...ago, count: ago.count > gone ? ago.count - gone : ago.count }, now);
  }

  const named = spanOf(other, now);
  const samePart = samePartOf(other, named, period, window);
  const otherWhole = samePart ?? named;
  const compared = passed(otherWhole, now);
  checkDistinct(window, compared);
  if (period.shape === 'since' && other.shape === 'since') return { window, compared: cutLike(compared, window) };
  // Periods of different kinds, such as today and the last 7 days, have no same part.
  const areAlike = 'moment' in period && 'moment' in other && haveLikeLengths(whole, otherWhole);
  if (areAlike && whole.to > now) return { window, compared: cutLike(compared, window) };
  if (areAlike && otherWhole.from < now && otherWhole.to > now)
    return { window: cutLike(window, compared), compared, isWindowCut: true };
  return { window, compared };
}

/** February is as unlike March as two periods of one kind can be. */
const LIKE_LENGTHS = 28 / 31;

function haveLikeLengths(one: Span, other: Span): boolean {
  const lengths = [elapsed(one), elapsed(other)];
  return Math.min(...lengths) / Math.max(...lengths) >= LIKE_LENGTHS;
}

/** "The last hour against yesterday" means that hour of yesterday, and "today against last week" that day of it. */
function samePartOf(other: Period, { from }: Span, period: Period, window: Span): Span | undefined {
  const unit = unitOf(other);
  if (!unit || unit === 'weekend' || unit === unitOf(period) || !('moment' in other)) return undefined;
  // A month that is called by its name is meant whole.
  if (unit !== 'day' && other.moment.date && cycleOf(other.moment.date) !== unit) return undefined;
  const isRolling = !('moment' in period);
  const lastSecond = window.to.minus({ seconds: 1 });
  if (!isRolling && window.from.plus({ [unit]: 1 }) < window.to) return undefined;
  const count = unitsBetween(from, isRolling ? lastSecond : window.from, unit);
  const shifted = shift(window, unit, count);
  return shifted.to <= window.from || shifted.from >= window.to ? shifted : undefined;
}

type ShiftUnit = CalendarUnit | 'hour' | 'minute' | 'second';

function shift(span: Span, unit: ShiftUnit, count: number): Span {
  const months = { month: 1, quarter: 3, year: 12 }[unit as string];
  if (!months) return { from: span.from.minus({ [unit]: count }), to: span.to.minus({ [unit]: count }) };
  const back = (time: Time): Time => time.minus({ months: count * months });
  const [from, to] = [back(span.from), back(span.to)];
  if (!startsUnit(span.from, 'month')) return { from, to: after(from, elapsed(span)) };
  // By March 30, all of February has gone by.
  return { from, to: to.day < span.to.day ? to.plus({ months: 1 }).startOf('month') : to };
}

function checkDistinct(one: Span, other: Span): void {
  if (+one.from !== +other.from || +one.to !== +other.to) return;
  throw askBack('comparison_same', {
    en: 'Those two periods are the same. Which period should it be compared with?',
    ko: '두 기간이 같습니다. 어느 기간과 비교할까요?',
  });
}

/** The unit of a period that is exactly one stretch of the calendar. */
function unitOf(period: Period): CalendarUnit | 'weekend' | undefined {
  return period.shape === 'during' && !period.moment.part ? period.moment.date?.unit : undefined;
}

const startsUnit = (time: Time, unit: CalendarUnit): boolean => +time === +time.startOf(unit);
const passed = ({ from, to }: Span, now: Time): Span => ({
  from,
  to: from < now && now < to ? (now.setZone(to.zone) as Time) : to,
});

function unitsBetween(earlier: Time, later: Time, unit: CalendarUnit): number {
  return Math.round(later.setZone(earlier.zone).startOf(unit).diff(earlier.startOf(unit), unit).as(unit));
}

/** The time on the wall clock from the start of a span to its end, whatever daylight saving did between. */
function elapsed({ from, to }: Span): number {
  return +to - +from + (to.offset - from.offset) * 60_000;
}

function after(start: Time, wallMs: number): Time {
  const wall = start.setZone('UTC', { keepLocalTime: true }).plus(wallMs);
  return wall.setZone(start.zone, { keepLocalTime: true }) as Time;
}

function cutLike({ from, to }: Span, running: Span): Span {
  return { from, to: DateTime.min(to, after(from, elapsed(running))) };
}
