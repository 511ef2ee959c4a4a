// Finds a moment on the calendar. Days and hours are those of the wall clock, so a day may have 23 or 25 hours.
import type { DateTime } from 'luxon';
import { OpsError, type Phrase } from '#libs/base';
import {
  cycleOf,
  DAY,
  DAY_PARTS,
  HALF_DAY,
  HOUR,
  SECONDS,
  secondsOf,
  type CalendarDate,
  type Length,
  type Moment,
} from './grammar/period.ts';
import { sayMoment, sayTime } from './say.ts';
import { ZONES } from './grammar/zones.ts';

export type Time = DateTime<true>;

/** `from` is included and `to` is not. For an instant they are equal. */
export interface Span {
  from: Time;
  to: Time;
}

/** Picks one occurrence of a moment: the latest that has begun by a time, or the first that ends after it. */
export interface Anchor {
  pick: 'latest' | 'first';
  time: Time;
}

/** February 29 may be eight years away. */
const MAX_CYCLES = 8;
const MAX_YEARS = 100;
const SATURDAY = 6;

export const askBack = (code: string, question: Phrase): OpsError =>
  new OpsError(question, { code, failure: 'clarify' });

export function checkLength(length: Length): void {
  if (secondsOf(length) > MAX_YEARS * SECONDS.year) {
    throw askBack('window_too_long', {
      en: `A period can be ${MAX_YEARS} years long at most. Which period do you mean?`,
      ko: `기간은 최대 ${MAX_YEARS}년입니다. 어느 기간을 조회할까요?`,
    });
  }
}

export function locate(moment: Moment, present: Time, anchor: Anchor = { pick: 'latest', time: present }): Span {
  const { date, ago, zone } = moment;
  checkLength(ago ?? { count: -(date?.offset ?? 0), unit: 'day' });
  if (ago) return instant(present.minus({ [ago.unit]: ago.count }));
  const now = zone ? (present.setZone(ZONES[zone]?.iana ?? zone) as Time) : present;
  const near = { ...anchor, time: anchor.time.setZone(now.zone) as Time };
  if (!date) {
    const days = [-1, 0, 1].map((offset) => near.time.plus({ days: offset }).startOf('day'));
    return (
      pick(
        days.flatMap((day) => withinDay(day, moment)),
        near,
      ) ?? instant(near.time)
    );
  }
  const stretch = locateDate(date, now, near);
  if (!stretch) {
    const { en, ko } = sayMoment({ date });
    throw askBack('date_invalid', {
      en: `The calendar has no such date as ${en}. Which day do you mean?`,
      ko: `달력에 없는 날짜입니다(${ko}). 어느 날을 조회할까요?`,
    });
  }
  const [first = stretch, second] = withinDay(stretch.from, moment);
  if (second && second.from <= now) throw whichHalf(moment);
  return first;
}

const instant = (time: Time): Span => ({ from: time, to: time });

function pick(spans: Span[], { pick: which, time }: Anchor): Span | undefined {
  return which === 'latest' ? spans.findLast(({ from }) => from <= time) : spans.find(({ to }) => to > time);
}

function locateDate(date: CalendarDate, now: Time, anchor: Anchor): Span | undefined {
  const { year, offset, which } = date;
  const cycle = cycleOf(date);
  if (year !== undefined) return inCycle(date, now.startOf('year').set({ year }));
  const base = (offset === undefined && !which ? anchor.time : now).startOf(cycle);
  const occurrence = (cycles: number): Span | undefined => inCycle(date, base.plus({ [cycle]: cycles }).startOf(cycle));
  if (offset !== undefined) return occurrence(offset);

  const fits = {
    latest: ({ from }: Span) => from <= anchor.time,
    first: ({ to }: Span) => to > anchor.time,
    last: ({ to }: Span) => to <= now,
    coming: ({ to }: Span) => to > now,
    next: ({ from }: Span) => from > now,
  };
  const wanted = which ?? anchor.pick;
  const direction = wanted === 'latest' || wanted === 'last' ? -1 : 1;
  for (let cycles = 0; cycles <= MAX_CYCLES; cycles++) {
    const span = occurrence(direction * cycles);
    if (span && fits[wanted](span)) return span;
  }
  return undefined;
}

/** Returns the date within the week, month or year that begins at `start`, if that has it. */
function inCycle({ unit, weekday, day, month, quarter }: CalendarDate, start: Time): Span | undefined {
  const months = quarter ? (quarter - 1) * 3 : (month ?? 1) - 1;
  const days = (unit === 'weekend' ? SATURDAY : (weekday ?? day ?? 1)) - 1;
  const from = start.plus({ months }).plus({ days }).startOf('day');
  if (day && from.day !== day) return undefined;
  return { from, to: from.plus(unit === 'weekend' ? { days: 2 } : { [unit]: 1 }).startOf('day') };
}

/** Returns what the moment's time or part may mean on a day, in order. */
function withinDay(day: Time, { part, time }: Moment): Span[] {
  const at = (seconds: number): Time =>
    day.plus({ days: Math.floor(seconds / DAY) }).set({
      hour: Math.floor((seconds % DAY) / HOUR),
      minute: Math.floor((seconds % HOUR) / 60),
      second: seconds % 60,
    });
  if (!time) return part ? [{ from: at(DAY_PARTS[part][0] * HOUR), to: at(DAY_PARTS[part][1] * HOUR) }] : [];
  const seconds = time.seconds + (part === 'night' ? DAY : 0);
  return (time.eitherHalf ? [seconds, seconds + HALF_DAY] : [seconds]).map((each) => instant(at(each)));
}

function whichHalf({ time }: Moment): OpsError {
  const [early, late] = [0, HALF_DAY].map((half) => sayTime({ seconds: (time?.seconds ?? 0) + half }).en);
  return askBack('time_ambiguous', {
    en: `Do you mean ${early} or ${late}? Ask again with am or pm.`,
    ko: `${early}, ${late} 중 어느 쪽인가요? 오전이나 오후를 붙여 다시 물어봐 주세요.`,
  });
}
