// Converts the parser's expression nodes into the guard's `Expression` type.
import { words, type Token } from '../guard/grammar.ts';
import { functionNotAllowed, unsupported, wildcard } from '../guard/refusals.ts';
import { expressionsIn, nodeKind, type NodeRules } from '../guard/syntax.ts';
import { member, operation, single, TODAY, type Expression, type Query } from '../guard/tree.ts';
import { argumentsOf, expressionOf, isFlag } from './flags.ts';
import type * as my from './nodes.ts';

const OPERATIONS = words(`UnaryOp IsTrue IsNotTrue IsFalse IsNotFalse IsUnknown IsNotUnknown
  In Between Like RLike AnyOp AllOp MemberOf Case Convert Collate Extract Ceil Floor Position Substring Trim
  Interval Tuple AtTimeZone`);
const CONTAINERS = words(`Nested List Unnamed Expr Expressions OrderBy WindowSpec Preceding Following Rollup
  LimitOffset OffsetCommaLimit JsonReturningClause`);
const INERT = words(`span data_type charset collation field leading_field compare_op NamedWindow case_token end_token`);

/** Functions whose first argument is a keyword, such as MINUTE. */
const TAKE_A_UNIT = words('timestampadd timestampdiff get_format');

const JSON_PARTS = words('json_extract json_value json_query');
const SAME_JSON = words('json_unquote json_pretty');
const JSON_SHAPES = words('json_keys json_length json_depth json_type json_valid json_contains_path');
const CLOCKS = words('now sysdate current_timestamp localtime localtimestamp from_unixtime timestamp');
const DAYS = words('last_day makedate from_days');

/**
 * Lower-cases the ASCII letters of a column's name, because column names ignore case. Servers differ on other letters,
 * so those letters must be written exactly.
 */
export const columnKey = (name: string): string => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/**
 * Returns the token indexes in a stand-in, which is the placeholder that the parser sees for a value (`stand-ins.ts`).
 * There may be several, because adjacent strings are read as one.
 */
export const indexesIn = (standIn: unknown): number[] => (JSON.stringify(standIn).match(/\d+/g) ?? []).map(Number);

export function expressionReader(tokens: Token[], query: (node: my.Query) => Query): (json: unknown) => Expression[] {
  const all = (json: unknown): Expression[] => expressionsIn(json, rules);
  const values = ({ value }: { value: unknown }): Expression[] =>
    indexesIn(value).map((token) => ({ kind: 'value', token }));
  const spelling = (standIn: unknown): string =>
    indexesIn(standIn)
      .map((index) => tokens[index]?.text)
      .join('');
  const column = (parts: my.Ident[]): Expression[] => [
    { kind: 'column', path: parts.map(({ value }, index) => (index === parts.length - 1 ? columnKey(value) : value)) },
  ];

  function call({ name: parts, over, ...operands }: my.Call): Expression[] {
    const name = parts.map(({ Identifier }) => Identifier.value.toLowerCase()).join('.');
    // A built-in function's name in quotes can refer to a stored function instead.
    if (parts.length === 1 && parts[0]?.Identifier.quote_style) throw functionNotAllowed(`\`${name}\``);

    const args = argumentsOf(operands);
    if (name !== 'count' && args.some(({ Unnamed }) => Unnamed === 'Wildcard')) throw wildcard();
    const first = expressionOf(args[0]);
    if (TAKE_A_UNIT.has(name) && first?.Identifier) args.shift();

    const usesNamedWindow = Boolean(over?.NamedWindow ?? over?.WindowSpec?.window_name);
    const given = all(operands);
    const made: Expression = {
      kind: 'call',
      name,
      operands: given,
      window: all(over),
      usesNamedWindow,
      takesFlag: isFlag(first, spelling),
    };
    const [of, ...others] = given;
    if (!of && (name === 'curdate' || name === 'current_date')) return [TODAY];
    if (DAYS.has(name)) return [{ kind: 'time', type: 'date', of: made }];
    if (CLOCKS.has(name)) return [{ kind: 'time', type: 'timestamp', of: made }];
    // CONVERT_TZ names its own time zone, so its result is treated as an instant.
    if (name === 'convert_tz') return [{ kind: 'time', type: 'instant', of: made }];
    if (!of) return [made];
    if (JSON_PARTS.has(name)) return [member(of, 'path', others)];
    if (JSON_SHAPES.has(name))
      return [{ kind: 'shape', of: others.length === 1 ? member(of, 'path', others) : single(given) }];
    if (others.length > 0) return [made];
    if (name === 'isnull') return [{ kind: 'presence', of }];
    if (name === 'date') return [{ kind: 'time', type: 'date', of }];
    return [SAME_JSON.has(name) ? member(of) : made];
  }

  function cast({ data_type: type, ...rest }: { data_type: string | Record<string, unknown> }): Expression[] {
    const of = single(all(rest));
    if (type === 'Date') return [{ kind: 'time', type: 'date', of }];
    if (nodeKind(type) === 'Datetime') return [{ kind: 'time', type: 'timestamp', of }];
    const isWhole = type === 'JSON' || (typeof type === 'object' && type.Char === null);
    return [isWhole ? member(of) : operation([of])];
  }

  const presence = (node: unknown): Expression[] => [{ kind: 'presence', of: single(all(node)) }];

  const rules: NodeRules = {
    operations: OPERATIONS,
    containers: CONTAINERS,
    inert: INERT,
    isFlag: (node: my.Expression) => !node.Nested && isFlag(node, spelling),
    special: {
      Cast: cast,
      IsNull: presence,
      IsNotNull: presence,
      Identifier: (name: my.Ident) => column([name]),
      CompoundIdentifier: column,
      Function: call,
      Value: values,
      Separator: values,
      Subquery: (node: my.Query) => [{ kind: 'subquery', query: query(node) }],
      Exists: (node: { subquery: my.Query }) => [{ kind: 'exists', query: query(node.subquery) }],
      BinaryOp: ({ left, op, right }: { left: unknown; op: unknown; right: unknown }) => [
        { kind: op === 'And' || op === 'Or' ? 'logic' : 'operation', operands: all([left, right]) },
      ],
      // Only DATE, TIME and TIMESTAMP make a typed literal. The server reads any other word as a column, and the string
      // as that column's alias.
      TypedString({ data_type: type, value }: { data_type: string | object; value: { value: unknown } }) {
        if (!['Date', 'Time', 'Timestamp'].includes(nodeKind(type))) throw unsupported(`${nodeKind(type)} '…'`);
        return [{ kind: 'time', type: nodeKind(type) === 'Date' ? 'date' : 'timestamp', of: operation(values(value)) }];
      },
      Prefixed({ prefix, value }: { prefix: my.Ident; value: unknown }) {
        if (prefix.quote_style || !/^_(utf8(mb4)?|latin1|binary)$/i.test(prefix.value))
          throw unsupported(`${prefix.value} '…'`);
        return all(value);
      },
      QualifiedWildcard() {
        throw wildcard();
      },
    },
  };
  return all;
}
