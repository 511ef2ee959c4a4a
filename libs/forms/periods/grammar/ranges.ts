// Periods with two ends: "yesterday 2pm to 5pm", "12월 28일부터 30일까지". What one end leaves out, the other supplies.
import { isDeepStrictEqual } from 'node:util';
import { date, dayNumber } from './dates.ts';
import { bareHour, moment, timed } from './moments.ts';
import { either, rule, words } from './parser.ts';
import { HALF_DAY, HOUR, timeFrom, type Moment, type Period } from './period.ts';

type Ends = [from: Moment, to: Moment];

/** One end tells the other's half of the day: "2 to 5pm", "오후 2시부터 5시까지". */
function settleHalves([from, to]: Ends): Ends {
  if (!from.time || !to.time || (from.date && to.date)) return [from, to];
  if (!to.time.eitherHalf) return [{ ...from, time: timeFrom(to.time.seconds - HALF_DAY, from.time) }, to];
  if (!from.time.eitherHalf) return [from, { ...to, time: timeFrom(from.time.seconds + 1, to.time) }];
  return [from, to];
}

/** A day that both ends share is said once, at the start. */
function shareDay([from, to]: Ends): Ends {
  const { date: day, part, ...clock } = to;
  const isForward = from.time && to.time && from.time.seconds < to.time.seconds;
  const isShared = day && (!from.date || isDeepStrictEqual([from.date, from.part], [day, part]));
  return isForward && isShared ? [{ ...from, date: day, part }, clock] : [from, to];
}

function range(...ends: Ends): Period {
  const [from, to] = shareDay(settleHalves(ends));
  const shared = to.ago ? undefined : (to.zone ?? from.zone);
  const own = from.zone === shared ? undefined : from.zone;
  return { shape: 'range', moment: { ...from, zone: own }, end: { ...to, zone: shared } };
}

/** A half of the year, by its first quarter. */
const half = words({ '(the )?first half of the year|상반기': 1, '(the )?second half of the year|하반기': 3 });
const quarterOf = (quarter: number): Moment => ({ date: { unit: 'quarter', quarter } });

const timeAlone = rule`${timed}`((found) => (found.date ? undefined : found));

/** "Compare today to yesterday" names two periods. */
const NOT_COMPARING = String.raw`(?<!\bcompar(e|ing)\b((?!\b(with|against|vs|and|to|from)\b).){0,80})`;
const to = words({ [`${NOT_COMPARING}to|through|thru|until|till?|[-–—~〜]|부터|에서`]: true });

export const ranges = either<Period>(
  rule`(from|since)? ${moment} ${to} ${moment}`((start, _, end) => range(start, end)),
  rule`(from)? ${timed} to ${timeAlone}`(range),
  rule`(from)? ${bareHour} ${to} ${timed}`((start, _, end) => range(start, end)),
  rule`(?<!(difference|compare|comparison) )between ${moment} and ${moment}`(range),
  rule`between ${bareHour} and ${timed}`(range),
  rule`${moment} [와과] ${moment} 사이`(range),
  rule`(from)? ${date} ${to} ${dayNumber}`((start, _, day) =>
    start.day && start.day < day ? range({ date: start }, { date: { unit: 'day', day } }) : undefined,
  ),
  rule`(from)? ${dayNumber} [-–~] ${date}`((day, end) =>
    end.day && day < end.day ? range({ date: { ...end, day } }, { date: { unit: 'day', day: end.day } }) : undefined,
  ),
  rule`${date} ${dayNumber} [-~] ${dayNumber} 일`((month, first, day) =>
    month.unit === 'month'
      ? range({ date: { ...month, unit: 'day', day: first } }, { date: { unit: 'day', day } })
      : undefined,
  ),
  rule`${dayNumber} [-~] ${date} (?<=월\s*)`((month, end) =>
    end.month && month < end.month ? range({ date: { ...end, month } }, { date: end }) : undefined,
  ),
  rule`${half}`((first) => range(quarterOf(first), quarterOf(first + 1))),
  // 14시대 is the hour that begins at 14:00.
  rule`${timed} (?<=시)대(?!비)`(({ time, ...rest }) => {
    const end = time && { ...time, seconds: (time.seconds + HOUR) % ((time.eitherHalf ? 1 : 2) * HALF_DAY) };
    return range({ ...rest, time }, { time: end });
  }),
);

/** "From 9 to 11" is a time only beside a day. */
export const bareHours = either<Period>(
  rule`from ${bareHour} ${to} ${bareHour}`((start, _, end) => range(start, end)),
  rule`between ${bareHour} and ${bareHour}`(range),
);
