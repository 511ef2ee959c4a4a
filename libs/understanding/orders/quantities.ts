// Joins numbers with their units: "2h" is a span, "20 req/min" a rate, "3pm" a later time, and "top 3" some rows.
import type { Word } from '../phrasing/order-words.ts';

/** A rule's pattern is matched against one letter for each word. */
const LETTERS: Record<string, string> = {
  number: 'n',
  unit: 'u',
  span: 's',
  half: 'h',
  per: 'p',
  counter: 'c',
  oclock: 'o',
  afterwards: 'w',
  top: 't',
};
const SPELT: [RegExp, string][] = [
  [/^an?$/i, 'a'],
  [/^(?:\/|every|each)$/i, 'p'],
  [/^(?:requests?|건|요청)$/i, 'c'],
  [/^(?:in|within|에|동안)$/i, 'i'],
  [/^after$/i, 'w'],
];

const numbers = (words: Word[], concept: string): number[] =>
  words.filter((word) => word.concept === concept).map(({ value }) => Number(value));

function rate(words: Word[], countIsLast = false): Partial<Word> {
  const all = numbers(words, 'number');
  const [value, periods = 1] = countIsLast ? all.toReversed() : all;
  return { concept: 'rate', value, perSeconds: periods * (numbers(words, 'unit')[0] ?? 0) };
}

function span(words: Word[]): Partial<Word> {
  const counts = numbers(words, 'number');
  const units = numbers(words, 'unit');
  const half = words.some(({ concept }) => concept === 'half') ? (units[0] ?? 0) / 2 : 0;
  return { concept: 'span', value: units.reduce((sum, unit, at) => sum + unit * (counts[at] ?? 1), half) };
}

const RULES: [RegExp, (words: Word[]) => Partial<Word>][] = [
  [/n?up(?=n)nc?|nuinc/y, (words) => rate(words, true)],
  [/nc?[pa]n?u|ncinu/y, rate],
  [/no(?:nu|h)?|(?:nu|s)w|w[na]u/y, () => ({ concept: 'later' })],
  // In "1시간 분당 20회" the second unit begins a rate.
  [/(?:[na]u(?!p))+h?/y, span],
  [/tnc?/y, (words) => ({ concept: 'rows', value: numbers(words, 'number')[0] })],
  [/t/y, () => ({ concept: 'row', value: 1 })],
  [
    /nc/y,
    (words) => ({
      concept: /개|건/.test(words[1]?.typed ?? '') ? 'count' : 'number',
      value: numbers(words, 'number')[0],
    }),
  ],
];

export function withQuantities(words: Word[]): Word[] {
  const letters = words
    .map(({ concept, typed }) => SPELT.find(([spelling]) => spelling.test(typed))?.[1] ?? LETTERS[concept] ?? '-')
    .join('');
  const joined: Word[] = [];
  for (let at = 0; at < words.length;) {
    const lengthOf = (pattern: RegExp): number => {
      pattern.lastIndex = at;
      return pattern.exec(letters)?.[0].length ?? 0;
    };
    const [pattern, make] = RULES.find(([each]) => lengthOf(each) > 0) ?? [];
    const parts = words.slice(at, at + (pattern ? lengthOf(pattern) : 1));
    const [first] = parts;
    const word = first && make ? { ...first, typed: parts.map(({ typed }) => typed).join(' '), ...make(parts) } : first;
    // "In 10 minutes" is when, and not how long.
    const isWhen = word?.concept === 'span' && /^in$/i.test(joined.at(-1)?.typed ?? '');
    // "One" with no unit is a pronoun, as in "a temporary one". 두 (two) before a noun only counts.
    if (word?.concept === 'number' && /^[두세]$/.test(word.typed)) joined.push({ ...word, concept: 'count' });
    else if (
      word &&
      !(/^one$/i.test(word.typed) && ['awhile', 'forever', 'new'].includes(joined.at(-1)?.concept ?? ''))
    )
      joined.push(isWhen ? { ...word, concept: 'later', value: undefined } : word);
    at += parts.length;
  }
  return joined;
}
