// Lengths of time: "24h", "half an hour", "사흘", "2시간 30분".
import { SECONDS, secondsOf, type Length, type Unit } from './period.ts';
import { either, pattern, rule, same, words } from './parser.ts';

/** 한, 두, 세: the numbers that count hours and months. */
export const nativeNumber = words({
  한: 1,
  두: 2,
  '세|석': 3,
  '네|넉': 4,
  다섯: 5,
  여섯: 6,
  일곱: 7,
  여덟: 8,
  아홉: 9,
  열: 10,
  '열 한': 11,
  '열 두': 12,
});

const unitWord = words<Unit>({
  'sec(ond)?s?|초': 'second',
  'min(ute)?s?(?! (tls|version))|분(?!기)': 'minute',
  'hours?|hrs?|시간': 'hour',
  'days?|일': 'day',
  'weeks?|wks?|주일?': 'week',
  'months?|mos?|개월|달': 'month',
  'years?|yrs?|년': 'year',
});

/** "404s" and "1102s" are errors, and "1m requests" are a million. */
const unitLetter = words<Unit>({
  '(?<=\\d)(?<!\\b(?:[1-5]|1\\d)\\d\\d)s': 'second',
  '(?<=\\d)m(?!(?<!(last|past) \\d+m)\\+? (req|hit|visit|event|quer|byte))': 'minute',
  h: 'hour',
  d: 'day',
  '(?<=\\d)w': 'week',
  '(?<=\\d)y': 'year',
});

/** Four digits before 년 are a year, and the number in "404 일별" or "500 month to date" is a status code. */
const count = pattern(
  /(?!\d{4} 년|[1-5]\d\d\s+(?:[가-힣]|(?:minute|hour|day|week|month|year)\b))(\d{1,3},\d{3}|\d{1,7}(?:\.\d{1,2})?)/,
  (digits = '') => Number(digits.replace(',', '')),
);

const SMALLER: Partial<Record<Unit, [Unit, number]>> = {
  year: ['month', 12],
  month: ['day', 30],
  week: ['day', 7],
  day: ['hour', 24],
  hour: ['minute', 60],
  minute: ['second', 60],
};

/** Counts in smaller units until the count is whole: 1.5 hours are 90 minutes. */
function whole(amount: number, unit: Unit): Length | undefined {
  const rounded = Math.round(amount);
  if (Math.abs(amount - rounded) < 1e-6) return rounded > 0 ? { count: rounded, unit } : undefined;
  const smaller = SMALLER[unit];
  return smaller && whole(amount * smaller[1], smaller[0]);
}

const simple = either<Length>(
  rule`${count} -? ${either(unitWord, unitLetter)}`(whole),
  rule`${nativeNumber} ${words<Unit>({ 시간: 'hour', 주: 'week', 달: 'month', 해: 'year' })}`(whole),
  rule`an?(?! sec)|a full|an entire ${unitWord}`((unit) => whole(1, unit)),
  rule`(a )?couple( of)? ${unitWord}`((unit) => whole(2, unit)),
  rule`(a )?half( an?|-)?|반 ${unitWord}`((unit) => whole(0.5, unit)),
  rule`(a )?quarter( of an)?[-\s]hour`(() => whole(15, 'minute')),
  rule`${words({ 하루: 1, 이틀: 2, 사흘: 3, 나흘: 4, 닷새: 5, 엿새: 6, 열흘: 10, '(a )?fortnight': 14, 보름: 15 })}`(
    (days) => whole(days, 'day'),
  ),
  rule`${words({ 일: 1, 이: 2, 삼: 3, 사: 4 })} (?<!\s)주일`((weeks) => whole(weeks, 'week')),
  rule`${words({ 오: 5, 십: 10, 십오: 15, 이십: 20, 삼십: 30 })} 분(?!기)`((minutes) => whole(minutes, 'minute')),
  rule`일 년`(() => whole(1, 'year')),
);

export const length = either<Length>(
  simple,
  rule`${simple} and a half|반`(({ count: amount, unit }) => whole(amount + 0.5, unit)),
  // In "24h 5m" the second length is more likely a grain, so only "1h30m" and spelled-out units add up.
  rule`${simple} (?!(?<=\d[a-z]\s+))(?!\s+\d+[a-z]\b)(and)? ${simple} (?! (단위|간격|별|bucket|interval))`(
    (large, small) =>
      SMALLER[large.unit]?.[0] === small.unit && secondsOf(small) < SECONDS[large.unit] && large.unit !== 'month'
        ? whole(small.count + large.count * (SMALLER[large.unit]?.[1] ?? 0), small.unit)
        : undefined,
  ),
);

/** A length whose count may go unsaid, as in "past hour" and "per day". */
export const lengthOrUnit = either<Length>(
  length,
  rule`(?=[a-z]) ${unitWord} (?<!s\s*)`((unit) => whole(1, unit)),
  rule`(?=[a-z]) ${unitWord} and a half`((unit) => whole(1.5, unit)),
  rule`${words({ quarter: { count: 3, unit: 'month' } })}`(same),
);

/** Gives equal lengths one spelling where people have several: a week is 7 days, and a day is 24 hours. */
export function usual({ count: amount, unit }: Length): Length {
  if (unit === 'week') return { count: amount * 7, unit: 'day' };
  if (unit === 'day' && amount === 1) return { count: 24, unit: 'hour' };
  if (unit === 'second' && amount % 60 === 0) return usual({ count: amount / 60, unit: 'minute' });
  if (unit === 'minute' && amount % 60 === 0) return { count: amount / 60, unit: 'hour' };
  return { count: amount, unit };
}
