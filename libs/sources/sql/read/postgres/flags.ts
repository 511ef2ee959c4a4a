// Recognizes expressions that are only ever true or false. The sum of such an expression only counts rows, and so
// reveals no personal value.
import type * as pg from 'libpg-query';
import { words } from '../guard/grammar.ts';
import { nodeKind } from '../guard/syntax.ts';

const TESTS = words('NullTest BooleanTest BoolExpr');
const COMPARISONS = words('= <> < <= > >= ~ ~* !~ !~* ~~ ~~* !~~ !~~* ? ?| ?& @> <@ @? @@');
const PREDICATES = words('starts_with regexp_like jsonb_exists jsonb_path_exists jsonb_path_match');

/** Whether an expression can only be 0, 1, NULL or a truth value, with or without a cast. */
export function isFlag(node: pg.Node | undefined): boolean {
  if (!node) return false;
  if ('A_Const' in node) {
    const { isnull = false, ival, boolval } = node.A_Const;
    return isnull || boolval !== undefined || (ival !== undefined && [0, 1].includes(ival.ival ?? 0));
  }
  if ('TypeCast' in node) return isFlag(node.TypeCast.arg);
  if ('CoalesceExpr' in node) return (node.CoalesceExpr.args ?? []).every(isFlag);
  if ('SubLink' in node) return ['ANY_SUBLINK', 'ALL_SUBLINK'].includes(String(node.SubLink.subLinkType));
  if ('FuncCall' in node) return PREDICATES.has(symbolOf(node.FuncCall.funcname));
  if ('CaseExpr' in node) {
    const { args = [], defresult } = node.CaseExpr;
    return args.every((arm) => 'CaseWhen' in arm && isFlag(arm.CaseWhen.result)) && (!defresult || isFlag(defresult));
  }
  if (!('A_Expr' in node)) return TESTS.has(nodeKind(node));
  // Two things only look like comparisons. The parser stores NULLIF as `=`, and `~` with no left operand inverts bits.
  const { kind = '', lexpr, name } = node.A_Expr;
  if (kind.includes('BETWEEN')) return true;
  return kind !== 'AEXPR_NULLIF' && lexpr !== undefined && COMPARISONS.has(symbolOf(name));
}

function symbolOf([first]: pg.Node[] = []): string {
  return (first && 'String' in first && first.String.sval) || '';
}
