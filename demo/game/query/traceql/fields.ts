import {
  childAt,
  parseDuration,
  lookUp,
  ORDERINGS,
  compilePattern,
  QueryError,
  unquote,
  unsupported,
  type Node,
} from '../syntax.ts';
import { spanIdOf, type Span, type Trace, type Value } from './spans.ts';

/**
 * A value that a query reads from a span. Durations are in nanoseconds. `read` returns undefined for an attribute that
 * the span lacks.
 */
export interface Field {
  /** The field's type. It is absent for an attribute, whose type can differ from span to span. */
  type?: 'string' | 'number' | 'boolean' | 'status' | 'kind' | 'nil';
  read: (span: Span, trace: Trace) => Value | undefined;
}

/** The fields that a query names, by the key under which a search reports them. */
export type Mentions = Map<string, Field>;

const NANOS = 1e6;

export const INTRINSICS: Record<string, Field> = {
  name: { type: 'string', read: ({ name }) => name },
  kind: { type: 'kind', read: ({ kind }) => kind },
  duration: { type: 'number', read: ({ ms }) => ms * NANOS },
  status: { type: 'status', read: ({ error }) => (error === undefined ? 'unset' : 'error') },
  statusMessage: { type: 'string', read: ({ error }) => error ?? '' },
  rootName: { type: 'string', read: (_, { spans }) => spans[0].name },
  rootServiceName: { type: 'string', read: (_, { service }) => service },
  traceDuration: { type: 'number', read: (_, { spans }) => spans[0].ms * NANOS },
  'trace:id': { type: 'string', read: (_, { id }) => id },
  'span:id': { type: 'string', read: (span, trace) => spanIdOf(trace, span) },
};
const ALIASES: Record<string, string> = {
  'trace:rootName': 'rootName',
  'trace:rootService': 'rootServiceName',
  'trace:duration': 'traceDuration',
};
const COMPARISONS: typeof ORDERINGS = { ...ORDERINGS, '=': (a, b) => a === b };

export function compileField(node: Node, mentions: Mentions): Field {
  const first = childAt(node, 0);
  if (node.children.length > 1) return binary(node, mentions);
  if (first.name === 'Static') return constant(first.text);
  if (first.name !== 'FieldExpression') return named(first.text, mentions);

  const inner = compileField(first, mentions);
  if (node.text.startsWith('(')) return inner;
  if (!node.text.startsWith('!') || first.children.length > 1) throw unsupported(`the expression ${node.text}`);
  return { type: 'boolean', read: (span, trace) => inner.read(span, trace) === false };
}

export function constant(text: string): Field {
  const of = (type: Field['type'], value?: Value): Field => ({ type, read: () => value });
  if (/^["`]/.test(text)) return of('string', unquote(text));
  if (/^[\d.]+$/.test(text)) return of('number', Number(text));
  if (/^\d/.test(text)) return of('number', parseDuration(text) * NANOS);
  if (/^(true|false)$/.test(text)) return of('boolean', text === 'true');
  if (/^(ok|error|unset)$/.test(text)) return of('status', text);
  if (/^(server|client|consumer|producer|internal|unspecified)$/.test(text)) return of('kind', text);
  if (text === 'nil') return of('nil');
  throw unsupported(`the value ${text}`);
}

export function named(text: string, mentions: Mentions): Field {
  const [, scope, name] = /^(\w*)\.(.+)$/.exec(text) ?? [];
  if (name === undefined) {
    const key = ALIASES[text] ?? text.replace(/^span:(?!id$)/, '');
    const field = lookUp(INTRINSICS, key, 'intrinsic');
    mentions.set(key, field);
    return field;
  }
  if (scope && scope !== 'span' && scope !== 'resource') throw unsupported(`the scope ${scope}`);
  const key = name.replaceAll('"', '');
  const read: Field['read'] = ({ attributes }, { service }) => {
    if (scope !== 'span' && key === 'service.name') return service;
    return scope !== 'resource' && Object.hasOwn(attributes, key) ? attributes[key] : undefined;
  };
  mentions.set(key, { read });
  return { read };
}

function binary(node: Node, mentions: Mentions): Field {
  const [left, right] = [compileField(childAt(node, 0), mentions), compileField(childAt(node, 2), mentions)];
  const test = compileTest(childAt(node, 1).text, left, right, childAt(node, 2));
  if (left.type && right.type && right.type !== 'nil' && left.type !== right.type) {
    throw new QueryError(`binary operations must operate on the same type: ${node.text}`);
  }
  return { type: 'boolean', read: (span, trace) => test(left.read(span, trace), right.read(span, trace)) };
}

/**
 * Compiles a binary operator. A comparison with a missing attribute, or between values of different types, is false
 * whatever its operator.
 */
function compileTest(symbol: string, left: Field, right: Field, operand: Node): (a?: Value, b?: Value) => boolean {
  if (symbol === '&&') return (a, b) => a === true && b === true;
  if (symbol === '||') return (a, b) => a === true || b === true;
  if (symbol.endsWith('~')) {
    if (childAt(childAt(operand, 0), 0).name !== 'String') throw unsupported('a pattern that is not a string');
    const pattern = compilePattern(unquote(operand.text));
    return (a) => typeof a === 'string' && pattern.matches(a) === (symbol === '=~');
  }
  const compare = lookUp(COMPARISONS, symbol, 'operator');
  if (left.type === 'nil' || right.type === 'nil') return compare;
  return (a, b) => a !== undefined && typeof a === typeof b && compare(a, b);
}

export const comparisonOf = (symbol: string): ((a: Value | undefined, b: Value | undefined) => boolean) =>
  lookUp(COMPARISONS, symbol, 'operator');
