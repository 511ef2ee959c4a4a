// The names of days, and times of day.
import { source } from './sentence.ts';

export interface TimeOfDay {
  hour: number;
  minute: number;
}

const DAY_NAMES = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
export const KOREAN_DAYS = '일월화수목금토';
const [WORKDAYS, WEEKEND] = [
  [1, 2, 3, 4, 5],
  [0, 6],
];

export const DAY = '(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)';
export const MORE_DAYS = `(?:(?:,? and |, ?| ?[/&] ?)${DAY}s?\\b)*`;
export const PART = 'morning|afternoon|evening|night';
export const KOREAN_PART = '아침|오전|점심|낮|오후|저녁|밤|새벽';
/** The hour that each part of the day stands for when no time is given. */
const PART_HOURS: [RegExp, number][] = [
  [/새벽/, 6],
  [/morning|아침|오전/i, 9],
  [/점심|낮/, 12],
  [/afternoon|오후/i, 14],
  [/evening|저녁/i, 18],
  [/night|밤/i, 21],
];

export const CLOCK = source`(?:\d\d?(?:[:.]\d\d)? ?[ap]m\b|\d\d?:\d\d|\bnoon\b|\bmidnight\b|정오|자정|
  (?:(?:${KOREAN_PART}) ?)?\d\d?(?:시(?!간)(?: ?반| ?\d\d?분| ?정각)?|:\d\d))`;

/** With nothing to say which half of the day is meant, 1 to 6 are in the afternoon, as they are in an office. */
export function readClock(words: string, near?: TimeOfDay): { time: TimeOfDay; isGuess: boolean } {
  if (/noon|정오|midnight|자정/i.test(words))
    return { time: { hour: /noon|정오/i.test(words) ? 12 : 0, minute: 0 }, isGuess: false };
  const [digits = '', minutes = words.includes('반') ? '30' : '0'] = words.match(/\d+/g) ?? [];
  const [hour, minute] = [Number(digits), Number(minutes)];
  const usualHour = (usualTime(words) ?? near)?.hour;
  const said = /([ap])m/i.exec(words)?.[1]?.toLowerCase();
  if (hour > 12 || (!said && digits.startsWith('0'))) return { time: { hour, minute }, isGuess: false };
  // "밤 1시" and "at 12 every night" are after midnight, and "낮 11시" is before noon.
  const isLate =
    usualHour === 21
      ? hour % 12 > 5
      : usualHour === 12
        ? hour % 12 < 7
        : usualHour === undefined
          ? hour % 12 < 7
          : usualHour > 12;
  const isAfternoon = said ? said === 'p' : isLate;
  return {
    time: { hour: (hour % 12) + (isAfternoon ? 12 : 0), minute },
    isGuess: !said && usualHour === undefined && hour < 9,
  };
}

/** The time that stands for a part of the day, such as "morning". */
export function usualTime(part = ''): TimeOfDay | undefined {
  const hour = PART_HOURS.find(([words]) => words.test(part))?.[1];
  return hour === undefined ? undefined : { hour, minute: 0 };
}

export function daysIn(words: string): number[] {
  if (/weekend|주말/i.test(words)) return WEEKEND;
  if (/week|work|business|-| to |through|평일|주중|~/i.test(words)) return WORKDAYS;
  const names = words.toLowerCase().replaceAll(/요일|욜/g, '');
  return DAY_NAMES.flatMap((name, day) => (names.includes(name) || names.includes(KOREAN_DAYS.charAt(day)) ? day : []));
}
