import { collect } from './finding.ts';

/** The text with some layers of escapes undone. `origin` turns a position in it into one in the original. */
export interface Reading {
  text: string;
  origin: (position: number) => number;
}

/** A URL inside a URL inside JSON. */
const MAX_LAYERS = 3;

const PERCENT = /%(?:0[9ad]|[2-7][\da-f]|(?:[cd][\da-f]|e[\da-f]%[89ab][\da-f])%[89ab][\da-f])/;
const BACKSLASH = /\\(?:u[\da-f]{4}|x[2-7][\da-f]|["\\/nrt])/;
const ENTITY = /&(?:#\d{2,3}|#x[\da-f]{2}|quot|amp);/;
/** Full-width forms, and the spaces, dashes and invisible marks that pasted text brings along. */
const TYPOGRAPHY = /[\uff01-\uff5e\u00a0\u3000\u2010-\u2015\u2212\u00ad\u200b-\u200f\u2060\ufeff]/;
const ESCAPE = new RegExp([PERCENT, BACKSLASH, ENTITY, TYPOGRAPHY].map(({ source }) => source).join('|'), 'gi');

const NAMED: Record<string, string> = { '\\n': '\n', '\\r': '\r', '\\t': '\t', '&quot;': '"', '&amp;': '&' };

function characterOf(escape: string): string {
  const named = NAMED[escape];
  if (named) return named;
  if (escape.startsWith('%')) {
    return escape.length === 3 ? fromHex(escape.slice(1)) : Buffer.from(escape.replaceAll('%', ''), 'hex').toString();
  }
  if (escape.startsWith('\\')) return escape.length === 2 ? escape.charAt(1) : fromHex(escape.slice(2));
  if (escape.startsWith('&')) return String.fromCharCode(Number(`0${escape.slice(2, -1)}`));
  if (/[\u2010-\u2015\u2212]/.test(escape)) return '-';
  return escape.normalize('NFKC').replace(/[^ -~]/, '');
}

function fromHex(digits: string): string {
  return String.fromCharCode(Number.parseInt(digits, 16));
}

function unescape(outer: Reading): Reading | undefined {
  let text = '';
  let copied = 0;
  /** From each of these positions on, the new text is shorter than the outer one by that many characters. */
  const positions: number[] = [];
  const shifts = collect(ESCAPE, outer.text, ({ 0: escape, index }) => {
    text += outer.text.slice(copied, index) + characterOf(escape);
    copied = index + escape.length;
    positions.push(text.length);
    return copied - text.length;
  });
  if (shifts.length === 0) return undefined;
  return {
    text: text + outer.text.slice(copied),
    origin: (position) => outer.origin(position + (shifts[countUpTo(positions, position) - 1] ?? 0)),
  };
}

function countUpTo(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Most unescaped first. Every reading is searched, since `LIKE '%45.1.2.3'` only looks escaped. */
export function readingsOf(text: string): Reading[] {
  const readings: Reading[] = [];
  let reading: Reading | undefined = { text, origin: (position) => position };
  while (reading) {
    readings.unshift(reading);
    reading = readings.length > MAX_LAYERS ? undefined : unescape(reading);
  }
  return readings;
}
