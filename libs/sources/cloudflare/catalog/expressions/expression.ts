const TOKEN = /r(#*)".*?"\1|"(?:[^"\\]|\\.)*"|[(){}]|&&|\|\||\^\^|[!=<>]=|[\w.:/]+|\S/gs;
const PATH_FIELD = /^(?:raw\.)?http\.request\.(?:full_uri|uri|uri\.path|uri\.path\.extension)$/;
const MAX_DEPTH = 32;

/** The logical structure of a rule's expression. A `test` is one comparison, or any part that was not understood. */
export type Expression =
  | { kind: 'or' | 'xor' | 'and'; parts: Expression[] }
  | { kind: 'not'; part: Expression }
  | { kind: 'test'; tokens: string[] };

/** The logical operators, from lowest precedence to highest. */
const OPERATORS = [
  ['or', '||'],
  ['xor', '^^'],
  ['and', '&&'],
] as const;

export function parseExpression(text: string): Expression {
  return parse(text.match(TOKEN) ?? [], 0);
}

/** Cuts an expression at each outermost `or`, and keeps the text of each part as it is written. */
export function alternatives(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth > 0 || (token !== 'or' && token !== '||')) continue;
    parts.push(text.slice(start, index).trim());
    start = index + token.length;
  }
  return [...parts, text.slice(start).trim()];
}

function parse(tokens: string[], depth: number): Expression {
  if (depth > MAX_DEPTH) return { kind: 'test', tokens };
  for (const operator of OPERATORS) {
    const parts = split(tokens, operator);
    if (parts.length > 1) return { kind: operator[0], parts: parts.map((part) => parse(part, depth + 1)) };
  }
  if (tokens[0] === 'not' || tokens[0] === '!') return { kind: 'not', part: parse(tokens.slice(1), depth + 1) };
  return tokens[0] === '(' ? parse(tokens.slice(1, -1), depth + 1) : { kind: 'test', tokens };
}

/** One comparison. It passes if any of its literals does. The operator of a field that stands alone is `holds`. */
export interface Test {
  field: string;
  operator: string;
  literals: string[];
}

const SYMBOLS: Record<string, string> = {
  '==': 'eq',
  '!=': 'ne',
  '<': 'lt',
  '<=': 'le',
  '>': 'gt',
  '>=': 'ge',
  '~': 'matches',
};

/** Reads `field`, `field op literal`, `function(field, literal)`, `field in {literals}` and `field in $list`. */
export function parseTest(tokens: string[]): Test | undefined {
  const [field = '', second = '', third = '', fourth = '', fifth = ''] = tokens;
  const { length } = tokens;
  if (second === 'in' && third === '{') return { field, operator: 'eq', literals: tokens.slice(3, -1) };
  if (length === 1) return { field, operator: 'holds', literals: [] };
  if (length === 3) return { field, operator: SYMBOLS[second] ?? second, literals: [third] };
  if (length === 4 && second === 'strict') return { field, operator: `strict ${third}`, literals: [fourth] };
  if (length === 4 && third === '$') return { field, operator: 'in list', literals: [`$${fourth}`] };
  return length === 6 && second === '(' && fourth === ','
    ? { field: third, operator: field, literals: [fifth] }
    : undefined;
}

/** Whether a rule's expression matches only certain named paths or file types. Returns false when in doubt. */
export function namesPaths(expression: string): boolean {
  return narrows(parseExpression(expression));
}

function narrows(expression: Expression): boolean {
  if (expression.kind === 'not') return false;
  if (expression.kind === 'and') return expression.parts.some(narrows);
  if (expression.kind !== 'test') return expression.parts.every(narrows);

  const { tokens } = expression;
  const has = (...words: string[]): boolean => tokens.some((token) => words.includes(token));
  if (!tokens.some((token) => PATH_FIELD.test(token))) return false;
  if (has('or', '||', 'not', '!', 'ne', '!=', 'lt', 'le', 'gt', 'ge', '<', '>', '<=', '>=', 'len')) return false;
  return has('eq', '==', 'in') || tokens.some(namesPath);
}

/** Whether a literal names a specific path. `"/"`, `"/*"`, `"^/.*"` and `"https://example.com/*"` do not. */
function namesPath(token: string): boolean {
  const text = /^(?:r#*)?"(.*)"#*$/s.exec(token)?.[1] ?? '';
  const path = text.replace(/^[^/]*\/\/[^/]*|^\*[^/]*(?=\/)/, '').replaceAll(/\\+\w|\[[^\]]*\]/g, '');
  return /[\p{L}\d]/u.test(path);
}

function split(tokens: string[], operators: readonly string[]): string[][] {
  const parts: string[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && operators.includes(token)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
