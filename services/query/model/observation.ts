import { clip, type Window } from '#libs/base';
import type { Evidence } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';

/** The size limit of one observation. It is about 2,000 tokens, so that eight turns fit a small model's context. */
const MAX_CHARS = 6_000;
/** The latest are kept, since older ones were read only to compare with. */
const MAX_WINDOWS = 4;
/**
 * Limits that are tried in turn until the value fits. Each pair is the number of items to keep in each list or object,
 * and the number of characters to keep in each string.
 */
const CUTS = [
  [200, 2_000],
  [60, 500],
  [30, 300],
  [15, 200],
  [8, 120],
  [3, 80],
] as const;

/**
 * Describes a program's observed value for the model. Personal data becomes tokens, the value is cut to fit
 * `MAX_CHARS`, and the text says if anything is missing.
 */
export function describeObservation(value: unknown, { notices, windows }: Evidence, tokenizer: Tokenizer): string {
  const whole = tokenizer.tokenizeValue(value ?? null);
  let json = JSON.stringify(whole);
  const cut = json.length > MAX_CHARS;
  for (const [items, chars] of CUTS) {
    if (json.length > MAX_CHARS) json = JSON.stringify(shorten(whole, items, chars));
  }
  return [
    `Observed: ${json.slice(0, MAX_CHARS)}`,
    ...(cut ? ['This was cut to fit. Conclude nothing about the missing part: count or filter in a program.'] : []),
    ...windows
      .toSorted((a, b) => Date.parse(b.to) - Date.parse(a.to))
      .slice(0, MAX_WINDOWS)
      .map((window) => `Window read: ${window.from} to ${window.to} (${formatLength(window)})`),
    ...notices.map((notice) => `Notice: ${notice}`),
  ].join('\n');
}

function formatLength({ from, to }: Window): string {
  const minutes = Math.round((Date.parse(to) - Date.parse(from)) / 60_000);
  if (minutes % 60 !== 0) return `${minutes} minutes`;
  return minutes > 24 * 60 && minutes % (24 * 60) === 0 ? `${minutes / (24 * 60)} days` : `${minutes / 60} hours`;
}

function shorten(value: unknown, items: number, chars: number): unknown {
  if (typeof value === 'string') return clip(value, chars + 1);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value);
  // An object keeps at least 30 keys, because its keys show its shape and tell the model more than extra rows do.
  const keep = Array.isArray(value) ? items : Math.max(items, 30);
  // Items are dropped from the middle, because a ranking matters most at its start, and a series at its end.
  const missing = entries.length - keep;
  const kept = (
    missing > 0 ? entries.toSpliced(Math.ceil(keep / 2), missing, ['…', `… ${missing} more`]) : entries
  ).map(([key, item]): [string, unknown] => [key, shorten(item, items, chars)]);
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}
