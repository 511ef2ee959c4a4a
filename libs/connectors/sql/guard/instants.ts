import { readTime } from '#libs/time';
import type { Findings } from './flow.ts';
import { valuesOf, type Grammar, type Scalar, type Token } from './grammar.ts';

const INSTANT = /^(\d{4}-\d\d-\d\d)T(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)$/;

export function splitInstant(value: Scalar): { wallClock: string; offset: string } | undefined {
  const [, day, time, offset] = (typeof value === 'string' && INSTANT.exec(value)) || [];
  return offset ? { wallClock: `${day} ${time}`, offset: offset === 'Z' ? '+00:00' : offset } : undefined;
}

/**
 * A window is a pair of UTC instants, and servers drop the zone of one that meets a type without it. So beside a date
 * it is sent as the asker's day, and beside a timestamp in the session's zone.
 */
export function placeInstants(tokens: Token[], { neighbours }: Findings, grammar: Grammar, timezone: string): Token[] {
  return tokens.map((token, index) => {
    const beside = neighbours.get(index)?.origins;
    if (!beside || beside.has('instant') || !(beside.has('date') || beside.has('timestamp'))) return token;
    const values = valuesOf(token, grammar);
    // After its type's name, as in `date '…'`, a literal cannot give way to a parameter.
    const isTyped = /^(date|timestamp(tz)?|zone)$/i.test(tokens[index - 1]?.text ?? '');
    if (isTyped || !values.some(splitInstant)) return token;

    const bound = { restored: false, ...token.bound, values };
    if (beside.has('timestamp')) return { ...token, bound, needsSessionZone: true };
    const isEnd = tokens[index - 1]?.text === '<' || tokens[index + 1]?.text === '>';
    return { ...token, bound: { ...bound, values: values.map((value) => dayOf(value, timezone, isEnd)) } };
  });
}

/** A window that ends during a day, such as today so far, takes that day in. */
function dayOf(value: Scalar, timezone: string, isEnd: boolean): Scalar {
  const instant = splitInstant(value);
  if (!instant || !String(value).endsWith('Z')) return value;
  // Midnight in UTC is how JavaScript writes a plain date.
  const isPlainDate = /^\S+ [0:.]+$/.test(instant.wallClock);
  const time = readTime(String(value), isPlainDate ? 'UTC' : timezone);
  return time.plus({ days: isEnd && time > time.startOf('day') ? 1 : 0 }).toISODate();
}
