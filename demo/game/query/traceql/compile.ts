// Compiles TraceQL into a function that gives the matching spans of a trace.
import { parser } from '@grafana/lezer-traceql';
import { childAt, lookUp, convertTree, QueryError, STATISTICS, unsupported, type Node } from '../syntax.ts';
import { comparisonOf, constant, compileField, named, type Mentions } from './fields.ts';
import type { Span, Trace } from './spans.ts';

/** One stage of a query, which filters the spans of a trace. The trace matches if any span is left at the end. */
type Stage = (spans: Span[], trace: Trace) => Span[];

export interface Search {
  match: (trace: Trace) => Span[];
  mentions: Mentions;
  mostRecent: boolean;
}

const isBelow = ({ parent }: Span, other: Span): boolean =>
  parent !== undefined && (parent === other || isBelow(parent, other));

const related =
  (holds: (right: Span, left: Span) => boolean) =>
  (left: Span[], right: Span[]): Span[] =>
    right.filter((span) => left.some((other) => holds(span, other)));

const COMBINATIONS: Record<string, (left: Span[], right: Span[]) => Span[]> = {
  '&&': (left, right) => (left.length > 0 && right.length > 0 ? [...new Set([...left, ...right])] : []),
  '||': (left, right) => [...new Set([...left, ...right])],
  '>': related((span, other) => span.parent === other),
  '<': related((span, other) => other.parent === span),
  '>>': related(isBelow),
  '<<': related((span, other) => isBelow(other, span)),
};

export function compile(query: string): Search {
  function complain(offset: number): string {
    const word = /^\s*([a-z_]\w*)/i.exec(query.slice(offset))?.[1];
    return `parse error at line 1, col ${offset + 1}: ${word ? `unknown identifier: ${word}` : 'syntax error'}`;
  }
  const root = convertTree(parser.parse(query), query, complain);
  const mentions: Mentions = new Map();
  const stage = compileStage(childAt(root, 0), mentions);
  const mostRecent = /most_recent\s*=\s*true/.test(root.children[1]?.text ?? '');
  return { match: (trace) => stage(trace.spans, trace), mentions, mostRecent };
}

function compileStage(node: Node, mentions: Mentions): Stage {
  if (node.name === 'SpansetFilter') return filter(node, mentions);
  if (node.name === 'ScalarFilter') return threshold(node, mentions);
  if (node.name === 'SelectOperation') {
    mentionAll(node, mentions);
    return (spans) => spans;
  }
  if (!node.name.includes('Spanset')) throw unsupported(node.text);
  return node.children.length === 1 ? compileStage(childAt(node, 0), mentions) : combination(node, mentions);
}

function mentionAll({ name, text, children }: Node, mentions: Mentions): void {
  if (name === 'FieldExpression') named(text, mentions);
  else for (const child of children) mentionAll(child, mentions);
}

function filter({ children: [condition] }: Node, mentions: Mentions): Stage {
  if (!condition) return (spans) => spans;
  const { type = 'boolean', read } = compileField(condition, mentions);
  if (type !== 'boolean') throw new QueryError('span filter field expressions must resolve to a boolean');
  return (spans, trace) => spans.filter((span) => read(span, trace) === true);
}

function threshold(node: Node, mentions: Mentions): Stage {
  const [aggregate, limit] = [childAt(childAt(node, 0), 0), constant(childAt(node, 2).text)];
  if (aggregate.name !== 'Aggregate') throw unsupported(node.text);
  const [name, argument] = aggregate.children;
  const reduce = lookUp(STATISTICS, name?.text ?? 'count', 'aggregate');
  const read = argument ? compileField(argument, mentions).read : () => 1;
  const compare = comparisonOf(childAt(node, 1).text);
  return (spans, trace) => {
    const values = spans.map((span) => read(span, trace)).filter((value) => typeof value === 'number');
    return values.length > 0 && compare(reduce(values), limit.read(trace.spans[0], trace)) ? spans : [];
  };
}

const symbolOf = ({ children }: Node): string | undefined => (children.length === 3 ? children[1]?.text : undefined);

function combination(node: Node, mentions: Mentions): Stage {
  const symbol = symbolOf(node);
  if (symbol === undefined) throw unsupported(node.text);
  const [left, right] = [compileStage(childAt(node, 0), mentions), compileStage(childAt(node, 2), mentions)];
  if (symbol === '|') return (spans, trace) => right(left(spans, trace), trace);
  // The parser, which comes from Grafana's query editor, gives these operators a different precedence than Tempo does.
  if (node.children.some((operand) => (symbolOf(operand) ?? symbol) !== symbol)) {
    throw unsupported('different spanset operators without parentheses');
  }
  const combine = lookUp(COMBINATIONS, symbol, 'spanset operator');
  return (spans, trace) => combine(left(spans, trace), right(spans, trace));
}
