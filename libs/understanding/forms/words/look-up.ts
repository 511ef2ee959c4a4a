// Finds everything that the words of a text can mean, for every subject at once.
import type { Subject } from '#libs/forms';
import type { Lexicon } from './lexicon.ts';
import { findMatches, type Match } from './terms.ts';
import { findValues, tokensOf, type Lifted, type Stretch, type Token } from './tokens.ts';
import { correctTypo } from './typos.ts';

export interface Words {
  /** The tidied text, with its typos corrected. */
  text: string;
  tokens: Token[];
  values: Stretch[];
  matches: Match[];
}

export function lookUp(lifted: Lifted, lexicon: Lexicon): Words {
  const words = wordsOf(lifted, lexicon);
  const known = new Set(
    [...words.values, ...words.matches].flatMap(({ from, to }) =>
      Array.from({ length: to - from }, (_, at) => from + at),
    ),
  );
  const text = words.tokens.reduceRight((fixed, { kind, typed, start }, at) => {
    const isUnknown = kind === 'word' && !known.has(at);
    const word = isUnknown ? correctTypo(typed, lexicon.words) : undefined;
    return word === undefined ? fixed : fixed.slice(0, start) + word + fixed.slice(start + typed.length);
  }, lifted.text);
  return text === lifted.text ? words : wordsOf({ ...lifted, text }, lexicon);
}

function wordsOf(lifted: Lifted, lexicon: Lexicon): Words {
  const tokens = tokensOf(lifted.text, lifted.literals);
  return { text: lifted.text, tokens, values: findValues(lifted, tokens), matches: findMatches(tokens, lexicon) };
}

/** Returns the subjects that declare some word of the text, filler aside. */
export function subjectsTouched({ matches }: Words): Set<Subject> {
  return new Set(
    matches.flatMap(({ entries }) =>
      entries.flatMap(({ subject, sense }) => (sense.kind === 'filler' ? [] : (subject ?? []))),
    ),
  );
}
