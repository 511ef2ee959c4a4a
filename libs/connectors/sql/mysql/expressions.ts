import { words, type Token } from '../guard/grammar.ts';
import { functionNotAllowed, unsupported, wildcard } from '../guard/refusals.ts';
import { expressionsIn, kindOf, type NodeRules } from '../guard/syntax.ts';
import type { Expression, Query } from '../guard/tree.ts';
import { argumentsOf, expressionOf, isFlag } from './flags.ts';
import type * as my from './nodes.ts';

const OPERATIONS = words(`Nested UnaryOp IsNull IsNotNull IsTrue IsNotTrue IsFalse IsNotFalse IsUnknown IsNotUnknown
  In Between Like RLike AnyOp AllOp MemberOf Case Cast Convert Collate Extract Ceil Floor Position Substring Trim
  Interval Tuple AtTimeZone`);
const CONTAINERS = words(`List Unnamed Expr Expressions OrderBy WindowSpec Preceding Following Rollup
  LimitOffset OffsetCommaLimit JsonReturningClause`);
const INERT = words(`span data_type charset collation field leading_field compare_op NamedWindow case_token end_token`);

/** Their first argument is a keyword, such as MINUTE. */
const TAKE_A_UNIT = words('timestampadd timestampdiff get_format');

/** Column names ignore case. Beyond ASCII, servers differ, so there a name must be spelled exactly. */
export const columnKey = (name: string): string => name.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** The indexes of the tokens that a stand-in took the place of. Adjacent strings are read as one. */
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

  function call({ name: parts, ...operands }: my.Call): Expression[] {
    const name = parts.map(({ Identifier }) => Identifier.value.toLowerCase()).join('.');
    // In quotes, a built-in's name can mean a stored function.
    if (parts.length === 1 && parts[0]?.Identifier.quote_style) throw functionNotAllowed(`\`${name}\``);

    const args = argumentsOf(operands);
    if (name !== 'count' && args.some(({ Unnamed }) => Unnamed === 'Wildcard')) throw wildcard();
    const first = expressionOf(args[0]);
    if (TAKE_A_UNIT.has(name) && first?.Identifier) args.shift();

    const usesNamedWindow = Boolean(operands.over?.NamedWindow ?? operands.over?.WindowSpec?.window_name);
    return [{ kind: 'call', name, operands: all(operands), usesNamedWindow, takesFlag: isFlag(first, spelling) }];
  }

  const rules: NodeRules = {
    operations: OPERATIONS,
    containers: CONTAINERS,
    inert: INERT,
    special: {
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
      // After any other word, the server takes the word for a column and the string for its alias.
      TypedString({ data_type: type, value }: { data_type: string | object; value: { value: unknown } }) {
        if (!['Date', 'Time', 'Timestamp'].includes(kindOf(type))) throw unsupported(`${kindOf(type)} '…'`);
        return values(value);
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
