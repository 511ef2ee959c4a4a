// Finds the time phrases of a message. At each place the longest reading wins, and the earlier rule breaks a tie.
import { date } from './dates.ts';
import { length, lengthOrUnit } from './lengths.ts';
import { moment } from './moments.ts';
import { either, guarded, rule, words, type Reading, type Scan } from './parser.ts';
import { last, next, period } from './periods.ts';
import { grain, step, type StepReading } from './steps.ts';
import type { Length, Period } from './period.ts';

export type Meaning =
  | { kind: 'period'; period: Period; ahead?: Period }
  | { kind: 'length'; length: Length }
  | { kind: 'grain'; grain: string }
  | ({ kind: 'step' } & StepReading);

const recurring = words({
  '(every|each)( other)? (week day|day|week|month|hour|minute)s?(?= at)': true,
  'every (week day|day|week|month|hour|minute)': true,
  '(daily|weekly|monthly|week days)(?= (at|on) (\\d|noon|[a-z]+day))|매일|매주|매월|매달|매 시간|평일': true,
});

/** Words that look like time and are not. They are read so that no part of them is taken for a phrase. */
const lookalike = either<unknown>(
  recurring,
  rule`${recurring} (at|on)? ${period}`(() => true),
  rule`${recurring} at \d\d?`(() => true),
  rule`every|each ${moment} (at \d\d?)?`(() => true),
  rule`every ${length}`(() => true),
  // Only the asker knows when "the hour before the outage" was.
  rule`(the)? ${lengthOrUnit} before(?= (the|an?|my|our|we|it|each)\b)`(() => true),
  rule`(the)? ${lengthOrUnit} before(?!(?<=\bday before) yesterday) ${date}`(() => true),
  rule`${either<unknown>(length, moment)} 마다`(() => true),
  words({
    '(top|bottom|worst|first|상위|하위) \\d+': true,
    '(tls|ssl|http|version) \\d(\\.\\d)?(?![:/]| (h|d|min|hour|day)s?\\b|[a-z가-힣])': true,
    '(good )?(morning|afternoon|evening|night)|좋은 아침|(nice|good|great|lovely) weekend': true,
    'jan|mar|sat|sun|may(?= (?!vs|versus|compared|against)[a-z])': true,
    '(the )?\\d+(st|nd|rd|th)(?= (?!vs|versus|compared|against)[a-z])': true,
    '(most|least|more) recent(ly)?|(가장|제일) 최근|최근(?= (순|\\d+ [개건](?!월)))': true,
    '(for|until|till|up to|by|from) now( on)?|(지금|현재) (까지|부터)': true,
  }),
);

const meaning = either<Meaning | 'none'>(
  rule`${lookalike}`(() => 'none'),
  rule`${step}`((reading) => ({ kind: 'step', ...reading })),
  rule`${grain}`((found) => ({ kind: 'grain', grain: found })),
  // "30일에" names a day, where "30일" counts days.
  rule`(for)? ${length} (?!(?<=\d일)에)(동안|간|치|새|내내|사이|어치|분량|(?<=분|시간)째|(?<=달|일|간)분|['’]?s? worth)?`(
    (found) => ({
      kind: 'length',
      length: found,
    }),
  ),
  rule`(with)?in( under| less than)?|inside ${length}`(eitherWay),
  rule`${length} 이내|내(?![가-힣])|[내안](?=에|으?로)`(eitherWay),
  rule`${period}`((found) => ({ kind: 'period', period: found })),
);

function eitherWay(reach: Length): Meaning {
  return { kind: 'period', period: last(reach), ahead: next(reach) };
}

const phrase = guarded(meaning);

/** A phrase does not begin inside a word, a number or a name such as "db-2026-12-30". */
const WORD_STARTS = /(?<![\w/=#@$]|\w[-.:]|\d,(?=\d)|[가-힣](?=[가-힣]))[a-z\d가-힣]/gi;
const GOES_ON = /[\w%=@]|[-./:][a-z\d]|,\d{3}|[가-힣]/iy;
/** Korean joins particles to the word before them, and people often drop the space after the commonest time words. */
const MAY_FOLLOW =
  /[은는이가을를의에엔도만과와랑로요꺼거것껀건야임인]|으로|부터|까지|보다|대비|하고|기준|정도|말고|처럼|동안|짜리|입니|예요|[였라]|넘|미만|초과|빼|제외|비교|그래프|(?<=어제|오늘|그저께|[난번]달|\d시간|별)[가-힣]{2}/y;

function endsWord(text: string, end: number): boolean {
  GOES_ON.lastIndex = MAY_FOLLOW.lastIndex = end;
  return !GOES_ON.test(text) || MAY_FOLLOW.test(text);
}

export function findMeanings(text: string): (Reading<Meaning> & { start: number })[] {
  const scan: Scan = { text, known: [] };
  const found: (Reading<Meaning> & { start: number })[] = [];
  let taken = 0;
  for (const { index: start } of text.matchAll(WORD_STARTS)) {
    if (start < taken) continue;
    let longest: Meaning | 'none' = 'none';
    for (const reading of phrase.read(scan, start)) {
      const end = start + text.slice(start, reading.end).trimEnd().length;
      if (end > taken && end > start && endsWord(text, end)) [longest, taken] = [reading.value, end];
    }
    if (longest !== 'none') found.push({ value: longest, start, end: taken });
  }
  return found;
}
