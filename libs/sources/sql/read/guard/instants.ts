// Makes a UTC instant in a query mean the right time when it is compared with a date or a zoneless timestamp.
import { readTime } from '#libs/base';
import type { TraceFindings } from './flow.ts';
import { tokenValues, type Grammar, type Scalar, type Token } from './grammar.ts';
import { mistake } from './refusals.ts';

const INSTANT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)$/;

export function splitInstant(value: Scalar): { wallClock: string; offset: string } | undefined {
  const [, day, time, offset] = (typeof value === 'string' && INSTANT.exec(value)) || [];
  return offset ? { wallClock: `${day} ${time}`, offset: offset === 'Z' ? '+00:00' : offset } : undefined;
}

/** Whether a query converts between time zones itself. If so, its conversion is trusted to be correct. */
export const choosesZone = (tokens: Token[], timezone: string): boolean =>
  tokens.some(
    ({ text, bound }, index) =>
      /^(timezone|convert_tz)$/i.test(text) ||
      (/^zone$/i.test(text) && /^at$/i.test(tokens[index - 2]?.text ?? '')) ||
      [text.slice(1, -1), ...(bound?.values ?? [])].includes(timezone),
  );

/**
 * Rewrites the UTC instants in a query, such as the two ends of a window. A server ignores an instant's zone when it
 * compares the instant with a type that has no zone. So an instant next to a date is sent as the asker's day, and an
 * instant next to a timestamp is converted to the session's zone. Throws a `Refusal` if an instant reaches a date
 * indirectly, where it cannot be rewritten.
 */
export function placeInstants(tokens: Token[], findings: TraceFindings, grammar: Grammar, timezone: string): Token[] {
  return tokens.map((token, index) => {
    const { origins: beside, isCompared } = findings.neighbours.get(index) ?? {};
    const isDated = findings.datedTokens.has(index);
    if (!isDated && !beside?.has('date') && !beside?.has('timestamp')) return token;
    const values = tokenValues(token, grammar);
    if (!values.some(splitInstant)) return token;

    // A literal that follows a type name, as in `date '…'`, cannot be replaced by a parameter.
    const isTyped = /^(date|timestamp(tz)?|zone)$/i.test(tokens[index - 1]?.text ?? '');
    const isPlaced = beside !== undefined && !isTyped && !beside.has('instant');
    const bound = { restored: false, ...token.bound, values };
    if (isPlaced && beside.has('date') && !beside.has('timestamp')) {
      const isEnd = /< (cast |date )?(\( )*$/i.test(textBefore(tokens, index)) || tokens[index + 1]?.text === '>';
      return { ...token, bound: { ...bound, values: values.map((value) => toDay(value, timezone, isEnd)) } };
    }
    const mayShift =
      isDated && (isTyped || !isCompared) && values.some((value) => toLocalTime(value, timezone)?.offset);
    if (mayShift && !choosesZone(tokens, timezone)) throw dayUnknown(timezone);
    return isPlaced && beside.has('timestamp') ? { ...token, bound, needsSessionZone: true } : token;
  });
}

/**
 * Finds the days that a query includes although they lie past the end of its window. A window that ends at midnight
 * excludes the day that begins then, but `<=` and BETWEEN include that day.
 */
export function daysPastEnd(
  tokens: Token[],
  { neighbours }: TraceFindings,
  grammar: Grammar,
  timezone: string,
): string[] {
  return tokens.flatMap((token, index) => {
    if (!neighbours.get(index)?.origins.has('date')) return [];
    if (!/(<=|between .+ and) (cast |date )?(\( )*$/i.test(textBefore(tokens, index))) return [];
    const time = toLocalTime(tokenValues(token, grammar)[0] ?? null, timezone);
    return time?.equals(time.startOf('day')) ? (time.toISODate() ?? []) : [];
  });
}

const textBefore = (tokens: Token[], index: number): string =>
  tokens
    .slice(Math.max(0, index - 11), index)
    .map(({ text }) => `${text} `)
    .join('');

/** Converts a UTC instant, such as an end of a window, to the asker's time zone. Undefined for any other value. */
function toLocalTime(value: Scalar, timezone: string): ReturnType<typeof readTime> | undefined {
  const instant = splitInstant(value);
  if (!instant || !String(value).endsWith('Z')) return undefined;
  // JavaScript writes a plain date as midnight in UTC, so such a value is not converted.
  const isPlainDate = /^\S+ [0:.]+$/.test(instant.wallClock);
  return readTime(String(value), isPlainDate ? 'UTC' : timezone);
}

/**
 * Converts an instant to the asker's day. An end that falls during a day, as for "today so far", is rounded up so that
 * the window includes that day.
 */
function toDay(value: Scalar, timezone: string, isEnd: boolean): Scalar {
  const time = toLocalTime(value, timezone);
  return time ? time.plus({ days: isEnd && time > time.startOf('day') ? 1 : 0 }).toISODate() : value;
}

const dayUnknown = (timezone: string): Error =>
  mistake(
    `A UTC time would become a day in the wrong zone. Compare the date with it directly (day >= $1 AND day < $2), pass YYYY-MM-DD, or convert it to ${timezone} in the query.`,
    `UTC 시각이 다른 시간대의 날짜로 바뀝니다. 날짜와 직접 비교하거나(day >= $1 AND day < $2), YYYY-MM-DD로 전달하거나, 쿼리에서 ${timezone} 시간대로 변환하세요.`,
  );
