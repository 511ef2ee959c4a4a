// Joins "until 9am" and "내일 오전 9시까지" into one word, whose value is a time on the asker's clock: "tomorrow 09:00".
import type { Word } from '../phrasing/order-words.ts';
import { declared } from '../phrasing/term.ts';

const { isAny } = declared;

const DAY = 'today|tonight|tomorrow|tmrw|오늘|내일';
const TIME = new RegExp(
  String.raw`^(?<day>${DAY})?(?<part>morning|afternoon|evening|night|오전|아침|새벽|오후|저녁|밤)?(?:at)?` +
    String.raw`(?<hour>\d\d?)(?::(?<minute>[0-5]\d)|시(?:(?<past>[0-5]?\d)분|(?<half>반))?)?(?<mark>[ap]m)?(?<dayAfter>${DAY})?$`,
);

function clockTime(typed: string): string | undefined {
  const text = typed.toLowerCase().replaceAll(' ', '');
  // "Tomorrow midnight" may be either end of tomorrow.
  if (/^(?:tonight|오늘밤?|밤)?(?:midnight|자정)(?:tonight|today)?$/.test(text)) return '00:00';
  const {
    hour,
    minute,
    past,
    half,
    part = '',
    mark,
    ...days
  } = TIME.exec(text.replace(/noon$|^noon|정오/, '12pm'))?.groups ?? {};
  if (hour === undefined || (days.day && days.dayAfter)) return undefined;
  const hours = hourOfDay(hour, mark ?? part, minute !== undefined);
  if (hours === undefined) return undefined;
  const day = days.day ?? days.dayAfter ?? '';
  const named = /tomorrow|tmrw|내일/.test(day) ? 'tomorrow ' : /today|오늘/.test(day) ? 'today ' : '';
  return `${named}${String(hours).padStart(2, '0')}:${(minute ?? past ?? (half ? '30' : '0')).padStart(2, '0')}`;
}

/** Returns nothing for an hour that could be in either half of the day, such as "9시" or "밤 12시" (12 at night). */
function hourOfDay(typed: string, half: string, hasMinutes: boolean): number | undefined {
  const hour = Number(typed);
  if (hour > 23) return undefined;
  if (/^(?:am|morning|오전|아침|새벽)$/.test(half)) return hour < 12 ? hour : undefined;
  if (hour > 12 || (half === '' && hasMinutes && typed.length === 2 && typed.startsWith('0'))) return hour;
  if (/^(?:pm|afternoon|오후)$/.test(half)) return (hour % 12) + 12;
  return half !== '' && hour >= 5 && hour < 12 ? hour + 12 : undefined;
}

export function withEndTime(words: Word[]): Word[] {
  const at = words.findIndex((word) => isAny(word, 'until') || word.typed === '까지만');
  const until = words[at];
  if (!until) return words;
  const isTime = (word: Word | undefined): boolean => isAny(word, 'later oclock') || word?.typed === 'at';
  let [from, to] = [at, at + 1];
  if (until.isKorean) while (isTime(words[from - 1])) from--;
  else while (isTime(words[to])) to++;
  const parts = words.slice(from, to);
  const value = clockTime(parts.map((word) => (word === until ? '' : word.typed)).join(''));
  const typed = parts.map((word) => word.typed).join(' ');
  return value
    ? words.toSpliced(from, to - from, { concept: 'end', value, typed, isKorean: until.isKorean === true })
    : words;
}
