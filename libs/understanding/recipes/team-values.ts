import type { Span } from '../terms/literals.ts';
import { hasAny, isAny, type Term } from '../phrasing/term.ts';

export interface TeamParam {
  type: 'string' | 'integer' | 'enum' | 'hours';
  /** A regular expression that a string value must match in full. It is case-sensitive. */
  pattern?: string | undefined;
  values?: string[] | undefined;
}

export type ReadTerms = (text: string) => Term[];
export type ReadValue = (typed: string) => string | number | undefined;

const QUOTED = /^["“'‘`](.+)["”'’`]$/;
const ONE_WORD = /^(?:[가-힣]+|[\p{L}\d_][^\s가-힣]*)$/u;
const HANGUL = /^\p{Script=Hangul}+$/u;
/**
 * Matches the text after a value that belongs to the sentence and never to the value: Korean, which the phrase has
 * already matched, and a closing question mark or comma.
 */
const SENTENCE = /\p{Script=Hangul}.*|[?,]+$/u;
const LITERALS = 'unknown name limit figure pair zone host ip url path email';

/** Makes a function that reads a stretch of a message as the parameter's value, or returns undefined if it cannot. */
export function valueReader({ type, pattern, values = [] }: TeamParam, read: ReadTerms): ReadValue {
  if (type === 'integer') return (typed) => (/^\d{1,15}$/.test(typed) ? Number(typed) : undefined);
  if (type === 'enum') return (typed) => values.find((value) => squash(value) === squash(typed));
  if (type === 'hours') return (typed) => hoursIn(read(typed));

  const shape = compilePattern(pattern);
  return (typed) => {
    const quoted = QUOTED.exec(typed)?.[1];
    if (shape?.test(quoted ?? typed) === false) return undefined;
    if (quoted || !ONE_WORD.test(typed)) return quoted;
    // In "room list", the everyday word "list" is not a room code. In "room GAME", the word is a code if the
    // parameter's pattern allows it.
    return hasAny(read(typed), LITERALS) || /\d/.test(typed) || (shape && /^[A-Z]+$/.test(typed)) ? typed : undefined;
  };
}

/** Whether a value is a whole literal of the message, with no adjacent punctuation that could be part of the value. */
export function isAsTyped(value: unknown, { type, pattern }: TeamParam, spans: Span[]): boolean {
  if (type === 'enum' || type === 'hours') return true;
  if (type === 'integer') return spans.some(({ typed }) => /^\d+$/.test(typed) && Number(typed) === value);
  const text = String(value);
  return spans.some(({ typed, doubt }) => {
    // Korean words are joined without spaces, so the phrase decides where a Korean value ends.
    if (HANGUL.test(text) && HANGUL.test(typed)) return typed.normalize('NFC').includes(text);
    const sign = doubt.replace(SENTENCE, '');
    return typed === text && (sign === '' || compilePattern(pattern)?.test(text + sign) === false);
  });
}

function compilePattern(pattern: string | undefined): RegExp | undefined {
  return pattern === undefined ? undefined : new RegExp(`^(?:${pattern})$`);
}

/** Lower-cases text and removes spaces, underscores and hyphens, so that different spellings compare as equal. */
export function squash(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, '');
}

function hoursIn(terms: Term[]): number | undefined {
  const [window, ...others] = terms.filter((term) => !isAny(term, 'recent stop'));
  return window?.concept === 'hours' && others.length === 0 && Number(window.value) > 0
    ? Number(window.value)
    : undefined;
}
