// Lengths of time as a watch's words give them: "5 min", "an hour", "10분".
import { source } from './sentence.ts';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const UNITS: [RegExp, number][] = [
  [/(?:(?<![a-z])s|secs?|seconds?|초)$/i, 1_000],
  [/(?:m|mins?|minutes?|분)$/i, MINUTE_MS],
  [/(?:h|hrs?|hours?|시간?)$/i, HOUR_MS],
  [/(?:d|days?|일|하루)$/i, DAY_MS],
  [/(?:w|weeks?|주)$/i, 7 * DAY_MS],
];
const KOREAN_DAYS: Record<string, number> = { 이틀: 2, 사흘: 3, 일주일: 7 };

export const LENGTH = source`
  (?:(?:\d{1,4} ?|(?:half )?an? )(?:secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)\b|
    \d{1,4} ?(?:초|분|시간|일|주)|하루|이틀|사흘|일주일)`;

/** Reads a `LENGTH`, or a bare unit such as "minute". */
export function lengthMs(words: string): number {
  const days = KOREAN_DAYS[words];
  if (days) return days * DAY_MS;
  const count = /^half/i.test(words) ? 0.5 : Number(/\d+/.exec(words)?.[0] ?? 1);
  return count * (UNITS.find(([unit]) => unit.test(words))?.[1] ?? 0);
}
