export interface Span {
  start: number;
  end: number;
}

export const KINDS = ['EMAIL', 'IP', 'PHONE', 'CARD', 'RRN'] as const;

export interface Finding extends Span {
  kind: (typeof KINDS)[number];
  /** As it was written, less any escapes. */
  value: string;
  /** The same for every spelling of one value. */
  normal: string;
}

/** `label` is the key that the text stood under, when it came from JSON. */
export type Detector<T extends Span = Finding> = (text: string, label: string) => T[];

/**
 * Maps the matches of a global pattern, dropping those that give undefined. `read` may move `lastIndex`.
 * Unlike `matchAll` this does not copy the pattern, which is most of the cost on a short string.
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

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

export function findingOf(kind: Finding['kind'], start: number, value: string, normal: string): Finding {
  return { kind, start, end: start + value.length, value, normal };
}

const LEAD_CHARACTERS = 24;

/** The words that introduce a match: the text just before it, or the key of a value that it begins. */
export function leadOf({ input, index }: RegExpExecArray, label: string): string {
  return index === 0 ? label.slice(-LEAD_CHARACTERS) : input.slice(Math.max(0, index - LEAD_CHARACTERS), index);
}

export function digitsOf(text: string): string {
  return text.replace(/\D/g, '');
}

const NOT_A_TAIL = String.raw`(?<!\d|\d[A-Fa-f]{1,8})(?!(?<=\d\.)\d{9}|(?<=\d[:./-])(?:\d{2,3} |\d\d-\d{4} ))`;
const NOT_A_HEAD = String.raw`(?!\d|[A-Fa-f]{1,8}\d|(?<=\d{9})[.-]\d)`;

/**
 * Matches a number that is no part of a longer one, a hex id, a decimal, a date or a stream id.
 * What stands before it is checked last, because a pattern that opens by looking back is several times slower.
 */
export function standalone(number: string): RegExp {
  return new RegExp(String.raw`(?<number>${number})${NOT_A_HEAD}(?<=${NOT_A_TAIL}\k<number>)`, 'g');
}
