import { readTime } from '#libs/base';
import type { Findings } from './flow.ts';
import { valuesOf, type Grammar, type Scalar, type Token } from './grammar.ts';
import { mistake } from './refusals.ts';

const INSTANT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)$/;

export function splitInstant(value: Scalar): { wallClock: string; offset: string } | undefined {
  const [, day, time, offset] = (typeof value === 'string' && INSTANT.exec(value)) || [];
  return offset ? { wallClock: `${day} ${time}`, offset: offset === 'Z' ? '+00:00' : offset } : undefined;
}

/** A query that converts between zones itself is taken at its word. */
export const choosesZone = (tokens: Token[], timezone: string): boolean =>
  tokens.some(
    ({ text, bound }, index) =>
      /^(timezone|convert_tz)$/i.test(text) ||
      (/^zone$/i.test(text) && /^at$/i.test(tokens[index - 2]?.text ?? '')) ||
      [text.slice(1, -1), ...(bound?.values ?? [])].includes(timezone),
  );

/**
 * A window is a pair of UTC instants, and servers drop the zone of one that meets a type without it. So beside a date
 * it is sent as the asker's day, and beside a timestamp in the session's zone. Throws a `Refusal` for one that reaches
 * a date by a way that is not followed.
 */
export function placeInstants(tokens: Token[], findings: Findings, grammar: Grammar, timezone: string): Token[] {
  return tokens.map((token, index) => {
    const { origins: beside, isCompared } = findings.neighbours.get(index) ?? {};
    const isDated = findings.datedTokens.has(index);
    if (!isDated && !beside?.has('date') && !beside?.has('timestamp')) return token;
    const values = valuesOf(token, grammar);
    if (!values.some(splitInstant)) return token;

    // After its type's name, as in `date '…'`, a literal cannot give way to a parameter.
    const isTyped = /^(date|timestamp(tz)?|zone)$/i.test(tokens[index - 1]?.text ?? '');
    const isPlaced = beside !== undefined && !isTyped && !beside.has('instant');
    const bound = { restored: false, ...token.bound, values };
    if (isPlaced && beside.has('date') && !beside.has('timestamp')) {
      const isEnd = /< (cast |date )?(\( )*$/i.test(textBefore(tokens, index)) || tokens[index + 1]?.text === '>';
      return { ...token, bound: { ...bound, values: values.map((value) => dayOf(value, timezone, isEnd)) } };
    }
    const mayShift = isDated && (isTyped || !isCompared) && values.some((value) => timeOf(value, timezone)?.offset);
    if (mayShift && !choosesZone(tokens, timezone)) throw dayUnknown(timezone);
    return isPlaced && beside.has('timestamp') ? { ...token, bound, needsSessionZone: true } : token;
  });
}

/** The days that `<=` or BETWEEN takes in, although a window that ends as they begin does not. */
export function daysPastEnd(tokens: Token[], { neighbours }: Findings, grammar: Grammar, timezone: string): string[] {
  return tokens.flatMap((token, index) => {
    if (!neighbours.get(index)?.origins.has('date')) return [];
    if (!/(<=|between .+ and) (cast |date )?(\( )*$/i.test(textBefore(tokens, index))) return [];
    const time = timeOf(valuesOf(token, grammar)[0] ?? null, timezone);
    return time?.equals(time.startOf('day')) ? (time.toISODate() ?? []) : [];
  });
}

const textBefore = (tokens: Token[], index: number): string =>
  tokens
    .slice(Math.max(0, index - 11), index)
    .map(({ text }) => `${text} `)
    .join('');

/** An end of a window, on the asker's clock. */
function timeOf(value: Scalar, timezone: string): ReturnType<typeof readTime> | undefined {
  const instant = splitInstant(value);
  if (!instant || !String(value).endsWith('Z')) return undefined;
  // Midnight in UTC is how JavaScript writes a plain date.
  const isPlainDate = /^\S+ [0:.]+$/.test(instant.wallClock);
  return readTime(String(value), isPlainDate ? 'UTC' : timezone);
}

/** A window that ends during a day, such as today so far, takes that day in. */
function dayOf(value: Scalar, timezone: string, isEnd: boolean): Scalar {
  const time = timeOf(value, timezone);
  return time ? time.plus({ days: isEnd && time > time.startOf('day') ? 1 : 0 }).toISODate() : value;
}

const dayUnknown = (timezone: string): Error =>
  mistake(
    `A UTC time would become a day in the wrong zone. Compare the date with it directly (day >= $1 AND day < $2), pass YYYY-MM-DD, or convert it to ${timezone} in the query.`,
    `UTC 시각이 다른 시간대의 날짜로 바뀝니다. 날짜와 직접 비교하거나(day >= $1 AND day < $2), YYYY-MM-DD로 전달하거나, 쿼리에서 ${timezone} 시간대로 변환하세요.`,
  );
