// Time as people say it, in Korean and English. A form holds a period in words, so that it can be read again later.
// grammar/ reads words as data, and say.ts says that data back. calendar.ts, resolve.ts and compare.ts turn it into
// instants.
import { OpsError, readTime, toInstant, type Clock, type Phrase, type Window } from '#libs/base';
import type { Time } from './calendar.ts';
import { pairWithPeriod, pairWithStep, type Pair } from './compare.ts';
import { joinNeighbours, nextDay, stepBack } from './grammar/neighbours.ts';
import { findMeanings, type Meaning } from './grammar/find.ts';
import { last, next } from './grammar/periods.ts';
import { GRAIN_UNITS } from './grammar/steps.ts';
import { refine } from './grammar/narrow.ts';
import { secondsOf, type Period, type Unit } from './grammar/period.ts';
import { passedPart, spanOf, wholeOf } from './resolve.ts';
import * as say from './say.ts';
import { aheadOf, pastOf } from './grammar/tense.ts';

export { ZONES } from './grammar/zones.ts';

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
  | {
      kind: 'step';
      words: string;
      /** The period that the words name when nothing is compared: "전월 트래픽" is last month's. */
      past?: string;
      /** The period to step back from when the message names none: "전월 대비" compares this month. */
      window?: string;
    }
);

const MAX_PERIOD_CHARS = 200;

/** Finds the time phrases of a text, in order and without overlap. It ignores case. */
export function findTimePhrases(text: string): TimePhrase[] {
  return findMeanings(text).map(({ value, start, end }): TimePhrase => {
    if (value.kind === 'grain') return { ...value, start, end };
    if (value.kind === 'step') {
      return { kind: 'step', words: say.sayStep(value.step).en, past: value.past, window: value.window, start, end };
    }
    if (value.kind === 'length') {
      const [past, ahead] = [say.spell(last(value.length)), say.spell(next(value.length))];
      return { kind: 'length', past, ahead, seconds: secondsOf(value.length), start, end };
    }
    const [past, ahead] = [pastOf(value.period), value.ahead ?? aheadOf(value.period)];
    return { kind: 'period', past: past && say.spell(past), ahead: ahead && say.spell(ahead), start, end };
  });
}

/** Returns the standard spelling of a period, or undefined if the words are not exactly one period. */
export function readPeriod(words: string): string | undefined {
  const period = periodIn(words);
  return period && say.spell(period);
}

/** Likewise for a form's `compare`, which is a period or a step. */
export function readComparison(words: string): string | undefined {
  const meaning = meaningOf(words);
  return meaning?.kind === 'step' ? say.sayStep(meaning.step).en : readPeriod(words);
}

/** Reads a follow-up's period after the previous one: "2pm to 5pm" after "yesterday" is yesterday's. */
export function refinePeriod(previous: string, following: string): string {
  const [before, after] = [periodIn(previous), periodIn(following)];
  return before && after ? say.spell(refine(before, after)) : following;
}

/** Returns the period one step before another, if words can name it: "the day before" after "yesterday". */
export function earlierPeriod(words: string, step: string): string | undefined {
  const [period, meaning] = [periodIn(words), meaningOf(step)];
  const earlier = period && meaning?.kind === 'step' ? stepBack(period, meaning.step) : undefined;
  return earlier && readPeriod(say.spell(earlier));
}

export function dayAfter(words: string): string | undefined {
  const period = periodIn(words);
  const day = period && nextDay(period);
  return day && readPeriod(say.spell(day));
}

/** Returns the period that two neighbouring ones make, in either order. */
export function joinPeriods(one: string, other: string): string | undefined {
  const [a, b] = [periodIn(one), periodIn(other)];
  const both = a && b && (joinNeighbours(a, b) ?? joinNeighbours(b, a));
  return both && readPeriod(say.spell(both));
}

/** Returns the part of a period that has passed. Throws an error that asks back if there is none. */
export function resolvePeriod(words: string, clock: Clock): Window {
  return passedPart(spanOf(requirePeriod(words), nowOf(clock)), clock);
}

