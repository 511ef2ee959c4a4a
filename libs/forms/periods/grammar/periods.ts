// Periods: lengths counted from now, and moments with the words that bound them.
import { length, lengthOrUnit, usual } from './lengths.ts';
import { ago, bareHour, daytime, instant, moment, timed, untimed, zone } from './moments.ts';
import { narrow } from './narrow.ts';
import { either, rule, same, words } from './parser.ts';
import { HOUR, isInstant, timeFrom, type CalendarUnit, type Length, type Moment, type Period } from './period.ts';
import { bareHours, ranges } from './ranges.ts';

const AN_HOUR: Length = { count: 1, unit: 'hour' };

export const last = (given: Length): Period => ({ shape: 'last', length: usual(given) });
export const next = (given: Length): Period => ({ shape: 'next', length: usual(given) });

/** An instant has no length, so naming one asks about the time around it. */
function during(at: Moment): Period {
  const isFarBack = at.ago && ['week', 'month', 'year'].includes(at.ago.unit);
  return { shape: isInstant(at) && !isFarBack ? 'around' : 'during', moment: at };
}

const since = (start: Moment): Period => (start.ago ? last(start.ago) : { shape: 'since', moment: start });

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

const before = (end: Moment, reach?: Length): Period => ({
  shape: 'before',
  moment: end,
  length: reach && usual(reach),
});
const after = (start: Moment, reach?: Length): Period =>
  !reach && isInstant(start) ? since(start) : { shape: 'after', moment: start, length: reach && usual(reach) };
const around = (at: Moment, reach: Length): Period => ({ shape: 'around', moment: at, length: usual(reach) });
const until = (end: Moment): Period => ({ shape: 'until', moment: end });

const koreanSide = words({ '직전|이?전': before, '직후|이?후|부터': after, '전후|앞뒤': around });

const bounded = either<Period>(
  rule`${ranges} (까지| 사이)?`(same),
  rule`(since|starting( from| at| on)?)( about| around)?( the (start|beginning) of(?! the))? ${moment}`(since),
  rule`since ${bareHour} (?! [a-z])`(since),
  rule`from ${timed}`(since),
  rule`(from|since)? ${moment} onwards?|((up )?to|until|till?|through|[-–~]) now|~ (지금|현재)(까지)?`(since),
  rule`${untimed} 들어서?`(since),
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
  rule`(more than|over)(?= \S{1,8} \S{1,8} ago) ${moment}`(before),
  // Jan, May, April and June are people too, and "hit by yesterday's outage" sets no end.
  rule`(until|till?|through|up (to|until)|by(?! (jan|may|april|june|yesterday|last)\b(?! \d)))( the end of(?! the))? ${moment}`(
    until,
  ),
  rule`${moment} 말? 까지`(until),
  rule`${words<CalendarUnit>({ 월말: 'month', 연말: 'year' })} 까지`((unit) => until({ date: { unit, offset: 0 } })),
  rule`(right|just|shortly) before ${timed}`((end) => before(end, AN_HOUR)),
  rule`(right|just|shortly) after ${timed}`((start) => after(start, AN_HOUR)),
  rule`${timed} ${words({ '직전|바로 전': before, 직후: after })}`((at, side) => side(at, AN_HOUR)),
  rule`the|(?=\d|an? ) ${lengthOrUnit} ${words({ before, after })} ${timed}`((reach, side, at) => side(at, reach)),
  rule`${timed} ${koreanSide} ${length} (?! (단위|간격|별))`((at, side, reach) => side(at, reach)),
  rule`${length} either side of ${timed}`((reach, at) => around(at, reach)),
  rule`(at )?(around|about|roughly|circa)|at|약 ${instant}`(during),
  rule`${moment} (쯤|즈음|무렵)?`(during),
  rule`${instant} 전후|경(?!로)|근처|언저리`(during),
);

// The brackets are how these words are said back.
const vague = either<Period>(
  rule`(right |just )?now( \(last 15 minutes\))?|currently|at the moment`(() => ({ shape: 'now' })),
  rule`지금( \(최근 15분\)| 현재| 당장)?|현재|방금( 전)?`(() => ({ shape: 'now' })),
  rule`(this|the current) hour|이번 시간(?!대)`(() => ({ shape: 'thisHour' })),
  rule`recent(ly)?( \(last 24 hours\))?|최근( \(24시간\))?`(() => ({ shape: 'recently' })),
);

const lunch = words({ '(at |around )?lunch( time| hour| break)?|점심( 시간대?| 때|(?=에))': true });
const busyHours = words({ '(peak|business|office) hours|(피크|업무|근무|출근|퇴근|세일|점검) (시간대?|타임)': true });
const givenHours = either<Period>(ranges, rule`\( ${ranges} \)`(same));

/** Lunch is in the middle of the day, whatever half its hours may be in. */
function atMidday(hours: Period): Period | undefined {
  if (hours.shape !== 'range' || !hours.moment.time || !hours.end.time) return undefined;
  const [start, end] = [hours.moment.time, hours.end.time].map((time) => timeFrom(10 * HOUR, time));
  return { ...hours, moment: { ...hours.moment, time: start }, end: { ...hours.end, time: end } };
}

/** A name for some hours, with the hours that it means: 점심시간(12~1시), "peak hours (7-9pm)". */
const namedHours = either<Period>(
  rule`${lunch} ${givenHours}`((_, hours) => atMidday(hours)),
  rule`${busyHours} ${givenHours}`((_, hours) => hours),
  rule`${lunch}`(() => ({
    shape: 'range',
    moment: { time: { seconds: 12 * HOUR } },
    end: { time: { seconds: 13 * HOUR } },
  })),
);

const bare = either<Period>(
  rolling,
  rule`${rolling} ${zone}`(same),
  rule`${rolling} (새|내)(?![가-힣])`(same),
  bounded,
  vague,
  rule`${namedHours}`(same),
  rule`${daytime} ${namedHours}`((within, inner) => narrow(inner, within)),
  rule`${daytime} ,?(?! (자정|midnight)) ${bounded}`((within, inner) => narrow(inner, within)),
  rule`${daytime} ,? ${bareHours}`((within, inner) => narrow(inner, within)),
  rule`${bareHours} ${daytime}`((inner, within) => narrow(inner, within)),
);

const followed = either<Period>(
  bare,
  rule`${bare} ['’]s|so far|to date|(지금|현재)까지`(same),
  rule`${bare} 동안|간|내내|치|사이|하루( 동안| 종일)?|종일|(?<=[월달]\s*)(한|1) 달( 동안|간)?`(same),
  // Alone, 안 is "not" and 내 is "my".
  rule`${bare} 이내|[중안내](?=에|으?로)|중(?![가-힣])`(same),
);

export const period = either<Period>(
  followed,
  rule`(with)?in|over|during|for|on|from|throughout|so far|earlier|all( of| day)? ${followed}`(same),
);
