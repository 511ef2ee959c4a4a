import type * as pg from 'libpg-query';
import { member, type Expression, type Member } from '../guard/tree.ts';

type Read = (node: pg.Node) => Expression;

/**
 * The functions that take a part of a JSON value, each with its notation. Names are matched without `json_` or
 * `jsonb_`.
 */
const PARTS: [RegExp, Member['notation']][] = [
  [/^(extract_path(_text)?|pretty|strip_nulls)$/, 'keys'],
  [/^path_query(_first|_array)?$/, 'path'],
  [/^array_elements(_text)?$/, 'items'],
  [/^each(_text)?$/, 'values'],
];
const SHAPES = /^(typeof|array_length|object_keys)$/;

/**
 * Converts a call that takes a part of a JSON value, or that gives only its keys, length or type. Returns undefined for
 * any other call.
 */
export function jsonCall(name: string, { args = [], func_variadic }: pg.FuncCall, read: Read): Expression | undefined {
  const [document, ...keys] = args;
  if (!document) return undefined;
  if (/^to_jsonb?$/.test(name) && keys.length === 0) return member(read(document));
  const action = /^jsonb?_(.*)/.exec(name)?.[1] ?? '';
  if (SHAPES.test(action) && keys.length === 0) return { kind: 'shape', of: read(document) };
  const notation = PARTS.find(([pattern]) => pattern.test(action))?.[1];
  // A call with named arguments is not converted, because the arguments may come in any order.
  if (!notation || [document, ...keys].some((node) => 'NamedArgExpr' in node)) return undefined;
  if (!func_variadic) return member(read(document), notation, keys.map(read));
  return keys.length === 1 && keys[0] ? alongArray(document, keys[0], read) : undefined;
}

export function jsonOperator(symbol: string, { kind, lexpr, rexpr }: pg.A_Expr, read: Read): Expression | undefined {
  if (kind !== 'AEXPR_OP' || !lexpr || !rexpr) return undefined;
  if (/^->>?$/.test(symbol)) return member(read(lexpr), 'keys', [read(rexpr)]);
  if (symbol === '?' && 'A_Const' in rexpr) return { kind: 'shape', of: read(lexpr) };
  return /^#>>?$/.test(symbol) ? alongArray(lexpr, rexpr, read) : undefined;
}

function alongArray(document: pg.Node, keys: pg.Node, read: Read): Expression {
  if ('A_ArrayExpr' in keys) return member(read(document), 'keys', (keys.A_ArrayExpr.elements ?? []).map(read));
  return member(read(document), 'array', [read(keys)]);
}
