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
export type Detector = (text: string, label: string) => Finding[];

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

/** Around a number: it is not part of a longer number, a hex id, a decimal or a stream id. */
export const START = String.raw`(?<!\d|\d[.-]|\d[A-Fa-f]{1,8})`;
export const END = String.raw`(?!\d|[.-]\d|[A-Fa-f]{1,8}\d)`;
