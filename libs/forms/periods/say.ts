// Says periods, steps and grains in words that the grammar reads back. The English is the standard spelling.
import type { Phrase } from '#libs/base';
import { cycleOf, HOUR, VAGUE } from './grammar/period.ts';
import type {
  CalendarDate,
  CalendarUnit,
  ClockTime,
  DayPart,
  Length,
  Moment,
  Period,
  Step,
  Unit,
} from './grammar/period.ts';

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const UNITS: Record<Unit, string> = {
  second: '초',
  minute: '분',
  hour: '시간',
  day: '일',
  week: '주',
  month: '개월',
  year: '년',
};
const PARTS: Record<DayPart, string> = {
  'early morning': '새벽',
  morning: '오전',
  afternoon: '오후',
  evening: '저녁',
  night: '밤',
};
const WHICH = { last: '지난', next: '다음', coming: '오는' };
/** From two back to one ahead, and for days two ahead. */
const RELATIVE: Record<CalendarUnit, string[]> = {
  day: ['그저께', '어제', '오늘', '내일', '모레'],
  week: ['지지난주', '지난주', '이번 주', '다음 주'],
  month: ['지지난달', '지난달', '이번 달', '다음 달'],
  quarter: ['지지난 분기', '지난 분기', '이번 분기', '다음 분기'],
  year: ['재작년', '작년', '올해', '내년'],
};
const DAYS = ['the day before yesterday', 'yesterday', 'today', 'tomorrow', 'the day after tomorrow'];
const IDIOMS: Record<string, string> = {
  'today early morning': 'early this morning',
  'today morning': 'this morning',
  'today afternoon': 'this afternoon',
  'today evening': 'this evening',
  'today night': 'tonight',
  'yesterday night': 'last night',
};

const phrase = (en: string, ko: string): Phrase => ({ en, ko });
const pad = (number: number, digits = 2): string => String(number).padStart(digits, '0');
const join = (...words: (string | undefined)[]): string => words.filter(Boolean).join(' ');

export function sayLength({ count, unit }: Length): Phrase {
  return phrase(`${count} ${unit}${count === 1 ? '' : 's'}`, count + UNITS[unit]);
}

/** "Hour" rather than "1 hour", as after "the" or "per". */
export const sayUncounted = (length: Length): string => (length.count === 1 ? length.unit : sayLength(length).en);

function sayRelative(unit: CalendarUnit, offset: number): Phrase {
  const names = unit === 'day' ? DAYS : [`the ${unit} before last`, `last ${unit}`, `this ${unit}`, `next ${unit}`];
  return phrase(names[offset + 2] ?? `${-offset} days ago`, RELATIVE[unit][offset + 2] ?? `${-offset}일 전`);
}

function sayName({ unit, weekday, day, month, quarter }: CalendarDate): Phrase | undefined {
  if (unit === 'weekend') return phrase('the weekend', '주말');
  if (weekday) return phrase(`${WEEKDAYS[weekday - 1]}`, `${'월화수목금토일'[weekday - 1]}요일`);
  if (quarter) return phrase(`Q${quarter}`, `${quarter}분기`);
  if (month) return phrase(join(MONTHS[month - 1], day?.toString()), join(`${month}월`, day ? `${day}일` : ''));
  if (!day) return undefined;
  const ending = (day < 11 || day > 13 ? ['st', 'nd', 'rd'][(day % 10) - 1] : undefined) ?? 'th';
  // 자 tells the 30th from thirty days.
  return phrase(`the ${day}${ending}`, `${day}일자`);
}

