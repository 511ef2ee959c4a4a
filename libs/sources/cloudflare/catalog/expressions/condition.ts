import { isDeepStrictEqual } from 'node:util';
import { ANY, areApart, includes, parseComparison, type Comparison } from './comparison.ts';
import { parseExpression, parseTest, type Expression } from './expression.ts';

/** Describes which requests a rule matches. The functions that compare conditions return true only when certain. */
export type Condition =
  | { kind: 'and' | 'or'; parts: Condition[] }
  | { kind: 'is'; comparison: Comparison; negated: boolean }
  /** An expression that is not understood. It is known only to equal an identical one. */
  | { kind: 'opaque'; text: string; negated: boolean };

/** The deepest nesting that is analysed. The work of comparing two conditions multiplies with each level. */
const MAX_DEPTH = 4;
const ALWAYS: Condition = { kind: 'and', parts: [] };
const HOST = 'http.host';
const PATH = 'http.request.uri.path';
const FULL_URI = 'http.request.full_uri';
const EVERY_PATH: Condition = {
  kind: 'is',
  comparison: { field: PATH, pattern: `/${ANY}`, ignoresCase: false },
  negated: false,
};

export function ruleCondition({ expression }: { expression?: unknown }): Condition {
  return read(parseExpression(String(expression)), 0);
}

function read(expression: Expression, depth: number): Condition {
  if (expression.kind === 'not') return not(read(expression.part, depth));
  if (expression.kind === 'test') return test(expression.tokens) ?? opaque(expression);
  if (expression.kind === 'xor' || depth === MAX_DEPTH) return opaque(expression);
  return { kind: expression.kind, parts: expression.parts.map((part) => read(part, depth + 1)) };
}

const opaque = (expression: Expression): Condition => ({
  kind: 'opaque',
  text: JSON.stringify(expression),
  negated: false,
});

function not(condition: Condition): Condition {
  if ('negated' in condition) return { ...condition, negated: !condition.negated };
  return { kind: condition.kind === 'and' ? 'or' : 'and', parts: condition.parts.map(not) };
}

function test(tokens: string[]): Condition | undefined {
  const { field, operator = '', literals = [] } = parseTest(tokens) ?? {};
  if (field === undefined) return undefined;
  if (operator === 'holds') return field === 'true' ? ALWAYS : field === 'false' ? not(ALWAYS) : undefined;
  if (operator !== 'ne') return anyOf(field, operator, literals);
  const equal = anyOf(field, 'eq', literals);
  return equal && not(equal);
}

function anyOf(field: string, operator: string, literals: string[]): Condition | undefined {
  const comparisons = literals.map((literal) => parseComparison(field, operator, literal));
  if (!comparisons.every((comparison) => comparison !== undefined)) return undefined;
  return { kind: 'or', parts: comparisons.map((comparison) => ({ kind: 'is', comparison, negated: false })) };
}

/** Returns the comparison, plus any comparisons of host and path that are implied by a test of the whole URL. */
function implied(comparison: Comparison): Comparison[] {
  const url = comparison.field === FULL_URI && 'pattern' in comparison ? comparison.pattern.replaceAll(ANY, '*') : '';
  const { host, path } = /^http[s*]?:\/\/(?<host>[\w.-]+)(?<path>\/[^?*]*\*?)/.exec(url)?.groups ?? {};
  if (!host || !path || !('pattern' in comparison)) return [comparison];
  return [
    comparison,
    { field: HOST, pattern: host.toLowerCase(), ignoresCase: false },
    { field: PATH, pattern: path.replace('*', ANY), ignoresCase: comparison.ignoresCase },
  ];
}

/** Whether every request that `inner` matches is matched by `outer`. */
export function covers(outer: Condition, inner: Condition): boolean {
  return follows(outer, { kind: 'and', parts: [inner, EVERY_PATH] });
}

/** Whether no request matches both conditions. */
export const excludes = (one: Condition, other: Condition): boolean => covers(not(one), other);

function follows(outer: Condition, inner: Condition): boolean {
  if (inner.kind === 'or') return inner.parts.every((part) => follows(outer, part));
  if (outer.kind === 'and') return outer.parts.every((part) => follows(part, inner));
  if (inner.kind === 'and' && inner.parts.some((part) => follows(outer, part))) return true;
  if (outer.kind === 'or') return outer.parts.some((part) => follows(part, inner));

  if (outer.kind === 'opaque') return isDeepStrictEqual(outer, inner);
  if (outer.kind !== 'is' || inner.kind !== 'is') return false;
  if (inner.negated) return outer.negated && includes(inner.comparison, outer.comparison);
  return implied(inner.comparison).some((known) => (outer.negated ? areApart : includes)(outer.comparison, known));
}

/** The hosts that a condition asks for by name. */
export function namedHosts(condition: Condition): string[] {
  if ('parts' in condition) return [...new Set(condition.parts.flatMap(namedHosts))];
  if (condition.kind === 'opaque' || condition.negated) return [];
  return implied(condition.comparison).flatMap((known) =>
    known.field === HOST && 'pattern' in known && !known.pattern.includes(ANY) ? known.pattern : [],
  );
}

/** Whether a rule may match some request to the host. It is false only when the expression rules the host out. */
export function mayMatchHost(expression: string, host: string): boolean {
  const toHost = ruleCondition({ expression: `${HOST} eq ${JSON.stringify(host)}` });
  return !excludes(ruleCondition({ expression }), toHost);
}
