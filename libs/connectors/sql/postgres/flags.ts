import type * as pg from 'libpg-query';
import { words } from '../guard/grammar.ts';
import { kindOf } from '../guard/syntax.ts';

const TESTS = words('NullTest BooleanTest BoolExpr');
const COMPARISONS = words('= <> < <= > >= ~ ~* !~ !~* ~~ ~~* !~~ !~~*');

/** Whether an expression can only be 0, 1 or NULL, or a truth value that is cast to one. */
export function isFlag(node: pg.Node | undefined): boolean {
  if (!node) return false;
  if ('A_Const' in node) {
    const { isnull = false, ival } = node.A_Const;
    return isnull || (ival !== undefined && [0, 1].includes(ival.ival ?? 0));
  }
  if ('TypeCast' in node) return isFlag(node.TypeCast.arg);
  if ('CaseWhen' in node) return isFlag(node.CaseWhen.result);
  if ('CaseExpr' in node) {
    const { args = [], defresult } = node.CaseExpr;
    return args.every(isFlag) && (!defresult || isFlag(defresult));
  }
  if (!('A_Expr' in node)) return TESTS.has(kindOf(node));
  // NULLIF is stored as the comparison `=`, and `~` with nothing to its left inverts bits.
  const { kind, lexpr, name: [operator] = [] } = node.A_Expr;
  const symbol = operator && 'String' in operator ? operator.String.sval : undefined;
  return kind !== 'AEXPR_NULLIF' && lexpr !== undefined && COMPARISONS.has(symbol ?? '');
}
