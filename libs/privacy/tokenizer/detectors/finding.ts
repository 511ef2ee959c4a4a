// What a detector is, and the tools that detectors build their patterns with. The other files of this folder each
// detect one kind of value.
import type { TOKEN_KINDS } from '../../tokens.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Finding extends Span {
  kind: (typeof TOKEN_KINDS)[number];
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

export function matchSpan(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

export function createFinding(kind: Finding['kind'], start: number, value: string, normal: string): Finding {
  return { kind, start, end: start + value.length, value, normal };
}

/** Tests the words that introduce a match: the text that ends right before it, or the key of a value that it begins. */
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
 * The same pattern with `\d{3,}` written out as `\d\d\d\d*`. V8 counts such a repeat on a stack, which is several
 * times slower and overflows on a run of a few million characters.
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
 * Matches a number that is not part of a longer one, a hex id, a decimal, a date or a stream id. The number is the
 * first group. The costly look at what stands before it comes last, so that it seldom runs.
 */
export function standalone(number: string): RegExp {
  return unrollRepeats(new RegExp(String.raw`(?<!\d)(${number})${NOT_A_HEAD}(?<=${NOT_A_TAIL}\1)`, 'g'));
}
