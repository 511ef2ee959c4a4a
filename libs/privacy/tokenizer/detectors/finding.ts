// What a detector is, and the tools that detectors build their patterns with. The other files of this folder each
// detect one kind of value.
import type { TOKEN_KINDS } from '../../tokens.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Finding extends Span {
  kind: (typeof TOKEN_KINDS)[number];
  /** The value as it was written, with any escapes decoded. */
  value: string;
  /** The normalized value, which is the same for every way of writing the value. */
  normal: string;
}

/** Finds one kind of value in a text. When the text came from JSON, `label` is the key that it was under. */
export type Detector<T extends Span = Finding> = (text: string, label: string) => T[];

/**
 * Calls `read` on each match of a global pattern, and returns the results that are not undefined. `read` may move
 * `lastIndex`. Unlike `matchAll`, this does not copy the pattern. On a short string, that copy is most of the cost.
 */
export function collect<T>(pattern: RegExp, text: string, read: (match: RegExpExecArray) => T | undefined): T[] {
  const found: T[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const item = read(match);
    if (item !== undefined) found.push(item);
  }
  return found;
}

export function matchSpan(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

export function createFinding(kind: Finding['kind'], start: number, value: string, normal: string): Finding {
  return { kind, start, end: start + value.length, value, normal };
}

/**
 * Makes a test of whether the given pattern comes right before a match. For a match at the very start of a JSON value,
 * the test looks at the end of the value's key instead.
 */
export function introducedBy({ source, flags }: RegExp): (match: RegExpExecArray, label: string) => boolean {
  const lead = new RegExp(`(?<=${source})`, `${flags}y`);
  return ({ index, input }, label) => {
    lead.lastIndex = index || label.length;
    return lead.test(index === 0 ? label : input);
  };
}

export function onlyDigits(text: string): string {
  return text.replace(/\D/g, '');
}

const COUNTED_CHARACTER = /(\\.|\[(?:\\.|[^\]\\])*\])(?:\{(\d+)(?:,(\d*))?\})?/g;

/**
 * Returns the same pattern with counted repeats written out, so that `\d{3,}` becomes `\d\d\d\d*`. V8 runs a counted
 * repeat on a stack, which is several times slower and overflows on a run of a few million characters.
 */
export function unrollRepeats({ source, flags }: RegExp): RegExp {
  const written = source.replace(COUNTED_CHARACTER, (whole, character: string, least?: string, most = least) => {
    if (least === undefined) return whole;
    const more = most === '' ? '*' : `{0,${Number(most) - Number(least)}}`;
    return character.repeat(Number(least)) + (most === least ? '' : character + more);
  });
  return new RegExp(written, flags);
}

const NOT_A_TAIL = String.raw`(?<!\d[A-Fa-f]{1,8})(?!(?<=\d\.)\d{9}|(?<=\d[:./-])(?:\d{2,3} |\d\d-\d{4} ))`;
const NOT_A_HEAD = String.raw`(?!\d|[A-Fa-f]{1,8}\d|(?<=\d{9})[.-]\d)`;

/**
 * Builds a pattern for a number that is not part of a longer number, a hex id, a decimal, a date or a stream id. The
 * number is the first group. The check of the text before the number is costly, so it comes last and seldom runs.
 */
export function standalone(number: string): RegExp {
  return unrollRepeats(new RegExp(String.raw`(?<!\d)(${number})${NOT_A_HEAD}(?<=${NOT_A_TAIL}\1)`, 'g'));
}
