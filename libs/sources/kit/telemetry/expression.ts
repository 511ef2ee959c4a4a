// Reads just enough of PromQL and LogQL to fill in time variables, and to tell how far back a query looks.
import { malformed } from '../reader/arguments.ts';

/** Matches strings and comments, which PromQL and LogQL do not read as code. An unclosed string runs to the end. */
const TEXT = /"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|`[^`]*`?|#.*/.source;
const DURATION = /(?:[\d.]+(?:ms|[smhdwy]))+|[\d.]+/.source;
const VARIABLE = new RegExp(`${TEXT}|\\$\\{?(__\\w+)\\}?`, 'g');
/** Words that name no series: operators, lists of labels, and functions. */
const OTHER_WORD = [
  /(?:by|without|on|ignoring|group_left|group_right)\s*\([^)]*\)/,
  /(?:and|or|unless|bool|atan2|group_left|group_right|inf|nan)\b(?!:)/,
  /\w+(?=\s*(?:\(|(?:by|without)\s*\())/,
  /[\d.][\w.]*/,
].map(({ source }) => source);
const MATCHERS = `\\{(?:"(?:\\\\.|[^"\\\\])*"|'(?:\\\\.|[^'\\\\])*'|\`[^\`]*\`|[^{}"'\`])*\\}`;
const TOKEN = new RegExp(
  [
    TEXT,
    `\\[\\s*(?<range>${DURATION})\\s*(?::[^\\]]*)?\\]`,
    `offset\\s+(?<offset>-?(?:${DURATION}))`,
    `@\\s*(?<pinned>[\\d.]+)`,
    ...OTHER_WORD,
    `(?<selector>[a-z_:][\\w:]*(?:\\s*${MATCHERS})?|${MATCHERS})`,
    '(?<bracket>[()])',
  ].join('|'),
  'gi',
);

const UNIT_SECONDS: Record<string, number> = { ms: 0.001, m: 60, h: 3_600, d: 86_400, w: 604_800, y: 31_536_000 };

/** How far one selector, such as `[5m] offset 1d`, looks back. In seconds. */
export interface Lookback {
  /** The selector's range plus the range of each subquery around it. Zero for a selector that takes one sample. */
  range: number;
  offset: number;
  /** The longest single range among those that are added up in `range`. */
  longest: number;
  /** The evaluation time that an `@` modifier sets for the selector. */
  pinned?: number;
}

/**
 * Replaces Grafana's time variables, such as `$__range`, with durations. Models know these variables well. `seconds`
 * holds the value of each variable that this call supports.
 */
export function withDurations(expression: string, seconds: Record<string, number>): string {
  return expression.replace(VARIABLE, (text, name: string | undefined) => {
    if (name === undefined) return text;
    if (Object.hasOwn(seconds, name)) return `${seconds[name]}s`;
    const offered = Object.keys(seconds).map((known) => `$${known}`);
    throw malformed(`${text} is not defined here. Use ${offered.join(', ')} or a duration such as 5m.`);
  });
}

/**
 * Finds how far back each selector in a query looks. `hasInstantSelectors` is false for LogQL, where a selector's range
 * may come at the end of a pipeline.
 */
export function findLookbacks(expression: string, hasInstantSelectors: boolean): Lookback[] {
  const lookbacks: Lookback[] = [];
  const opened: number[] = [];
  // What a range, an offset or an `@` would apply to: the last selector, or all those in the last brackets.
  let operand: Lookback[] = [];
  const add = (): void => {
    lookbacks.push({ range: 0, offset: 0, longest: 0 });
    operand = lookbacks.slice(-1);
  };
  for (const { groups: { range, offset, pinned, selector, bracket } = {} } of expression.matchAll(TOKEN)) {
    if (bracket === '(') opened.push(lookbacks.length);
    if (bracket === ')') operand = lookbacks.slice(opened.pop());
    if (hasInstantSelectors ? selector || (range && operand.length === 0) : range) add();
    for (const lookback of operand) {
      const seconds = durationSeconds(range ?? '');
      lookback.range += seconds;
      lookback.longest = Math.max(lookback.longest, seconds);
      if (offset) lookback.offset += (offset.startsWith('-') ? -1 : 1) * durationSeconds(offset);
      if (pinned) lookback.pinned ??= Number(pinned);
    }
  }
  return lookbacks;
}

function durationSeconds(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)([a-z]*)/g)];
  return Math.ceil(
    parts.reduce((sum, [, amount, unit = '']) => sum + (Number(amount) || 0) * (UNIT_SECONDS[unit] ?? 1), 0),
  );
}
