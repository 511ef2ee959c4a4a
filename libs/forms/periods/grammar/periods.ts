// Periods: lengths counted from now, and moments with the words that bound them.
import { narrow } from './narrow.ts';
import {
  HALF_DAY,
  HOUR,
  isInstant,
  timeFrom,
  type CalendarUnit,
  type Length,
  type Moment,
  type Period,
} from './period.ts';
import { date, dayNumber } from './dates.ts';
import { length, lengthOrUnit, usual } from './lengths.ts';
import { ago, bareTime, daytime, moment, zone } from './moments.ts';
import { either, rule, same, words } from './parser.ts';

const AN_HOUR: Length = { count: 1, unit: 'hour' };

export const last = (given: Length): Period => ({ shape: 'last', length: usual(given) });
export const next = (given: Length): Period => ({ shape: 'next', length: usual(given) });

/** An instant has no length, so naming one asks about the time around it. */
function during(at: Moment): Period {
  const isFarBack = at.ago && ['week', 'month', 'year'].includes(at.ago.unit);
  return { shape: isInstant(at) && !isFarBack ? 'around' : 'during', moment: at };
}

const since = (start: Moment): Period => (start.ago ? last(start.ago) : { shape: 'since', moment: start });

function range(start: Moment, end: Moment): Period {
  let [from, to] = [start, end];
  if (from.time && to.time) {
    const isOneDay = !from.date || !to.date;
    // One end tells the other's half of the day: "2 to 5pm", "오후 2시부터 5시까지".
    if (isOneDay && !to.time.eitherHalf) from = { ...from, time: timeFrom(to.time.seconds - HALF_DAY, from.time) };
    else if (!to.date && !from.time.eitherHalf) to = { ...to, time: timeFrom(from.time.seconds + 1, to.time) };
  }
  // A day that both ends share is said once, at the start.
  const isForward = from.time && to.time && from.time.seconds < to.time.seconds;
  if (
    isForward &&
    to.date &&
    (!from.date || JSON.stringify([from.date, from.part]) === JSON.stringify([to.date, to.part]))
  ) {
    [from, to] = [
      { ...from, date: to.date, part: to.part },
      { time: to.time, zone: to.zone },
    ];
  }
  const shared = to.ago ? undefined : (to.zone ?? from.zone);
  const own = from.zone === shared ? undefined : from.zone;
  return { shape: 'range', moment: { ...from, zone: own }, end: { ...to, zone: shared } };
}

const rolling = either<Period>(
  rule`(the )?(last|past|previous|prev|prior|trailing)|(this|these) (past|last)|최근|지난|과거|직전 ${length}`(last),
  // "The last week" counts back from now. "Last week" is the calendar's, and is read as a date.
  rule`the last(?! quarter)|(the |this )?past|this last|last(?= (hour|hr|min|day|half)) ${lengthOrUnit}`(last),
  rule`(going )?back ${length}`(last),
  rule`${length} back`(last),
  rule`(the )?(next|(up)?coming)|앞으로|향후|다음 ${length}`(next),
  rule`the next|(the )?coming|next(?= (hour|day)) ${lengthOrUnit}`(next),
  rule`lately|these days|요즘|요새|근래`(() => last({ count: 7, unit: 'day' })),
);

/** A number is a time of day or a day of the month when the other end of its range is one. */
const bareHour = rule`${bareTime}`((time): Moment => ({ time }));
const instant = rule`${moment}`((found) => (isInstant(found) ? found : undefined));
const timed = rule`${moment}`((found) => (found.time ? found : undefined));
const untimed = rule`${moment}`((found) => (found.time ? undefined : found));
const timeAlone = rule`${timed}`((found) => (found.date ? undefined : found));

/** "Compare today to yesterday" names two periods. */
const to = words({
  '(?<!\\bcompar(e|ing)\\b((?!\\b(with|against|vs|and|to|from)\\b).){0,80})to|through|thru|until|till?|[-–—~〜]|부터|에서': true,
});

const ranges = either<Period>(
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
  // 14시대 is the hour that begins at 14:00.
  rule`${timed} (?<=시)대(?!비)`(({ time, ...rest }) => {
    const end = time && { ...time, seconds: (time.seconds + HOUR) % ((time.eitherHalf ? 1 : 2) * HALF_DAY) };
    return range({ ...rest, time }, { time: end });
  }),
);

const before = (end: Moment, reach?: Length): Period => ({
  shape: 'before',
  moment: end,
  length: reach && usual(reach),
});
const after = (start: Moment, reach?: Length): Period =>
  !reach && isInstant(start) ? since(start) : { shape: 'after', moment: start, length: reach && usual(reach) };
