// Compiles PromQL into a function of time. What the demo does not support is an error, never a wrong result.
import { parser } from '@prometheus-io/lezer-promql';
import {
  childAt,
  childNamed,
  parseDuration,
  convertTree,
  QueryError,
  unquote,
  unsupported,
  type Node,
} from '../syntax.ts';
import { aggregate, type Grouping } from './aggregation.ts';
import { call } from './functions.ts';
import { operate, type Operator } from './operators.ts';
import { overSteps, select, slice } from './selection.ts';
import { ExecutionError, parseValue, typed, type Expression, type Series } from './values.ts';

const LOOKBACK_MS = 300_000;
const SUBQUERY_STEP_MS = 60_000;
/** The most samples that one query may load. This is Prometheus's own default. */
const MAX_SAMPLES = 50_000_000;
/** Each selection counts as this many extra samples, so that a subquery with tiny steps also hits `MAX_SAMPLES`. */
const SAMPLES_PER_STEP = 100;

export interface Storage {
  series: Series[];
  /** The current time. Queries ignore later samples, as if they had not been scraped yet. */
  now: number;
}

export function parse(query: string): Node {
  const complain = (offset: number): string =>
    `1:${offset + 1}: parse error: unexpected ${query[offset] ? `"${query[offset]}"` : 'end of input'}`;
  return childAt(convertTree(parser.parse(query), query, complain), 0);
}

export function compile(query: string, storage: Storage): Expression {
  let loaded = 0;
  function spend(samples: number): void {
    if ((loaded += samples + SAMPLES_PER_STEP) <= MAX_SAMPLES) return;
    throw new ExecutionError('query processing would load too many samples into memory in query execution');
  }

  function read(series: Series[], from: number, to: number): Series[] {
    const found = slice(series, from, Math.min(to, storage.now));
    for (const { values } of found) spend(values.length);
    return found;
  }

  function build(node: Node): Expression {
    const argumentsOf = (): Expression[] => (childNamed(node, 'FunctionCallBody')?.children ?? []).map(build);
    switch (node.name) {
      case 'NumberDurationLiteral':
        return number(node.text);
      case 'StringLiteral':
        return { type: 'string', at: () => unquote(node.text) };
      case 'ParenExpr':
        return build(childAt(node, 0));
      case 'UnaryExpr':
        return operate(plain('*'), number(`${childAt(node, 0).text}1`), build(childAt(node, 1)));
      case 'BinaryExpr':
        // The parser reads `-2 ^ 2` as `(-2) ^ 2`, but Prometheus reads it as `-(2 ^ 2)`.
        if (node.text.startsWith('-') && childNamed(node, 'Pow')) throw unsupported('a sign before a power');
        return operate(parseOperator(node), build(childAt(node, 0)), build(childAt(node, -1)));
      case 'FunctionCall':
        return call(childAt(node, 0).text, argumentsOf());
      case 'AggregateExpr':
        return aggregate(childAt(node, 0).text.toLowerCase(), parseGrouping(node), argumentsOf());
      case 'VectorSelector':
        return latest(select(node, storage.series));
      case 'MatrixSelector':
        return range(node);
      case 'SubqueryExpr':
        return subquery(node);
      case 'OffsetExpr':
        return offset(node);
      default:
        throw unsupported(node.name === 'StepInvariantExpr' ? 'the @ modifier' : node.text);
    }
  }

  function latest(series: Series[]): Expression {
    return {
      type: 'vector',
      at: (time) =>
        read(series, time - LOOKBACK_MS, time).map(({ labels, values }) => ({ labels, value: values.at(-1) ?? NaN })),
    };
  }

  function range(node: Node): Expression {
    const selector = childAt(node, 0);
    if (selector.name !== 'VectorSelector')
      throw new QueryError('parse error: ranges only allowed for vector selectors');
    const [series, length] = [select(selector, storage.series), parseRange(childAt(node, 1))];
    return { type: 'matrix', at: (to) => ({ from: to - length, to, series: read(series, to - length, to) }) };
  }

  function subquery(node: Node): Expression {
    const samplesAt = typed('vector', build(childAt(node, 0)));
    const [length = 0, step = SUBQUERY_STEP_MS] = node.children.slice(1).map(parseRange);
    return {
      type: 'matrix',
      at(to) {
        const from = to - length;
        spend((length / step) * SAMPLES_PER_STEP);
        return { from, to, series: overSteps(samplesAt, (Math.floor(from / step) + 1) * step, to, step) };
      },
    };
  }

  function offset(node: Node): Expression {
    const operand = childAt(node, 0);
    const shift = parseSeconds(childAt(node, -1).text) * 1_000;
    // The parser applies the offset in `a / b offset 1h` to the whole quotient, but Prometheus applies it to `b`.
    if (operand.name === 'BinaryExpr' || operand.name === 'UnaryExpr') {
      const shifted = { ...node, children: node.children.with(0, childAt(operand, -1)) };
      return build({ ...operand, children: operand.children.with(-1, shifted) });
    }
    if (!/Selector$|^Subquery/.test(operand.name)) {
      throw new QueryError('parse error: offset modifier must be preceded by a selector or a subquery');
    }
    const { type, at } = build(operand);
    return { type, at: (time: number) => at(time - shift) } as Expression;
  }

  return build(parse(query));
}

/** Parses a number, or a duration such as `5m`. A duration is returned in seconds. */
export function parseSeconds(text: string): number {
  const [, sign = '', digits = ''] = /^([+-]?)\s*(.*)$/s.exec(text) ?? [];
  const size = /^\d.*[smhdwy]$/.test(digits) ? parseDuration(digits) / 1_000 : parseValue(digits);
  if (Number.isNaN(size) && !/^nan$/i.test(digits)) throw unsupported(`the number ${text}`);
  return sign === '-' ? -size : size;
}

function number(text: string): Expression {
  const value = parseSeconds(text);
  return { type: 'scalar', at: () => value };
}

function parseRange({ text }: Node): number {
  const length = parseSeconds(text) * 1_000;
  if (length > 0) return length;
  throw new QueryError('parse error: duration must be greater than 0');
}

const namesOf = (list: Node | undefined): string[] =>
  (list?.children ?? []).map(({ name, text }) => (name === 'LabelName' ? text : unquote(text)));

function parseGrouping(node: Node): Grouping {
  const modifier = childNamed(node, 'AggregateModifier');
  return { keep: modifier?.children[0]?.name !== 'Without', names: namesOf(modifier?.children[1]) };
}

const plain = (symbol: string): Operator => ({ symbol, bool: false, matching: { keep: false, names: [] } });

function parseOperator(node: Node): Operator {
  const [first, ...modifiers] = node.children.slice(1, -1);
  const strange = modifiers.find(({ name }) => name !== 'BoolModifier' && name !== 'MatchingModifierClause');
  if (strange) throw unsupported(strange.text);
  const [kind, names, group, extra] = childNamed(node, 'MatchingModifierClause')?.children ?? [];
  return {
    symbol: first?.text.toLowerCase() ?? '',
    bool: childNamed(node, 'BoolModifier') !== undefined,
    matching: { keep: kind?.name === 'On', names: namesOf(names) },
    many: group && { side: group.name === 'GroupLeft' ? 'left' : 'right', extra: namesOf(extra) },
  };
}
