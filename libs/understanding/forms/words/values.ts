// Finds the stretches whose meaning does not depend on any declared word: time phrases, numbers, literals and signs.
import { findTimePhrases, type TimePhrase } from '#libs/forms';
import type { Sense } from '../grammar/sense.ts';
import type { Literal } from './literals.ts';
import { quantitiesAt, type Meaning } from './quantities.ts';
import { literalFor, type Lifted } from './tidy.ts';
import type { Stretch, Token } from './tokens.ts';

const BREAK: Sense[] = [{ kind: 'break' }, { kind: 'filler' }];
/** The signs that a list of words cannot hold, because its own notation uses them. */
const SIGNS: Record<string, Sense[]> = {
  ...Object.fromEntries('\n|-()?.!;'.split('').map((sign) => [sign, BREAK])),
  ',': [{ kind: 'comma' }, { kind: 'filler' }],
  "'": [{ kind: 'filler' }],
};
/** "End-to-end" and "read-only" have hyphens, and are no names. */
const COMPOUND_WORD = /-(?:to|of|by|in|on|or|and|the)-|^(?:un|not|self|read|multi|re)-/i;

export function findValues(lifted: Lifted, tokens: Token[]): Stretch[] {
  const startingAt = new Map(tokens.map(({ start }, at) => [start, at]));
  const endingAt = new Map(tokens.map(({ start, typed }, at) => [start + typed.length, at + 1]));
  const meanings = [
    ...findTimePhrases(lifted.text).map(timeMeaning),
    ...tokens.flatMap((token) =>
      token.kind === 'number' ? quantitiesAt(lifted.text, token) : tokenMeaning(token, lifted),
    ),
  ];
  return meanings.flatMap(({ start, end, senses }) => {
    const [from, to] = [startingAt.get(start), endingAt.get(end)];
    return from === undefined || to === undefined || senses.length === 0 ? [] : [{ from, to, senses }];
  });
}

/** A length, such as "5 minutes", may be a period or the value of a field such as a TTL. */
function timeMeaning(phrase: TimePhrase): Meaning {
  const senses: Sense[] = [{ kind: 'time', phrase }];
  if (phrase.kind === 'length') senses.push({ kind: 'number', values: [phrase.seconds], unit: 'seconds' });
  return { start: phrase.start, end: phrase.end, senses };
}

function tokenMeaning({ kind, typed, start }: Token, { text, literals }: Lifted): Meaning {
  const end = start + typed.length;
  // "!TXT" means "not TXT" to a programmer.
  if (typed === '!' && /[\w\uE000-\uF8FF]/.test(text.charAt(end))) return { start, end, senses: [{ kind: 'not' }] };
  // Brackets round a literal set it apart from nothing: "the health check (/healthz) excluded".
  if (typed === ')' && /\([\uE000-\uF8FF]+$/.test(text.slice(Math.max(start - 4, 0), start)))
    return { start, end, senses: [{ kind: 'filler' }] };
  if (kind === 'sign') return { start, end, senses: SIGNS[typed] ?? [] };
  const literal = kind === 'literal' ? literalFor(typed, literals) : wordAsLiteral(typed);
  if (!literal) return { start, end, senses: [] };
  const { shape, value, isQuoted } = literal;
  return { start, end, senses: [{ kind: 'literal', shape, values: [value], isQuoted }] };
}

/** "5xx" is a status, and "order-api" is a name. */
function wordAsLiteral(typed: string): Literal | undefined {
  if (/^[1-5]/.test(typed)) {
    // People write "50x" for any server error, but "52x" for the 520s alone.
    const value = /^\d[1-9]/.test(typed) ? `${typed.slice(0, 2)}x` : `${typed.charAt(0)}xx`;
    return { shape: 'status', value, isQuoted: false };
  }
  const isName = /[_-]\w/.test(typed) && !COMPOUND_WORD.test(typed);
  return isName ? { shape: 'name', value: typed, isQuoted: false } : undefined;
}
