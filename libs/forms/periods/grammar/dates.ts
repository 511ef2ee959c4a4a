// Stretches of the calendar: "yesterday", "지난달", "Tuesday of last week", "12/30", "Q4 2026".
import { cycleOf, type CalendarDate, type CalendarUnit } from './period.ts';
import { length } from './lengths.ts';
import { either, pattern, rule, same, words } from './parser.ts';

const relative = (unit: CalendarUnit, offset: number): CalendarDate => ({ unit, offset });

const calendarUnit = words<CalendarUnit>({
  'week|wk|주(?!일|말)': 'week',
  'month|달': 'month',
  'quarter|분기': 'quarter',
  'year|해': 'year',
});

const fromNow = either<CalendarDate>(
  words({
    'today|오늘|금일': relative('day', 0),
    'yesterday|yday|어제|어저께|작일': relative('day', -1),
    '(the )?day before yesterday|그저께|그제|엊그제': relative('day', -2),
    그끄저께: relative('day', -3),
    'tomorrow|내일': relative('day', 1),
    '(the )?day after tomorrow|모레': relative('day', 2),
    '금주|wtd': relative('week', 0),
    '금월|당월|이달|mtd': relative('month', 0),
    qtd: relative('quarter', 0),
    '올해|금년|ytd': relative('year', 0),
    작년: relative('year', -1),
    재작년: relative('year', -2),
    내년: relative('year', 1),
  }),
  rule`${words({ 'this|(the )?current|이번|요번': 0, 'last|지난|저번': -1, '지지난|저저번': -2, 'next|다음': 1 })} ${calendarUnit}`(
    (offset, unit) => relative(unit, offset),
  ),
  rule`the last quarter`(() => relative('quarter', -1)),
  rule`(the)? ${calendarUnit} before last(?! (week|month|year))`((unit) => relative(unit, -2)),
  rule`${calendarUnit} [-\s]to[-\s]date|to date`((unit) => relative(unit, 0)),
  rule`(the )?(start|beginning|end) of( the)? ${calendarUnit} (?<=(since|by|until|till) [a-z\s]{10,30})`((unit) =>
    relative(unit, 0),
  ),
  rule`${length} ago|전`(({ count, unit }) => (unit === 'day' ? relative('day', -count) : undefined)),
);

const numbered = (...names: string[]): Record<string, number> =>
  Object.fromEntries(names.map((name, index) => [name, index + 1]));

const weekday = words(
  numbered(
    'mon(day)?|월요일',
    'tue(s|sday)?|화요일',
    'wed(nesday)?|수요일',
    'thu(rs?|rsday)?|목요일',
    'fri(day)?|금요일',
    'sat(urday)?|토요일',
    'sun(day)?|일요일',
  ),
);

const monthName = words(
  numbered(
    'jan(uary)?',
    'feb(ruary)?',
    'mar(ch)?',
    'apr(il)?',
    'may',
    'june?',
    'july?',
    'aug(ust)?',
    'sep(t|tember)?',
    'oct(ober)?',
    'nov(ember)?',
    'dec(ember)?',
  ),
);

const month = either(monthName, pattern(/(1[0-2]|0?[1-9]) 월(?!요일)(?: 달)?/, Number));
export const dayNumber = pattern(/(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?!:\d)/, Number);
const year = either(
  pattern(/((?:19|20)\d\d)(?: 년도?)?/, Number),
  pattern(/([23]\d)년(?= \d+ (?:월|분기))/, (digits) => 2000 + Number(digits)),
);

/** February 30 passes here, so that resolving it can say what is wrong. */
function onDay(monthOfYear: number, day: number, inYear?: number): CalendarDate | undefined {
  const exists = monthOfYear >= 1 && monthOfYear <= 12 && day >= 1 && day <= 31;
  return exists ? { unit: 'day', year: inYear, month: monthOfYear, day } : undefined;
}

