// Lets a list be the target of an order, as in "turn on HTTP/3 for zones without HSTS". The forms read the list.
import type { Condition } from '#libs/messages';
import type { FormParser } from '../forms/index.ts';
import type { OrderWords, Word } from '../phrasing/order-words.ts';
import { declared } from '../phrasing/term.ts';
import { textOf } from './lexicon.ts';

const { isAny } = declared;

const MAX_TRIES = 6;

/** The ways to read a clause with its list replaced by one word, whose concept is `conditions`. */
export function withListRead(clause: Word[], { list }: OrderWords, parse: FormParser): Word[][] {
  const noun = clause.findIndex((word) => isAny(word, list.nouns));
  if (noun < 0 || !clause.some(({ isVerb }) => isVerb)) return [];
  const places = clause.map((_, at) => at);
  // A Korean list ends in its noun. An English one follows a preposition or the verb, and runs to a "to" or the end.
  const isKorean = clause[noun]?.isKorean === true;
  const starts = places.filter(
    (at) => at <= noun && (isKorean || isAny(clause[at - 1], 'before') || clause[at - 1]?.isVerb),
  );
  const ends = isKorean
    ? [noun + 1]
    : [clause.length, ...places.filter((at) => at > noun && clause[at]?.value === 'to')];
  const spans = starts.flatMap((start) => ends.map((end) => [start, end] as const)).slice(0, MAX_TRIES);

  return spans.flatMap(([start, end]) => {
    const words = clause.slice(start, end);
    const where = conditionsOf(words, list.subject, parse);
    return where
      ? [clause.toSpliced(start, words.length, { concept: 'conditions', value: JSON.stringify(where), typed: '' })]
      : [];
  });
}

/** A list that is also grouped, cut short or limited to named places is more than its conditions. */
function conditionsOf(words: Word[], subject: string, parse: FormParser): Condition[] | undefined {
  // The forms pass over "되면" (if it can be), which in an order is a condition.
  if (words.some(({ typed }) => typed.endsWith('면'))) return undefined;
  const { of, where, scope = 'all', ...rest } = parse(textOf(words)).form ?? {};
  return of === subject && scope === 'all' && Object.values(rest).every((part) => part === undefined)
    ? where
    : undefined;
}
