import { LONG_FORMS } from '../vocabulary/chat-spellings.ts';
import type { Vocabulary } from '../phrasing/phrasing.ts';
import { parseConcepts, type Term } from '../phrasing/term.ts';
import { literal, type Token } from './tokens.ts';

export interface Entry {
  meaning: string;
  /** Whether the phrase is a Korean ending, which cannot begin a word. */
  ending: boolean;
}

/** Vocabularies, compiled for lookup. A key is a phrase without its spaces. */
export interface Lexicon {
  entries: Map<string, Entry>;
  /** Every prefix of every key, so that a search knows when to stop. */
  prefixes: Set<string>;
  /** Turns one Latin word into tokens. It mends typos, expands chat forms and splits words such as "top10". */
  spell: (word: string) => Token[];
}

/**
 * A bare number up to this value is read as the length of a list. A larger one is more likely a status code or a year.
 */
const MAX_BARE_LIMIT = 100;
/**
 * Two words that are run together, as in "dnsrecords", are split only if both have one of these meanings. Verbs and
 * small words would be found inside too many other words.
 */
const SUBJECTS = /listable|measure|^(?:ssl|cache|waf|site|r2|bucket|record|rule|list|top|count)\b/;
const MAX_RUN_TOGETHER = 24;
const COMPOUND = /^(?:top|by|non|per|most|last)-|-(?:wise|wide|level|based|only)$/;

export function createLexicon(vocabularies: Vocabulary[]): Lexicon {
  const entries = new Map<string, Entry>();
  const prefixes = new Set<string>();
  const words = new Set<string>();
  for (const [phrase, meaning] of vocabularies.flatMap(expandPhrases)) {
    const key = phraseKey(phrase);
    entries.set(key, { meaning, ending: phrase.startsWith('-') });
    for (let end = key.length; end > 0 && !prefixes.has(key.slice(0, end)); end--) prefixes.add(key.slice(0, end));
    for (const word of phrase.match(/(?<![{a-z\d])[a-z\d]+/g) ?? []) words.add(word);
  }
  const corrections = buildCorrections(words);
  const isKnown = (word: string): boolean => words.has(word) || entries.has(word);

  function spell(word: string): Token[] {
    if (/^\d+(?:\.\d+)?$/.test(word) && !words.has(word)) return [numberToken(Number(word))];
    const longForm = LONG_FORMS.get(word);
    if (longForm) return longForm.flatMap(spell);
    const known = [word.replaceAll('-', ''), corrections.get(word), ...respellings(word)].find(
      (form) => form && isKnown(form),
    );
    if (known) return [{ key: known, terms: [{ concept: 'unknown' }] }];
    const halves = splitsInTwo(word).find((pair) =>
      pair.every((half) => SUBJECTS.test(entries.get(half)?.meaning ?? '')),
    );
    if (halves) return halves.flatMap(spell);
    if (/^[a-z]+$/.test(word)) return [{ key: '{word}', terms: [{ concept: 'unknown', value: word }] }];
    if (COMPOUND.test(word)) return word.split('-').flatMap(spell);
    // "24h", "top10" and "7-day" are words with a number; "a4bx" and "logs-2027" are names.
    const [, before = '', number, after = ''] = /^([a-z]{3,})?-?(\d{1,3}(?:\.\d+)?)-?([a-z]*)$/.exec(word) ?? [];
    const parts = [before, after].filter(Boolean);
    if (number && parts.every(isKnown)) return [before, number, after].filter(Boolean).flatMap(spell);
    return [literal(/^\d[\d.-]*[a-z]{0,2}$/.test(word) ? 'figure' : 'name', word)];
  }

  return { entries, prefixes, spell };
}

/**
 * Lists each phrase of a vocabulary with its meaning. A phrase with choices, `(a|b)`, is listed once for each choice.
 */
export function expandPhrases(vocabulary: Vocabulary): [string, string][] {
  return Object.entries(vocabulary).flatMap(([meaning, phrases]) =>
    phrases
      .split(',')
      .flatMap((phrase) => expand(phrase.trim()))
      .map((phrase): [string, string] => [phrase, meaning]),
  );
}

export function phraseKey(phrase: string): string {
  return phrase.replace(/^-| /g, '');
}

/**
 * Returns the terms that a phrase means, given the tokens that filled its placeholders. If no concept takes a
 * placeholder's value, that token's own terms are added.
 */
export function entryTerms({ meaning }: Entry, placeholders: Token[]): Term[] {
  const given = placeholders[0]?.terms[0]?.value;
  const terms = parseConcepts(meaning).map((part): Term => {
    const [concept = '', sign, operand] = part.split(/([=*])/);
    if (sign === '=') return { concept, value: Number(operand) || operand };
    if (sign !== '*') return { concept };
    const [times, over = 1] = operand ? operand.split('/').map(Number) : [];
    return { concept, value: times ? (Number(given) * times) / over : given };
  });
  return [...terms, ...placeholders.slice(meaning.includes('*') ? 1 : 0).flatMap((token) => token.terms)];
}

function expand(phrase: string): string[] {
  const [group, choices] = /\(([^()]*)\)/.exec(phrase) ?? [];
  if (group === undefined || choices === undefined) return [phrase];
  return choices.split('|').flatMap((choice) => expand(phrase.replace(group, choice)));
}

/** Returns corrections for two common misspellings, as in "pointin" and "countrys". */
function respellings(word: string): string[] {
  return [word.replace(/(?<=...)in$/, 'ing'), word.replace(/(?<=...)ys$/, 'ies')];
}

/** Lists the ways to cut a word such as "dnsrecords" into two parts of at least three letters. */
function splitsInTwo(word: string): string[][] {
  const cuts = word.length > MAX_RUN_TOGETHER ? 0 : word.length - 5;
  return Array.from({ length: cuts }, (_, at) => [word.slice(0, at + 3), word.slice(at + 3)]);
}

function numberToken(value: number): Token {
  const concept = Number.isInteger(value) && value <= MAX_BARE_LIMIT ? 'limit' : 'figure';
  return { key: '{number}', terms: [{ concept, value }] };
}

/**
 * Maps each typo to the word that it came from, or to undefined if it could come from two words. Edit distance would be
 * too generous: it turns "least" into "last" and "post" into "host".
 */
function buildCorrections(words: Set<string>): Map<string, string | undefined> {
  const corrections = new Map<string, string | undefined>();
  for (const word of words) {
    for (const typo of new Set(typos(word))) {
      const rival = corrections.get(typo);
      const isPlural = rival !== undefined && (word === `${rival}s` || rival === `${word}s`);
      if (!isPlural) corrections.set(typo, corrections.has(typo) ? undefined : word);
    }
  }
  return corrections;
}

/**
 * Generates a word's typos: two letters swapped, a letter doubled, a letter dropped, or a wrong vowel. Longer words get
 * more kinds of typo.
 */
function* typos(word: string): Generator<string> {
  for (let at = 1; at < word.length; at++) {
    const [head, letter, tail] = [word.slice(0, at), word.charAt(at), word.slice(at + 1)];
    if (word.length >= 4 && tail) yield head + tail.charAt(0) + letter + tail.slice(1);
    if (word.length >= 5) yield head + letter + letter + tail;
    if (word.length >= 6 && tail) yield head + tail;
    if (word.length >= 8 && 'aeiou'.includes(letter)) yield* ['a', 'e', 'i', 'o', 'u'].map((v) => head + v + tail);
  }
}