/** The holidays that fall on the same day every year, by month and day. */
const holiday = words({
  "new year['’]?s day|신정|새해 첫날": [1, 1],
  "valentine['’]?s( day)?|[발밸]렌타인 데이": [2, 14],
  '화이트 데이': [3, 14],
  어린이날: [5, 5],
  'halloween|[할핼]러윈|할로윈': [10, 31],
  'christmas eve|크리스마스 이브': [12, 24],
  'christmas day|크리스마스 당일|성탄절': [12, 25],
  "new year['’]?s eve": [12, 31],
});

/** The dates that recur. */
const named = either<CalendarDate>(
  rule`${weekday}`((day) => ({ unit: 'day', weekday: day })),
  rule`(the )?weekend|주말`(() => ({ unit: 'weekend' })),
  rule`(the month of)? ${month}`((number) => ({ unit: 'month', month: number })),
  pattern(/q([1-4])|([1-4]) 분기/, (en, ko) => ({ unit: 'quarter', quarter: Number(en ?? ko) })),
  rule`${holiday}`(([number, day]) => onDay(number, day)),
  rule`${monthName} \.?( the)? ${dayNumber}`(onDay),
  rule`${month} ${dayNumber} 일자?`(onDay),
  rule`(the)? ${dayNumber} (of)? ${monthName}`((day, number) => onDay(number, day)),
  pattern(/(\d\d?)\/(\d\d?)(?! of\b)/, (number, day) => onDay(Number(number), Number(day))),
  // "30일 이후" is as likely to count days as to name one.
  rule`(the)? ${dayNumber} (?<=[a-z])|일(자| 날)|일(?! (이?[전후내]|뒤))`((day) => ({ unit: 'day', day })),
);

const inCycle = (date: CalendarDate, cycle: CalendarDate): CalendarDate | undefined =>
  cycleOf(date) === cycle.unit ? { ...date, offset: cycle.offset, year: cycle.year } : undefined;
const inYear = (date: CalendarDate, number: number): CalendarDate | undefined =>
  inCycle(date, { unit: 'year', year: number });

const which = words({
  'last|(this|the) past|지난|저번': 'last',
  'next|다음': 'next',
  '((this|the) )?(up)?coming|(다가|돌아)?오는': 'coming',
});

const plain = either<CalendarDate>(
  fromNow,
  named,
  rule`${which} ${named}`((picked, date) => ({ ...date, which: picked })),
  // Said on a Monday, "this weekend" is the one that has just ended.
  rule`this|이번 ${named}`((date) => (date.unit === 'weekend' ? date : { ...date, offset: 0 })),
  rule`${named} (of|,)? ${fromNow}`(inCycle),
  rule`${fromNow} (on|의)? ${named}`((cycle, date) => inCycle(date, cycle)),
  rule`${named} (of|,)? ${year}`(inYear),
  rule`${year} ${named}`((number, date) => inYear(date, number)),
  pattern(/(\d{4})([-/.]) (\d\d?)\2 (\d\d?)/, (y, _, m, d) => onDay(Number(m), Number(d), Number(y))),
  pattern(/(\d\d?)\/(\d\d?)\/(20\d\d)/, (a, b, y) => {
    return onDay(Number(a), Number(b), Number(y)) ?? onDay(Number(b), Number(a), Number(y));
  }),
  pattern(/(20\d\d)-(0[1-9]|1[0-2])/, (y, m) => ({ unit: 'month', year: Number(y), month: Number(m) })),
  // Four digits alone are a year only where they can hardly be a count.
  rule`(the )?year|(?=\d{4} 년)|(?<=\b(in|during|since|before|until) )(?=20[23]) ${year}`((number) => ({
    unit: 'year',
    year: number,
  })),
);

export const date = either<CalendarDate>(
  plain,
  // A weekday beside a date adds nothing: "Wed Dec 30", "12/30(수)".
  rule`${weekday} ,? ${plain}`((_, exact) => (exact.day ? exact : undefined)),
  rule`${plain} \([월화수목금토일](요일)?\)`(same),
);
