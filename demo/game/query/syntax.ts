// What the PromQL and TraceQL evaluators share: syntax trees, literals, comparisons and errors.
import type { SyntaxNode, Tree } from '@lezer/common';
import { RE2JS } from 're2js';

/** The error for a query that the real server would also refuse, or that the demo cannot evaluate. */
export class QueryError extends Error {}

export const unsupported = (what: string): QueryError => new QueryError(`the demo does not support ${what}`);

/** A node of a syntax tree, with its source text. Comments are left out of the tree. */
export interface Node {
  name: string;
  text: string;
  children: Node[];
}

export function convertTree(tree: Tree, query: string, complain: (offset: number) => string): Node {
  function convert(node: SyntaxNode): Node {
    if (node.type.isError) throw new QueryError(complain(node.from));
    const children: Node[] = [];
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (!child.name.endsWith('Comment')) children.push(convert(child));
    }
    return { name: node.name, text: query.slice(node.from, node.to), children };
  }
  return convert(tree.topNode);
}

export function childAt({ children, text }: Node, index: number): Node {
  const child = children.at(index);
  if (!child) throw new QueryError(`parse error: incomplete expression ${text}`);
  return child;
}

export const childNamed = ({ children }: Node, name: string): Node | undefined =>
  children.find((child) => child.name === name);

export function lookUp<Value>(table: Record<string, Value>, key: string, kind: string): Value {
  const value = Object.hasOwn(table, key) ? table[key] : undefined;
  if (value === undefined) throw unsupported(`the ${kind} ${key}`);
  return value;
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" };

/** Returns the value of a quoted string literal, by Go's rules for escapes. */
export function unquote(literal: string): string {
  if (literal.length < 2 || literal.at(-1) !== literal[0]) throw new QueryError('parse error: unterminated string');
  const body = literal.slice(1, -1);
  return literal.startsWith('`') ? body : body.replace(/\\(.)/g, (_, code: string) => lookUp(ESCAPES, code, 'escape'));
}

/** Compiles a regular expression. Prometheus and Tempo both require a pattern to match the whole text. */
export function compilePattern(source: string): RE2JS {
  try {
    return RE2JS.compile(source, RE2JS.DOTALL);
  } catch (cause) {
    throw new QueryError(`parse error: error parsing regexp: ${source}`, { cause });
  }
}

const UNIT_MS = { ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5, y: 31_536e6 };

/** Parses a duration such as `1h30m` into milliseconds. */
export function parseDuration(text: string): number {
  if (!/^(?:\d+(?:\.\d+)?[a-zµ]+)+$/.test(text)) throw unsupported(`the duration ${text}`);
  const parts = [...text.matchAll(/([\d.]+)([a-zµ]+)/g)];
  return parts.reduce((total, [, amount, unit = '']) => total + Number(amount) * lookUp(UNIT_MS, unit, 'unit'), 0);
}

const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** The aggregate functions over a list of numbers. `min` and `max` ignore NaN, as they do in Prometheus. */
export const STATISTICS = {
  sum: total,
  count: (values: number[]): number => values.length,
  avg: (values: number[]): number => total(values) / values.length,
  min: (values: number[]): number => values.reduce((a, b) => (b < a || Number.isNaN(a) ? b : a), NaN),
  max: (values: number[]): number => values.reduce((a, b) => (b > a || Number.isNaN(a) ? b : a), NaN),
};

export const ORDERINGS: Record<string, <Value>(a: Value, b: Value) => boolean> = {
  '!=': (a, b) => a !== b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
};
