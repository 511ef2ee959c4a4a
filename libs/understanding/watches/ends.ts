// Lifts the words that say when a watch or a snooze ends: "until Friday", "for 2 hours", "오늘 밤까지".
import { CLOCK, DAY, daysIn, KOREAN_DAYS, KOREAN_PART, PART, readClock, usualTime, type TimeOfDay } from './clock.ts';
import { LENGTH, lengthMs } from './lengths.ts';
import { lift, pattern, source, type Groups, type Sentence } from './sentence.ts';

/** A length from now, or a day and perhaps a time on it. A `weekday` is the coming one, and Sunday is 0. */
export type Moment = { afterMs: number } | { daysAhead?: number; weekday?: number; time?: TimeOfDay };

const NAMED_DAY = source`today|tonight|tomorrow|(?:the )?end of (?:the )?(?:day|week)|eod|(?:the )?(?=morning)|${DAY}\b|
  오늘 ?밤|오늘|내일|모레|이번 ?주말?|[${KOREAN_DAYS}]요일`;
const MOMENT = source`(?<day>${NAMED_DAY})?(?: ?(?<part>${PART}|${KOREAN_PART})(?! ?\d))?(?: ?(?:at )?(?<time>${CLOCK}))?`;
const UNTIL = pattern`\b(?:only |just )?(?:until|till?|through) (?=\w)${MOMENT}(?: (?<dayAfter>${NAMED_DAY}))?(?<=\w)(?<!until|till?|through)\b|
  (?<![가-힣\d])(?=[가-힣\d])(?!까지)${MOMENT} ?까지만?`;
const FOR_A_WHILE = pattern`\bfor (?:the next )?(?<length>${LENGTH}|(?<=next )(?:hour|day|week))\b|
  (?<!(?:최근|지난) ?)(?<![\d가-힣])(?<length>${LENGTH}) ?(?:동안만?|간만?|만)(?![가-힣])`;
const FOR_TONIGHT = pattern`\b(?:for )?(?:the rest of (?:the )?(?<day>day|today|week)|(?<day>tonight|overnight)|(?:over|for) the (?<day>weekend)|(?<=for )(?<day>today))\b|
  (?<day>오늘 ?밤|밤새|주말(?= ?동안)|오늘(?= ?하루|만))(?: ?하루)?(?: ?동안)?[만에]?`;

export function liftUntil(sentence: Sentence): Moment | undefined {
  const groups = lift(sentence, UNTIL);
  return groups && momentOf({ ...groups, day: groups.day ?? groups.dayAfter });
}

/** Lifts "for 2 hours" or "tonight". Only the caller knows whether such words can be a question's period. */
export function liftWhile(sentence: Sentence): Moment | undefined {
  const { length, day } = lift(sentence, FOR_A_WHILE) ?? lift(sentence, FOR_TONIGHT) ?? {};
  return length ? { afterMs: lengthMs(length) } : day ? momentOf({ day }) : undefined;
}

/** A night ends at six the next morning, and a week on Sunday. */
function momentOf({ day = '', part, time: clock }: Groups): Moment {
  const isNight = /night|밤/i.test(day);
  const usual = usualTime(part ?? (isNight ? 'night' : ''));
  if (isNight && !clock) return { time: { hour: 6, minute: 0 } };
  const time = clock ? readClock(clock, usual).time : usual;
  if (/tomorrow|내일|모레/i.test(day)) return { daysAhead: day === '모레' ? 2 : 1, time };
  if (/week|주/i.test(day)) return { weekday: 0, time };
  const [weekday] = /오늘/.test(day) ? [] : daysIn(day);
  return weekday === undefined ? { daysAhead: time ? undefined : 0, time } : { weekday, time };
}

/** Lifts the end of a watch from a clause that may also say how long a limit must be passed. */
export function liftLast(clause: Sentence): Moment | undefined {
  const words =
    /\bfor the (?:next|rest) .*|\b(?:to|over)night\b|오늘 ?밤\S*(?: 동안)?|밤새/i.exec(clause.text)?.[0] ?? '';
  const part = { ...clause, text: words };
  const until = liftWhile(part);
  clause.text = clause.text.replace(words, () => part.text);
  return until;
}
