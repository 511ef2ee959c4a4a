import type { Grouping } from '../labels.ts';
import {
  refuse,
  AGGREGATIONS,
  COUNTING,
  OPERATORS,
  UNWRAPPING,
  type Aggregation,
  type Arithmetic,
  type LogQuery,
  type MetricQuery,
  type Query,
  type RangeQuery,
} from './query.ts';
import { readDuration, readNumber } from './literals.ts';
import { readLogs, readStage } from './logs.ts';
import { all, child, find, oneOf, readTree, unsupported, type Node } from './tree.ts';

type Operator = Arithmetic['operator'];

const LOOSEST_FIRST: Operator[][] = [['or'], ['+', '-'], ['*', '/', '%'], ['^']];

/** Parses a LogQL query. Throws an `OpsError` that names the part that is wrong or unsupported. */
export function parseQuery(text: string): Query {
  const root = child(child(readTree(text), 'Expr'), 0);
  return root.name === 'LogExpr' ? readLogs(root) : readMetric(root);
}

export function parseLogQuery(text: string): LogQuery {
  const query = parseQuery(text);
  return query.kind === 'logs' ? query : refuse('This needs a log query such as {app="x"}, not a metric query.');
}

function readMetric(node: Node): MetricQuery {
  switch (node.name) {
    case 'Expr':
    case 'MetricExpr':
      return readMetric(child(node, 0));
    case 'LiteralExpr':
      return { kind: 'scalar', value: readNumber(node) };
    case 'VectorExpr':
      return { kind: 'vector', value: readNumber(child(node, 'Number')) };
    case 'RangeAggregationExpr':
      return readRange(node);
    case 'VectorAggregationExpr':
      return readAggregation(node);
    case 'BinOpExpr':
      return byPrecedence(flattenOperators(node));
    case 'LogExpr':
      return refuse('parse error: arithmetic needs numbers. Wrap the log query in count_over_time(… [5m]).');
    default:
      return unsupported(child(node, 0).text);
  }
}

function readGrouping(node: Node): Grouping | undefined {
  const grouping = find(node, 'Grouping');
  if (!grouping) return undefined;
  return { mode: find(grouping, 'By') ? 'by' : 'without', labels: all(grouping, 'Identifier').map(({ text }) => text) };
}

/**
 * Reads an operation's leading number, such as the 5 in `topk(5, …)`. The operations in `takers` require this number,
 * and no other operation accepts it.
 */
function readParameter(node: Node, operation: string, takers: string[]): number | undefined {
  const parameter = find(node, 'Number');
  if (takers.includes(operation) !== (parameter !== undefined)) {
    refuse(`parse error: ${operation} takes ${parameter ? 'no' : 'a'} number as its first argument.`);
  }
  return parameter && readNumber(parameter);
}

function readRange(node: Node): RangeQuery {
  const operation = oneOf([...COUNTING, ...UNWRAPPING], child(node, 'RangeOp'));
  if (all(node, 'OffsetExpr').length > 0) unsupported('offset');
  const [unwrap] = all(node, 'UnwrapExpr').map(readUnwrap);
  if (!(unwrap ? UNWRAPPING : COUNTING).some((name) => name === operation)) {
    refuse(`parse error: ${operation} ${unwrap ? 'cannot be used with' : 'needs'} unwrap.`);
  }
  const grouping = readGrouping(node);
  if (grouping && !/^(avg|min|max|quantile)/.test(operation)) {
    refuse(`parse error: ${operation} takes no grouping. Wrap it in sum ${grouping.mode} (…).`);
  }
  const quantile = readParameter(node, operation, ['quantile_over_time']);
  if (quantile !== undefined && quantile > 1) refuse('parse error: a quantile lies between 0 and 1.');
  const [range] = all(node, 'Range').map((brackets) => BigInt(readDuration(child(brackets, 'Duration'))));
  if (!range) refuse('parse error: a range must be longer than zero.');
  return { kind: 'range', operation, logs: readLogs(node), range, unwrap, quantile, grouping };
}

function readUnwrap(node: Node): NonNullable<RangeQuery['unwrap']> {
  const inner = find(node, 'UnwrapExpr');
  if (inner) {
    const unwrap = readUnwrap(inner);
    return { ...unwrap, filters: [...unwrap.filters, ...readStage(child(node, 'LabelFilter'))] };
  }
  const conversion = find(node, 'ConvOp');
  if (conversion) oneOf(['duration', 'duration_seconds'], conversion);
  return { label: child(node, 'Identifier').text, unit: conversion ? 'duration' : 'number', filters: [] };
}

function readAggregation(node: Node): Aggregation {
  const operation = oneOf(AGGREGATIONS, child(node, 'VectorOp'));
  const count = readParameter(node, operation, ['topk', 'bottomk']);
  if (count !== undefined && !(Number.isInteger(count) && count > 0)) {
    refuse(`parse error: ${operation} needs a whole number above zero.`);
  }
  const grouping = readGrouping(node);
  if (grouping && operation.startsWith('sort')) refuse(`parse error: ${operation} takes no grouping.`);
  const of = readMetric(child(node, 'MetricExpr'));
  return { kind: 'aggregation', operation, of, count, grouping: grouping ?? { mode: 'by', labels: [] } };
}

interface Terms {
  operands: Node[];
  operators: Operator[];
}

/**
 * Flattens a run of binary operators into lists of operands and operators. The grammar ignores precedence, so
 * `byPrecedence` has to group them again.
 */
function flattenOperators(node: Node): Terms {
  const modifier = find(node, 'BinOpModifier');
  const operator = oneOf(OPERATORS, child(node, 1));
  if (modifier?.text) unsupported(modifier.text);
  const sides = [child(node, 0), child(node, -1)].map((side): Terms => {
    const unbracketed = find(child(side, 0), 'BinOpExpr');
    return unbracketed ? flattenOperators(unbracketed) : { operands: [side], operators: [] };
  });
  return {
    operands: sides.flatMap(({ operands }) => operands),
    operators: sides.flatMap(({ operators }, index) => (index === 0 ? [...operators, operator] : operators)),
  };
}

function byPrecedence({ operands, operators }: Terms): MetricQuery {
  for (const level of LOOSEST_FIRST) {
    const at = level.includes('^') ? operators.indexOf('^') : operators.findLastIndex((one) => level.includes(one));
    const operator = operators[at];
    if (!operator) continue;
    const left = byPrecedence({ operands: operands.slice(0, at + 1), operators: operators.slice(0, at) });
    const right = byPrecedence({ operands: operands.slice(at + 1), operators: operators.slice(at + 1) });
    return { kind: 'arithmetic', operator, left, right };
  }
  return readMetric(operands[0] ?? refuse('parse error: an operator lacks a value.'));
}
