// Turns a period into instants.
import { resolveWindow, type Clock, type Window } from '#libs/base';
import { askBack, checkLength, locate, type Span, type Time } from './calendar.ts';
import { floats, secondsOf, VAGUE, type Length, type Moment, type Period } from './grammar/period.ts';
import { sayMoment, sayPeriod } from './say.ts';

const AROUND: Length = { count: 30, unit: 'minute' };
const BEFORE: Length = { count: 24, unit: 'hour' };

/** Returns the whole of a period, future included. An open end is absent. */
export function wholeOf(period: Period, now: Time): Partial<Span> {
  switch (period.shape) {
    case 'now':
    case 'recently':
      return { from: reach(now, VAGUE[period.shape], -1), to: now };
    case 'thisHour':
      return { from: now.startOf('hour'), to: now.startOf('hour').plus({ hours: 1 }) };
    case 'last':
      return { from: reach(now, period.length, -1), to: now };
    case 'next':
      return { from: now, to: reach(now, period.length, 1) };
    case 'range':
      return between(period.moment, period.end, now);
    default:
  }
  const { from, to } = locate(period.moment, now);
  switch (period.shape) {
    case 'during':
      if (period.moment.ago) throw dayOrLonger(period.moment, from);
      return { from, to };
    case 'since':
      return { from };
    case 'until':
      return { to };
    case 'before':
      return { from: period.length && reach(from, period.length, -1), to: from };
    case 'after':
      return { from: to, to: period.length && reach(to, period.length, 1) };
    case 'around':
      return { from: reach(from, period.length ?? AROUND, -1), to: reach(to, period.length ?? AROUND, 1) };
  }
}

/** Returns a period with both ends. An open future ends now, and an open past is allowed only before a time of day. */
export function spanOf(period: Period, now: Time): Span {
  const { from, to = now } = wholeOf(period, now);
  if (from) return { from, to };
  if ('moment' in period && period.moment.time) {
    return { from: period.shape === 'until' ? startOfDayBefore(to) : reach(to, BEFORE, -1), to };
  }
  const { en, ko } = sayPeriod(period);
  throw askBack('window_open', {
    en: `"${en}" has no beginning. From when do you mean?`,
    ko: `"${ko}"에는 시작 시점이 없습니다. 언제부터 조회할까요?`,
  });
}

/** Returns the part of a span that has passed, and asks back if there is none. */
export function passedPart({ from, to }: Span, clock: Clock): Window {
  return resolveWindow({ from: from.toISO(), to: to.toISO() }, clock);
}

const startOfDayBefore = (end: Time): Time => end.minus({ seconds: 1 }).startOf('day');

/** Days count 24 hours here, so that "last 7 days" stays within a limit of 7 days when the clocks change. */
function reach(time: Time, length: Length, sign: 1 | -1): Time {
  checkLength(length);
  const isByCalendar = length.unit === 'month' || length.unit === 'year';
  return time.plus(isByCalendar ? { [length.unit]: sign * length.count } : { seconds: sign * secondsOf(length) });
}

/** An end that recurs takes the occurrence nearest to the other end, so "23:00 to 01:00" crosses midnight. */
function between(given: Moment, end: Moment, now: Time): Span {
  const start = { ...given, zone: given.zone ?? end.zone };
  if (floats(start) && (!floats(end) || (end.date && !start.date))) {
    const { to } = locate(end, now);
    return { from: locate(start, now, { pick: 'latest', time: to.minus({ seconds: 1 }) }).from, to };
  }
  const { from } = locate(start, now);
  return { from, to: locate(end, now, { pick: 'first', time: from }).to };
}

function dayOrLonger(moment: Moment, time: Time): Error {
  const { en, ko } = sayMoment(moment);
  const day = time.toISODate();
  return askBack('time_ambiguous', {
    en: `Does "${en}" mean the day ${day}, or a longer period? Name the day, or the first and the last day.`,
    ko: `"${ko}"은 ${day} 하루인가요, 더 긴 기간인가요? 날짜나 시작일과 종료일을 알려 주세요.`,
  });
}
