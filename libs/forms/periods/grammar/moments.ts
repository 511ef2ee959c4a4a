// Times of day, parts of a day and time zones, and how they join a date: "어제 오후 2시 반", "2pm yesterday UTC".
import {
  atTime,
  DAY,
  HALF_DAY,
  HOUR,
  isInstant,
  isSmallHours,
  type ClockTime,
  type DayPart,
  type Length,
  type Moment,
} from './period.ts';
import { ZONES } from './zones.ts';
import { date } from './dates.ts';
import { length, nativeNumber } from './lengths.ts';
import { either, pattern, rule, same, words } from './parser.ts';

function clockTime(hour: number, minute = 0, second = 0, isUnsure = false): ClockTime | undefined {
  const seconds = hour * HOUR + minute * 60 + second;
  if (minute > 59 || second > 59 || seconds > DAY) return undefined;
  return isUnsure && hour >= 1 && hour <= 12 ? { seconds: seconds % HALF_DAY, eitherHalf: true } : { seconds };
}

/** Digits on a twelve-hour clock, which need a word beside them to be a time. */
const bareTime = pattern(
  /(\d\d?)(?:(?::|\.(?=\d\d [ap]m))(\d\d)(?::(\d\d))?)?/,
  (hour = '', minute = '0', second = '0') => clockTime(Number(hour), Number(minute), Number(second), true),
);

const koreanHour = either(pattern(/(\d\d?) 시(?!간)/, same), rule`${nativeNumber} 시(?!간)`(String));
const koreanMinute = either(pattern(/(\d\d?) 분/, Number), words({ 반: 30, '(정각)?': 0 }));

const time = either<ClockTime>(
  // Few people mean the small hours by "3:40". From 7:00 on, and with a leading zero, the digits are taken as written.
  pattern(/(\d\d?):(\d\d)(?::(\d\d)(?:\.\d{1,9})?)?/, (hour = '', minute, second = '0') =>
    clockTime(Number(hour), Number(minute), Number(second), /^[1-6]$/.test(hour)),
  ),
  rule`${bareTime} ${words({ 'am|a\\.m\\.?': 0, 'pm|p\\.m\\.?': HALF_DAY })}`(({ seconds, eitherHalf }, half) =>
    eitherHalf ? { seconds: seconds + half } : seconds >= HALF_DAY === half > 0 ? { seconds } : undefined,
  ),
  rule`${bareTime} o['’]?clock`(same),
  rule`${koreanHour} ${koreanMinute}`((hour, minute) => clockTime(Number(hour), minute, 0, !hour.startsWith('0'))),
  words({ 'noon|midday|정오': { seconds: HALF_DAY } }),
);

const part = words<DayPart>({
  'early (morning|hours)|새벽': 'early morning',
  'morning|오전|아침': 'morning',
  'afternoon|오후|낮(?= (12|[1-6]) 시)': 'afternoon',
  'evening|저녁': 'evening',
  'night|밤(?! 사이|새)|야간': 'night',
});

const day = rule`${date}`((found) => (found.unit === 'day' ? found : undefined));
const partOf = (offset: number, name: DayPart): Moment => ({ date: { unit: 'day', offset }, part: name });

/** A day or a part of one: what a time of day can be in. */
export const daytime = either<Moment>(
  rule`${day}`((found) => ({ date: found })),
  rule`(the)? ${part}`((name) => ({ part: name })),
  rule`${day} (in the|at)? ${part}`((found, name) => ({ date: found, part: name })),
  rule`(the)? ${part} of ${day}`((name, found) => ({ date: found, part: name })),
  rule`this ${part}`((name) => partOf(0, name)),
  words({
    'early this morning|early today': partOf(0, 'early morning'),
    'tonight|tonite': partOf(0, 'night'),
    'last night|over night|어젯밤|지난 밤|간밤|밤 사이|밤새': partOf(-1, 'night'),
    'last evening|엊저녁': partOf(-1, 'evening'),
  }),
);

export const zone = either<string>(
  words(Object.fromEntries(Object.entries(ZONES).map(([name, { said }]) => [said, name]))),
  pattern(
    /(?:utc|gmt|(?<=:\d\d:\d\d(?:\.\d+)?|\dT\d\d:\d\d)(?=[+-]\d\d:?\d\d))([+-])(1[0-4]|0?\d)(?::?([0-5]\d))?/,
    offsetZone,
  ),
  pattern(/((?:africa|america|asia|atlantic|australia|europe|pacific)(?:\/[a-z_]{2,20}){1,2})/, knownZone),
);

function offsetZone(sign?: string, hours?: string, minutes = '00'): string {
  const offset = Number(hours) + (minutes === '00' ? '' : `:${minutes}`);
  return offset === '0' ? 'UTC' : `UTC${sign}${offset}`;
}

function knownZone(name?: string): string | undefined {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    return Object.entries(ZONES).find(([, { iana }]) => iana === timeZone)?.[0] ?? timeZone;
  } catch {
    return undefined;
  }
}

/** Beside 오후 or "evening", "9:30" and "02:30" are on a twelve-hour clock too. */
function timeIn(within: Moment, given: ClockTime): Moment {
  if (within.part === 'night' && isSmallHours(given)) return atTime(within, given);
  const isTwelveHour = within.part !== undefined && given.seconds >= HOUR && given.seconds < HALF_DAY;
  return atTime(within, isTwelveHour ? { ...given, eitherHalf: true } : given);
}

export const ago = (back: Length): Moment =>
  back.unit === 'day' ? { date: { unit: 'day', offset: -back.count } } : { ago: back };

const local = either<Moment>(
  rule`${date}`((found) => ({ date: found })),
  daytime,
  rule`${time}`((found) => ({ time: found })),
  // It takes no date, because "midnight yesterday" may be at either end of that day.
  words({ 'midnight|midnite|자정|오늘 자정(?=부터| 이후)': { time: { seconds: 0 } } }),
  rule`${daytime} (,? at|,|T|의)? ${time}`(timeIn),
  rule`${daytime} at ${bareTime}`(atTime),
  rule`${time} (on|in|at)? ${daytime}`((found, within) => timeIn(within, found)),
  rule`(?<=\b(since|at|around|before|after|until) ) ${bareTime} (in)? ${daytime}`(
    (found, within) => within.part && atTime(within, found),
  ),
  rule`${time} ${zone} (on)? ${daytime}`((found, name, within) => ({ ...timeIn(within, found), zone: name })),
  rule`${length} ago|전`((back) => (back.unit === 'day' ? undefined : ago(back))),
);

const inZone = (found: Moment, name: string): Moment | undefined =>
  found.zone || found.ago ? undefined : { ...found, zone: name };

export const moment = either<Moment>(
  local,
  rule`${local} (in)? ${zone} (기준)?`(inZone),
  rule`${local} \( ${zone} (기준)? \)`(inZone),
  rule`${zone} (기준)?(으?로)? ${local}`((name, found) => inZone(found, name)),
);

export const instant = rule`${moment}`((found) => (isInstant(found) ? found : undefined));
export const timed = rule`${moment}`((found) => (found.time ? found : undefined));
export const untimed = rule`${moment}`((found) => (found.time ? undefined : found));
export const bareHour = rule`${bareTime}`((found): Moment => ({ time: found }));