function sayDate(date: CalendarDate): Phrase {
  const { year, month, day, offset, which } = date;
  const name = sayName(date);
  if (year !== undefined && month && day) {
    const digits = `${pad(year, 4)}-${pad(month)}-${pad(day)}`;
    return phrase(digits, digits);
  }
  if (year !== undefined) return phrase(`${name?.en ?? 'the year'} ${year}`, join(`${year}년`, name?.ko));
  if (name && which) return phrase(`${which} ${name.en.replace('the ', '')}`, `${WHICH[which]} ${name.ko}`);
  if (name && offset === undefined) return name;
  const cycle = sayRelative(cycleOf(date), offset ?? 0);
  return name ? phrase(`${name.en} of ${cycle.en}`, `${cycle.ko} ${name.ko}`) : cycle;
}

export function sayTime({ seconds, eitherHalf }: ClockTime): Phrase {
  const [hour, minute, second] = [Math.floor(seconds / HOUR), Math.floor(seconds / 60) % 60, seconds % 60];
  const rest = `:${pad(minute)}${second ? `:${pad(second)}` : ''}`;
  if (!eitherHalf) return phrase(pad(hour) + rest, pad(hour) + rest);
  const en = `${hour || 12}${minute || second ? rest : ''} o'clock`;
  return phrase(en, second ? en : join(`${hour || 12}시`, minute ? `${minute}분` : ''));
}

export function sayMoment({ date, part, time, ago, zone }: Moment): Phrase {
  if (ago) return phrase(`${sayLength(ago).en} ago`, `${sayLength(ago).ko} 전`);
  const [day, clock] = [date && sayDate(date), time && sayTime(time)];
  const stretch = join(day?.en ?? (part && 'the'), part);
  return phrase(join(IDIOMS[stretch] ?? stretch, clock?.en, zone), join(day?.ko, part && PARTS[part], clock?.ko, zone));
}

export function sayPeriod(period: Period): Phrase {
  if (period.shape === 'thisHour') return phrase('this hour', '이번 시간');
  if ('moment' in period) return sayBounded(period);
  if (!('length' in period)) {
    const { en, ko } = sayLength(VAGUE[period.shape]);
    return phrase(`${period.shape} (last ${en})`, period.shape === 'now' ? `지금(최근 ${ko})` : `최근(${ko})`);
  }
  const { shape, length } = period;
  const ko = `${shape === 'last' ? '최근' : '앞으로'} ${sayLength(length).ko}`;
  // "Last month" would be the calendar's.
  const isCalendarWord = length.count === 1 && ['month', 'year'].includes(length.unit);
  if (isCalendarWord) return phrase(`${shape === 'last' ? 'past' : 'the next'} ${length.unit}`, ko);
  return phrase(`${shape} ${length.unit === 'hour' ? sayUncounted(length) : sayLength(length).en}`, ko);
}

function sayBounded(period: Extract<Period, { moment: Moment }>): Phrase {
  const { en, ko } = sayMoment(period.moment);
  if ('length' in period && period.length) {
    const reach = sayLength(period.length);
    if (period.shape === 'around') return phrase(`${reach.en} either side of ${en}`, `${ko} 전후 ${reach.ko}`);
    const side = period.shape === 'before' ? '직전' : '직후';
    return phrase(`the ${sayUncounted(period.length)} ${period.shape} ${en}`, `${ko} ${side} ${reach.ko}`);
  }
  if (period.shape === 'range') {
    const end = sayMoment(period.end);
    return phrase(`${en} to ${end.en}`, `${ko}부터 ${end.ko}까지`);
  }
  if (period.shape === 'during') return phrase(en, ko);
  const ending = { since: '부터', until: '까지', before: ' 이전', after: ' 지나서', around: ' 전후' }[period.shape];
  return phrase(`${period.shape} ${en}`, ko + ending);
}

/** The standard spelling leaves out what a vague word is taken to mean. */
export function spell(period: Period): string {
  return period.shape === 'now' || period.shape === 'recently' ? period.shape : sayPeriod(period).en;
}

export function sayStep(step: Step): Phrase {
  if (step === 'period') return phrase('the period before', '직전 기간');
  const { en, ko } = sayLength(step);
  return phrase(`${en} earlier`, `${ko} 전 같은 기간`);
}
