import { malformed } from '#libs/reader';

/** What PromQL and LogQL do not read as code: strings and comments. One left open runs to the end. */
const TEXT = /"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|`[^`]*`?|#.*/.source;
const DURATION = /(?:[\d.]+(?:ms|[smhdwy]))+|[\d.]+/.source;
const VARIABLE = new RegExp(`${TEXT}|\\$\\{?(__\\w+)\\}?`, 'g');
const RANGE = new RegExp(`${TEXT}|\\[\\s*(${DURATION})\\s*(?::[^\\]]*)?\\](?:\\s*offset\\s+(${DURATION}))?`, 'gi');

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, m: 60, h: 3_600, d: 86_400, w: 604_800, y: 31_536_000 };

/** How far one selector, such as `[5m] offset 1d`, looks back. In seconds. */
export interface Reach {
  range: number;
  offset: number;
}

/** Writes out Grafana's time variables, which models know well. `seconds` has those that this call offers. */
export function withDurations(expression: string, seconds: Record<string, number>): string {
  return expression.replace(VARIABLE, (text, name: string | undefined) => {
    if (name === undefined) return text;
    if (Object.hasOwn(seconds, name)) return `${seconds[name]}s`;
    const offered = Object.keys(seconds).map((known) => `$${known}`);
    throw malformed(`${text} is not defined here. Use ${offered.join(', ')} or a duration such as 5m.`);
  });
}

export function reachesOf(expression: string): Reach[] {
  return [...expression.matchAll(RANGE)].flatMap(([, range, offset = '']) =>
    range === undefined ? [] : { range: durationSeconds(range), offset: durationSeconds(offset) },
  );
}

function durationSeconds(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)([a-z]*)/g)];
  return Math.ceil(
    parts.reduce((sum, [, amount, unit = '']) => sum + (Number(amount) || 0) * (UNIT_SECONDS[unit] ?? 1), 0),
  );
}
