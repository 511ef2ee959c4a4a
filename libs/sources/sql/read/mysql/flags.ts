// Recognizes expressions that are only ever true or false. The sum of such an expression only counts rows, and so
// reveals no personal value.
import { words } from '../guard/grammar.ts';
import { nodeKind } from '../guard/syntax.ts';
import type * as my from './nodes.ts';

const TESTS = words('IsNull IsNotNull IsTrue IsNotTrue IsFalse IsNotFalse In Between Like RLike Exists');
const COMPARISONS = words('Eq NotEq Lt LtEq Gt GtEq Spaceship And Or Xor');
const PREDICATES = words('ISNULL REGEXP_LIKE JSON_CONTAINS JSON_OVERLAPS');

export function argumentsOf({ args }: Pick<my.Call, 'args'>): my.Argument[] {
  return (args !== 'None' && args.List?.args) || [];
}

export const expressionOf = (argument: my.Argument | undefined): my.Expression | undefined =>
  argument?.Unnamed === 'Wildcard' ? undefined : argument?.Unnamed?.Expr;

/** Whether an expression can only be 0, 1 or NULL. `spelling` gives a literal as it was written. */
export function isFlag(node: my.Expression | undefined, spelling: (standIn: unknown) => string): boolean {
  const holds = (inner: my.Expression | undefined): boolean => isFlag(inner, spelling);
  if (!node) return false;
  if (node.Nested) return holds(node.Nested);
  if (node.Value)
    return ['Null', 'Boolean'].includes(nodeKind(node.Value.value)) || /^[01]$/.test(spelling(node.Value.value));
  if (node.BinaryOp) return COMPARISONS.has(nodeKind(node.BinaryOp.op));
  if (node.UnaryOp) return node.UnaryOp.op === 'Not' && holds(node.UnaryOp.expr);
  if (node.Case) {
    const { conditions, else_result: otherwise } = node.Case;
    return conditions.every(({ result }) => holds(result)) && (!otherwise || holds(otherwise));
  }
  if (!node.Function) return TESTS.has(nodeKind(node));
  const name = node.Function.name.map(({ Identifier }) => Identifier.value.toUpperCase()).join('.');
  const given = argumentsOf(node.Function).map(expressionOf);
  if (name === 'IF') return given.slice(1).every(holds);
  return name === 'COALESCE' || name === 'IFNULL' ? given.every(holds) : PREDICATES.has(name);
}