const around = (at: Moment, reach: Length): Period => ({ shape: 'around', moment: at, length: usual(reach) });
const until = (end: Moment): Period => ({ shape: 'until', moment: end });

const bounded = either<Period>(
  rule`${ranges} (까지| 사이)?`(same),
  rule`(since|starting( from| at| on)?)( about| around)?( the (start|beginning) of(?! the))? ${moment}`(since),
  rule`since ${bareHour} (?! [a-z])`(since),
  rule`from ${timed}`(since),
  rule`(from|since)? ${moment} onwards?|((up )?to|until|till?|through|[-–~]) now|~ (지금|현재)(까지)?`(since),
  rule`${moment} (쯤|경|초)? (부터( (지금|현재|여태)까지)?|이후로?(부터)?|이래)`(since),
  rule`after ${moment}`(after),
  rule`${timed} 후|넘어서`(after),
  rule`${untimed} 지나서`(after),
  rule`before|prior to|earlier than ${moment}`(before),
  // In "어제 전 도메인", 전 means all.
  rule`${moment} 이전(까지)?|전까지|전(?=에|으로)`(before),
  rule`${timed} 전`(before),
  rule`older than ${length}`((age) => before(ago(age))),
  rule`${length} 이상 (된|지난)|(보다|넘게) (오래된|지난|된)`((age) => before(ago(age))),
  rule`(more than|over)(?= \S+ \S+ ago) ${moment}`(before),
  // Jan, May, April and June are people too.
  rule`(until|till?|through|up (to|until)|by(?! (jan|may|april|june)\b(?! \d)))( the end of(?! the))? ${moment}`(until),
  rule`${moment} 말? 까지`(until),
  rule`${words<CalendarUnit>({ 월말: 'month', 연말: 'year' })} 까지`((unit) => until({ date: { unit, offset: 0 } })),
  rule`(right|just|shortly) before ${timed}`((end) => before(end, AN_HOUR)),
  rule`(right|just|shortly) after ${timed}`((start) => after(start, AN_HOUR)),
  rule`${timed} ${words({ '직전|바로 전': before, 직후: after })}`((at, side) => side(at, AN_HOUR)),
  rule`the|(?=\d|an? ) ${lengthOrUnit} ${words({ before, after })} ${timed}`((reach, side, at) => side(at, reach)),
  rule`${timed} ${words({ '직전|이?전': before, '직후|이?후|부터': after, '전후|앞뒤': around })} ${length} (?! (단위|간격|별))`(
    (at, side, reach) => side(at, reach),
  ),
  rule`${length} either side of ${timed}`((reach, at) => around(at, reach)),
  rule`(at )?(around|about|roughly|circa)|at|약 ${instant}`(during),
  rule`${moment} (쯤|즈음|무렵)?`(during),
  rule`${instant} 전후|경(?!로)|근처|언저리`(during),
);

const vague = words<Period>({
  '(right |just )?now( \\(last 15 minutes\\))?|currently|at the moment|지금( \\(최근 15분\\)| 현재| 당장)?|현재|방금( 전)?':
    {
      shape: 'now',
    },
  'recent(ly)?( \\(last 24 hours\\))?|최근( \\(24시간\\))?': { shape: 'recently' },
});

const bareHours = either<Period>(
  rule`from ${bareHour} ${to} ${bareHour}`((start, _, end) => range(start, end)),
  rule`between ${bareHour} and ${bareHour}`(range),
);

const bare = either<Period>(
  rolling,
  rule`${rolling} ${zone}`(same),
  rule`${rolling} (새|내)(?![가-힣])`(same),
  bounded,
  vague,
  rule`${daytime} ,?(?! (자정|midnight)) ${bounded}`((within, inner) => narrow(inner, within)),
  rule`${daytime} ,? ${bareHours}`((within, inner) => narrow(inner, within)),
  rule`${bareHours} ${daytime}`((inner, within) => narrow(inner, within)),
);

export const period = either<Period>(
  rule`${bare} (['’]s|so far|to date|동안|간|내내|중(?![가-힣])|중(?=에|으로)|(지금|현재)까지|(?<=[월달]\s*)한 달( 동안|간)?|치|사이|안(?=에|으로)|이내|내(?=에|로)|하루( 동안| 종일)?|종일)?`(
    same,
  ),
  rule`(so far|earlier|all( of| day)?)|(with)?in|over|during|for|on|from|throughout ${bare} (['’]s|so far|to date)?`(
    same,
  ),
);
