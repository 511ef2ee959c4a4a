// Finds everything that the words of a text can mean, for every subject at once.
import type { Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import { findLabels } from './labels.ts';
import type { Entry, Lexicon } from './lexicon.ts';
import { findMatches, type Match } from './matches.ts';
import type { Lifted } from './tidy.ts';
import { tokensOf, type Stretch, type Token } from './tokens.ts';
import { correctTypo } from './typos.ts';
import { findValues } from './values.ts';

export interface Words {
  /** The tidied text, with its typos corrected. */
  text: string;
  tokens: Token[];
  /** The time phrases, numbers, literals and signs. */
  values: Stretch[];
  /** The declared words. */
  matches: Match[];
  /** The words that only describe a literal beside them. */
  labels: Stretch[];
}

export function lookUp(lifted: Lifted, lexicon: Lexicon): Words {
  const words = wordsOf(lifted, lexicon);
  const text = withTyposCorrected(words, lexicon);
  return text === lifted.text ? words : wordsOf({ ...lifted, text }, lexicon);
}

/** Works from the end, so that a correction does not move the tokens that are still to be checked. */
function withTyposCorrected({ text, tokens, values, matches }: Words, lexicon: Lexicon): string {
  const known = [...values, ...matches];
  return tokens.reduceRight((fixed, { kind, typed, start }, at) => {
    const isUnknown = kind === 'word' && !known.some(({ from, to }) => from <= at && at < to);
    const word = isUnknown ? correctTypo(typed, lexicon.words) : undefined;
    return word === undefined ? fixed : fixed.slice(0, start) + word + fixed.slice(start + typed.length);
  }, text);
}

function wordsOf(lifted: Lifted, lexicon: Lexicon): Words {
  const tokens = tokensOf(lifted);
  const matches = findMatches(tokens, lexicon);
  const values = findValues(lifted, tokens);
  const labels = findLabels(lifted, tokens, matches, values);
  return { text: lifted.text, tokens, values, matches, labels };
}

/** Leaves out the senses that only some other last question would give. */
export function afterForm(words: Words, last: Form | undefined): Words {
  const holds = ({ sense, needsAnswer }: Entry): boolean =>
    sense.kind === 'followUp' ? (last && sense.means(last)) !== undefined : !needsAnswer || last !== undefined;
  const matches = words.matches.map((match) => ({ ...match, entries: match.entries.filter(holds) }));
  return { ...words, matches: matches.filter(({ entries }) => entries.length > 0) };
}

/** Returns the subjects that declare some word of the text, filler aside. */
export function subjectsTouched({ matches }: Words): Set<Subject> {
  return new Set(
    matches.flatMap(({ entries }) =>
      entries.flatMap(({ subject, sense }) => (sense.kind === 'filler' ? [] : (subject ?? []))),
    ),
  );
}
