// Converts the parser's expression nodes into the guard's `Expression` type.
import type * as pg from 'libpg-query';
import { words } from '../guard/grammar.ts';
import { unsupported, wildcard } from '../guard/refusals.ts';
import { expressionsIn, type NodeRules } from '../guard/syntax.ts';
import {
  bareToken,
  member,
  operation,
  single,
  TODAY,
  type Expression,
  type Query,
  type TimeType,
} from '../guard/tree.ts';
import { isFlag } from './flags.ts';
import { TYPES } from './functions.ts';
import { jsonCall, jsonOperator } from './json.ts';

const OPERATIONS = words(`CollateClause CaseExpr CoalesceExpr MinMaxExpr BooleanTest RowExpr
  A_ArrayExpr GroupingFunc JsonFuncExpr JsonIsPredicate JsonObjectConstructor JsonArrayConstructor JsonObjectAgg
  JsonArrayAgg JsonParseExpr JsonScalarExpr JsonSerializeExpr`);
const CONTAINERS = words(`List CaseWhen SortBy GroupingSet WindowDef A_Indices NamedArgExpr ColumnDef JsonKeyValue
  JsonValueExpr JsonArgument`);
const CLOCK = /^SVFOP_(CURRENT_(DATE|TIME)|LOCALTIME)/;
/** A cast to one of these types keeps a JSON document whole, unless the type has a length, as in `varchar(10)`. */
const DOCUMENT_TYPES = words('json jsonb jsonpath text varchar');
const TIME_TYPES = new Map<string, TimeType>([
  ['date', 'date'],
  ['timestamp', 'timestamp'],
  ['timestamptz', 'instant'],
]);

export interface Reading {
  /** The index of the token at a byte offset. */
  tokenAt: (offset: number) => number;
  isDefinition: boolean;
}

export function expressionReader(
  { tokenAt, isDefinition }: Reading,
  query: (node: pg.Node | undefined) => Query,
): (json: unknown) => Expression[] {
  const all = (json: unknown): Expression[] => expressionsIn(json, rules);
  const one = (json: unknown): Expression => single(all(json));
  const value = ({ location = 0 }: { location?: number }): Expression[] =>
    location < 0 ? [] : [{ kind: 'value', token: tokenAt(location) }];

  function requireBuiltIn(operator: pg.Node[] = []): void {
    if (operator.length > 1 && !isDefinition) throw unsupported('OPERATOR()');
  }

  function call({ funcname, over, ...operands }: pg.FuncCall): Expression {
    const name = builtInName(funcname);
    const { args = [] } = operands;
    const known = over ? undefined : jsonCall(name, operands, one);
    if (known) return known;
    if (name === 'date' && args.length === 1) return { kind: 'time', type: 'date', of: one(args) };
    const usesNamedWindow = Boolean(over?.name ?? over?.refname);
    const made: Expression = {
      kind: 'call',
      name,
      operands: all(operands),
      window: all(over),
      usesNamedWindow,
      takesFlag: isFlag(args[0]),
    };
    // AT TIME ZONE names its own time zone, so its result is treated as an instant.
    return name === 'timezone' ? { kind: 'time', type: 'instant', of: made } : made;
  }

  function cast({ arg, typeName }: pg.TypeCast): Expression {
    const [of] = all([arg, { typeName }]);
    const name = builtInName(typeName?.names);
    const type = TIME_TYPES.get(name);
    if (!of) return operation([]);
    if (type) return { kind: 'time', type, of };
    const isWhole = DOCUMENT_TYPES.has(name) && !typeName?.typmods && (!typeName?.arrayBounds || of.kind === 'value');
    return isWhole ? member(of) : operation([of]);
  }

  const rules: NodeRules = {
    operations: OPERATIONS,
    containers: CONTAINERS,
    inert: words('collname'),
    isFlag,
    special: {
      A_Const: value,
      ParamRef: value,
      ColumnRef: ({ fields }: pg.ColumnRef) => [{ kind: 'column', path: namesOf(fields) }],
      BoolExpr: ({ args }: pg.BoolExpr) => [{ kind: 'logic', operands: all(args) }],
      NullTest: ({ arg }: pg.NullTest) => [{ kind: 'presence', of: one(arg) }],
      TypeCast: (node: pg.TypeCast) => [cast(node)],
      FuncCall: (node: pg.FuncCall) => [call(node)],
      A_Expr({ name, ...operands }: pg.A_Expr) {
        requireBuiltIn(name);
        return [jsonOperator(builtInName(name), operands, one) ?? operation(all(operands))];
      },
      SubLink({ subLinkType, subselect, operName, testexpr }: pg.SubLink) {
        requireBuiltIn(operName);
        const kind = subLinkType === 'EXISTS_SUBLINK' ? 'exists' : 'subquery';
        const inner: Expression = { kind, query: query(subselect) };
        return [subLinkType === 'EXPR_SUBLINK' ? inner : operation([...all(testexpr), inner])];
      },
      A_Indirection({ arg, indirection = [] }: pg.A_Indirection) {
        // `(x).name` is refused, because it can call any function that has that name.
        if (indirection.some((step) => !('A_Indices' in step))) throw unsupported('(value).field');
        const keys = indirection.map(one);
        const isSlice = indirection.some((step) => 'A_Indices' in step && step.A_Indices.is_slice);
        const isFixed = !isSlice && keys.every((key) => bareToken(key) !== undefined);
        return [isFixed ? member(one(arg), 'keys', keys) : operation([one(arg), ...keys])];
      },
      SQLValueFunction({ op }: pg.SQLValueFunction) {
        if (!CLOCK.test(String(op)) && !isDefinition) throw unsupported(String(op).replace('SVFOP_', ''));
        return op === 'SVFOP_CURRENT_DATE' ? [TODAY] : [];
      },
      typeName({ names }: pg.TypeName) {
        if (!TYPES.has(builtInName(names)) && !isDefinition) throw unsupported(`CAST(… AS ${builtInName(names)})`);
        return [];
      },
    },
  };
  return all;
}

export function namesOf(nodes: pg.Node[] = []): string[] {
  return nodes.map((node) => {
    if (!('String' in node)) throw wildcard();
    return node.String.sval ?? '';
  });
}

export const builtInName = (nodes?: pg.Node[]): string =>
  namesOf(nodes)
    .join('.')
    .replace(/^pg_catalog\./, '');
