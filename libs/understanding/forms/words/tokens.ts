// Cuts a tidied text into tokens.
import type { Sense } from '../grammar/sense.ts';
import { DIGITS } from './quantities.ts';
import { keyOf } from './spellings.ts';
import { literalFor, PLACEHOLDER, type Lifted } from './tidy.ts';

/** An English word, a number, a sign or a literal. Korean spacing is free, so each Korean syllable is a token. */
export interface Token {
  kind: 'word' | 'syllable' | 'number' | 'sign' | 'literal';
  typed: string;
  /** What it is looked up by. A hyphen that joins two words has an empty key. */
  key: string;
  start: number;
  /** Whether it follows the token before it with no space between. */
  isAttached: boolean;
}

/** The tokens from `from` up to but not including `to`. */
export interface Span {
  from: number;
  to: number;
}

/** A span, and what it can mean. */
export interface Stretch extends Span {
  senses: Sense[];
  /** Set on a stretch that is taken only as a last resort. */
  cost?: number;
}

const PATTERNS: [Token['kind'], string][] = [
  ['literal', PLACEHOLDER.source],
  ['syllable', '[가-힣]'],
  // A class of statuses, such as "5xx" or "52x", is a word too.
  ['word', String.raw`[1-5](?:xx|\dx)s?(?![a-z])|_?[a-z][a-z\d]*(?:[_-][a-z\d]+)*`],
  ['number', DIGITS],
  ['sign', String.raw`[<>!]=|[^ \t\r]`],
];
const TOKEN = new RegExp(PATTERNS.map(([kind, pattern]) => `(?<${kind}>${pattern})`).join('|'), 'gi');

export function tokensOf({ text, literals }: Lifted): Token[] {
  return [...text.matchAll(TOKEN)].map(({ 0: typed, groups = {}, index: start }): Token => {
    const [kind] = PATTERNS.find(([name]) => groups[name] !== undefined) ?? ['sign'];
    const isAttached = /\S/.test(text.charAt(start - 1));
    const isSign = kind === 'sign' && !(typed === '-' && isAttached);
    // A declared phrase can hold what looks like a literal, as "workers.dev address" does.
    const literal = literalFor(typed, literals);
    const key = isSign ? typed : keyOf(literal?.isQuoted === false ? literal.value : typed);
    return { kind, typed, key, start, isAttached };
  });
}
