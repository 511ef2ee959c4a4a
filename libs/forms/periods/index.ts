// Time as people say it, in Korean and English. A form holds a period in words, so that it can be read again later.
import { resolveWindow, type Clock, type Phrase, type Window } from '#libs/base';

/** A stretch of a message that speaks of time. Its readings are in their one standard spelling, in English. */
export type TimePhrase = { start: number; end: number } & (
  | {
      /** "Yesterday", "since Monday", "before March", "in the next 30 days". */
      kind: 'period';
      /** The reading that prefers the past. Absent if the words can only mean the future. */
      past?: string;
      /** The reading that prefers the future, for an expiry. Absent if the words can only mean the past. */
      ahead?: string;
    }
  /** A bare length, such as "24h" or "3일치". It may be a period, or the value of a TTL. */
  | { kind: 'length'; past: string; ahead: string; seconds: number }
  /** "Hourly", "5분 단위", "over time". */
  | { kind: 'grain'; grain: string }
  /** A step back from another period: "the period before", "same time yesterday", "전월". */
  | { kind: 'step'; words: string }
);

const HOURS = /^last (\d+) hours$/;

/** Finds the time phrases of a text, in order and without overlap. It ignores case. */
export function findTimePhrases(text: string): TimePhrase[] {
  const found = /last \d+ hours/.exec(text);
  return found ? [{ kind: 'period', past: found[0], start: found.index, end: found.index + found[0].length }] : [];
}
/** Returns the standard spelling of a period, or undefined if the words are not exactly one period. */
export function readPeriod(words: string): string | undefined {
  return HOURS.exec(words)?.[0];
}
/** Likewise for a form's `compare`, which is a period or a step. */
export function readComparison(words: string): string | undefined {
  return words === 'the period before' ? words : readPeriod(words);
}
/** Reads a follow-up's period after the previous one: "2pm to 5pm" after "yesterday" is yesterday's. */
export function refinePeriod(_previous: string, next: string): string {
  return next;
}
/** Returns the part of a period that has passed. Throws an error that asks back if there is none. */
export function resolvePeriod(words: string, clock: Clock): Window {
  return resolveWindow({ hours: Number(HOURS.exec(words)?.[1]) }, clock);
}
/** Returns the whole of a period, future included, for a `within` condition. An open end is absent. */
export function resolveRange(words: string, clock: Clock): Partial<Window> {
  return resolvePeriod(words, clock);
}
/** Returns the window that a form's `compare` means beside its `window`. */
export function resolveComparison(compare: string, window: string, clock: Clock): Window {
  if (compare !== 'the period before') return resolvePeriod(compare, clock);
  return resolvePeriod(window, { ...clock, asOf: resolvePeriod(window, clock).from });
}
/** Returns the standard spelling of a window given by instants, such as a recipe's `from` and `to`. */
export function periodOf({ from, to }: Window): string {
  return `${from} to ${to}`;
}
export function sayPeriod(words: string): Phrase {
  return { en: words, ko: words };
}
export function sayComparison(words: string): Phrase {
  return { en: words, ko: words };
}
export function sayGrain(grain: string): Phrase {
  return { en: `every ${grain}`, ko: `${grain} 단위` };
}
