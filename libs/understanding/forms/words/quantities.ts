// Reads a number with its scale and its unit: "1.5k", "300ms", "10만 건" (100,000 items).
import type { Unit } from '#libs/forms';
import type { Sense } from '../grammar/sense.ts';

/** What the characters from `start` up to `end` can mean. */
export interface Meaning {
  start: number;
  end: number;
  senses: Sense[];
}

export const DIGITS = String.raw`\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?`;
/** A longer run of digits is no quantity. */
const MAX_DIGITS = 30;

const ENGLISH_SCALES = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, billion: 1e9 };
const KOREAN_SCALES = { 백: 1e2, 천: 1e3, 만: 1e4, 십만: 1e5, 백만: 1e6, 천만: 1e7, 억: 1e8 };
const SCALES: Record<string, number> = { ...ENGLISH_SCALES, ...KOREAN_SCALES };
const SCALE = ' ?(?:thousand|million|billion)|[십백천]만|[백천만억]|[km](?![a-z])';
/** Korean counts with a word for the kind of thing: items, cases, times, places, ranks or people. */
const COUNTER = '개|건|번|회|곳|군데|위|명|times';
const UNITS: [spellings: string, unit: Unit, factor: number][] = [
  ['%|percent|pct|퍼센트|프로|퍼', 'percent', 1],
  ['ms|milliseconds?|밀리초', 'ms', 1],
  ['s|secs?|seconds?|초', 'seconds', 1],
  ['b|bytes?|바이트', 'bytes', 1],
  ['kb|킬로바이트', 'bytes', 1e3],
  ['mb|메가(?:바이트)?', 'bytes', 1e6],
  ['gb|gigs?|기가(?:바이트)?', 'bytes', 1e9],
  ['tb|테라(?:바이트)?', 'bytes', 1e12],
];
const UNIT = UNITS.map(([spellings]) => `(${spellings})`).join('|');
const QUANTITY = new RegExp(String.raw`([\d,.]*\d)점?(${SCALE})?(?: ?(?:(${COUNTER})|${UNIT})(?![a-z]))?`, 'iy');
/** The codes that people name with no word such as "status". Any other bare number is more likely something else. */
const STATUS = /^(?:101|20[0-6]|30[1-478]|4(?:0\d|1[0-8]|2[1-69]|31|44|51|99)|5(?:0[0-8]|1[01]|2[0-7]|30))$/;

/** Returns each reading of a number in the text: bare, and with its scale and unit if it has any. */
export function quantitiesAt(text: string, { typed: digits, start }: { typed: string; start: number }): Meaning[] {
  if (digits.length > MAX_DIGITS) return [];
  const number = Number(digits.replaceAll(',', ''));
  const status: Sense[] = STATUS.test(digits) ? [{ kind: 'literal', shape: 'status', values: [digits] }] : [];
  const bare: Meaning = {
    start,
    end: start + digits.length,
    senses: [{ kind: 'number', values: [number] }, ...status],
  };

  QUANTITY.lastIndex = start;
  const [whole = '', matched, scale = '', counter, ...units] = QUANTITY.exec(text) ?? [];
  if (matched !== digits || whole === digits) return [bare];
  const [, unit, factor = 1] = UNITS[units.findIndex(Boolean)] ?? [];
  const value = number * factor * (SCALES[scale.trim().toLowerCase()] ?? 1);
  const quantity: Sense = { kind: 'number', values: [value], unit, isCount: counter !== undefined };
  // "404s" and "404만" (only 404) may still be about the status.
  const senses = /^\d+(?:s|만)$/.test(whole) ? [quantity, ...status] : [quantity];
  return [bare, { start, end: start + whole.length, senses }];
}