/** Returns the whole of a period, future included, for a `within` condition. An open end is absent. */
export function resolveRange(words: string, clock: Clock): Partial<Window> {
  const { from, to } = wholeOf(requirePeriod(words), nowOf(clock));
  return { ...(from && { from: toInstant(from) }), ...(to && { to: toInstant(to) }) };
}

/**
 * Returns the window that a form's `compare` means beside its `window`. "Yesterday against today" is fair only if
 * yesterday is cut short, so this asks back, where `resolveWindows` cuts it.
 */
export function resolveComparison(compare: string, window: string, clock: Clock): Window {
  const { compared, isWindowCut } = pairOf(window, compare, clock);
  if (!isWindowCut) return passedPart(compared, clock);
  const { en, ko } = sayComparison(compare);
  throw new OpsError(
    {
      en: `"${en}" is still running. Name it first, and the same part of the other period is compared with it.`,
      ko: `"${ko}" 기간이 아직 끝나지 않았습니다. 이 기간을 먼저 말하면 다른 기간의 같은 구간과 비교합니다.`,
    },
    { code: 'comparison_running', failure: 'clarify' },
  );
}

/** Returns both windows of a comparison. If either period is still running, the other is cut to the same part. */
export function resolveWindows(window: string, compare: string, clock: Clock): { window: Window; compared: Window } {
  const pair = pairOf(window, compare, clock);
  return { window: passedPart(pair.window, clock), compared: passedPart(pair.compared, clock) };
}

/** Returns the standard spelling of a window given by instants, such as a recipe's `from` and `to`. */
export function periodOf({ from, to }: Window): string {
  return say.spell(requirePeriod([from, to].map((time) => toInstant(readTime(time, 'UTC'))).join(' to ')));
}

export function sayPeriod(words: string): Phrase {
  const period = periodIn(words);
  return period ? say.sayPeriod(period) : { en: words, ko: words };
}

export function sayComparison(words: string): Phrase {
  const meaning = meaningOf(words);
  return meaning?.kind === 'step' ? say.sayStep(meaning.step) : sayPeriod(words);
}

export function sayGrain(grain: string): Phrase {
  const count = Number.parseInt(grain);
  const unit = (Object.keys(GRAIN_UNITS) as Unit[]).find((each) => `${count}${GRAIN_UNITS[each]}` === grain);
  if (!unit) return { en: 'over time', ko: '추이' };
  return { en: `per ${say.sayUncounted({ count, unit })}`, ko: `${say.sayLength({ count, unit }).ko} 단위` };
}

function meaningOf(words: string): Meaning | undefined {
  if (words.length > MAX_PERIOD_CHARS) return undefined;
  const text = words.trim();
  const [first] = findMeanings(text);
  return first?.start === 0 && first.end === text.length ? first.value : undefined;
}

function periodIn(words: string): Period | undefined {
  const meaning = meaningOf(words);
  if (meaning?.kind === 'length') return last(meaning.length);
  if (meaning?.kind === 'step') return meaning.past ? periodIn(meaning.past) : undefined;
  return meaning?.kind === 'period' ? meaning.period : undefined;
}

function requirePeriod(words: string): Period {
  const period = periodIn(words);
  if (period) return period;
  const quoted = words.slice(0, MAX_PERIOD_CHARS);
  throw new OpsError(
    {
      en: `"${quoted}" is not a period. Write it like "yesterday" or "last 3 hours".`,
      ko: `"${quoted}"을(를) 기간으로 읽지 못했습니다. "어제"나 "최근 3시간"처럼 적어 주세요.`,
    },
    { code: 'period_invalid', failure: 'clarify' },
  );
}

function pairOf(window: string, compare: string, clock: Clock): Pair {
  const meaning = meaningOf(compare);
  return meaning?.kind === 'step'
    ? pairWithStep(requirePeriod(window), meaning.step, nowOf(clock))
    : pairWithPeriod(requirePeriod(window), requirePeriod(compare), nowOf(clock));
}

const nowOf = ({ asOf, timezone }: Clock): Time => readTime(asOf, timezone).startOf('second');
