// The words that belong to no source, and the groups of concepts that the rules share. `Vocabulary` in
// phrasing/phrasing.ts explains the notation.
import { grammar } from './grammar.ts';
import { politeness } from './politeness.ts';
import { quantities } from './quantities.ts';
import { systems } from './systems.ts';
import { verbs } from './verbs.ts';

export const vocabulary = { ...grammar, ...politeness, ...quantities, ...verbs, ...systems };

/** Concepts that shape a sentence and change nothing about its answer. Every pattern accepts them. */
export const SILENT =
  'filler the ours all is ask which what show want request also greeting thanks pause stop query condition reported polite trying homePage measure listable';

/**
 * The first concept of each meaning in grammar.ts, politeness.ts and quantities.ts, except `listable`. Examples are
 * `the`, `show` and `top`. None of them names something to act on.
 */
export const FUNCTION_WORDS = new Set(
  Object.keys({ ...grammar, ...politeness, ...quantities }).map((meaning) => meaning.replace(/[\s=*].*/, '')),
).difference(new Set(['listable']));

/** The concepts that end a clause. `query` is a question mark. */
export const BREAKS = 'pause stop query';
/** The verbs of change. */
export const VERBS = 'create change set delete purge block attach';
export const ASKING = 'ask which what show';
/** Concepts that people ask about, and never set. */
export const OBSERVED = 'symptom count top recent list by share summary timeline total';
/** The concepts that describe a new setting, as in "www.example.com A 192.0.2.1" or "proxy off". */
export const SETTINGS = 'value article changed ip url wildcard email quote pair arrow to';
