// Time as people say it, in Korean and English. A form holds a period in words, so that it can be read again later.
import { resolveWindow, type Clock, type Phrase, type Window } from '#libs/base';

/** A stretch of a message that speaks of time. `words` is its one standard spelling, in English. */
export type TimePhrase = { start: number; end: number } & (
  | { kind: 'period'; words: string; ahead?: true }
  | { kind: 'length'; words: string; seconds: number }
  | { kind: 'grain'; grain: string }
  | { kind: 'step'; words: string }
);

const HOURS = /^last (\d+) hours$/;

export function findTimePhrases(text: string): TimePhrase[] {
  const found = /last \d+ hours/.exec(text);
  return found ? [{ kind: 'period', words: found[0], start: found.index, end: found.index + found[0].length }] : [];
}
export function readPeriod(words: string): string | undefined {
  return HOURS.exec(words)?.[0];
}
export function readComparison(words: string): string | undefined {
  return words === 'the period before' ? words : readPeriod(words);
}
export function resolvePeriod(words: string, clock: Clock): Window {
  return resolveWindow({ hours: Number(HOURS.exec(words)?.[1]) }, clock);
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
