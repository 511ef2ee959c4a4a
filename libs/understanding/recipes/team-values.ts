import type { Span } from '../terms/literals.ts';
import { hasAny, isAny, type Term } from '../phrasing/term.ts';

export interface TeamParam {
  type: 'string' | 'integer' | 'enum' | 'hours';
  /** The whole of a string must match it, in the case that it was typed in. */
  pattern?: string | undefined;
  values?: string[] | undefined;
}

export type ReadTerms = (text: string) => Term[];
export type ReadValue = (typed: string) => string | number | undefined;

const QUOTED = /^["“'‘`](.+)["”'’`]$/;
const ONE_WORD = /^(?:[가-힣]+|[\p{L}\d_][^\s가-힣]*)$/u;
const HANGUL = /^\p{Script=Hangul}+$/u;
/** What belongs to a question, and never to the value before it. The phrase has accounted for any Korean. */
const SENTENCE = /\p{Script=Hangul}.*|[?,]+$/u;
const LITERALS = 'unknown name limit figure pair zone host ip url path email';

/** Turns a stretch of a message into the parameter's value, when it is one. */
export function valueReader({ type, pattern, values = [] }: TeamParam, read: ReadTerms): ReadValue {
  if (type === 'integer') return (typed) => (/^\d{1,15}$/.test(typed) ? Number(typed) : undefined);
  if (type === 'enum') return (typed) => values.find((value) => squash(value) === squash(typed));
  if (type === 'hours') return (typed) => hoursIn(read(typed));

  const shape = compilePattern(pattern);
  return (typed) => {
    const quoted = QUOTED.exec(typed)?.[1];
    if (shape?.test(quoted ?? typed) === false) return undefined;
    if (quoted || !ONE_WORD.test(typed)) return quoted;
    // In "room list" the everyday word is no code. In "room GAME" it is, if codes look like that.
    return hasAny(read(typed), LITERALS) || /\d/.test(typed) || (shape && /^[A-Z]+$/.test(typed)) ? typed : undefined;
  };
}

/** Whether a value is a whole literal of the message, with no sign beside it that the parameter could have taken. */
export function isAsTyped(value: unknown, { type, pattern }: TeamParam, spans: Span[]): boolean {
  if (type === 'enum' || type === 'hours') return true;
  if (type === 'integer') return spans.some(({ typed }) => /^\d+$/.test(typed) && Number(typed) === value);
  const text = String(value);
  return spans.some(({ typed, doubt }) => {
    // Korean words run on, so the phrase itself says where one ends.
    if (HANGUL.test(text) && HANGUL.test(typed)) return typed.normalize('NFC').includes(text);
    const sign = doubt.replace(SENTENCE, '');
    return typed === text && (sign === '' || compilePattern(pattern)?.test(text + sign) === false);
  });
}

function compilePattern(pattern: string | undefined): RegExp | undefined {
  return pattern === undefined ? undefined : new RegExp(`^(?:${pattern})$`);
}

/** The same for any case and spacing. */
export function squash(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, '');
}

function hoursIn(terms: Term[]): number | undefined {
  const [window, ...others] = terms.filter((term) => !isAny(term, 'recent stop'));
  return window?.concept === 'hours' && others.length === 0 && Number(window.value) > 0
    ? Number(window.value)
    : undefined;
}
