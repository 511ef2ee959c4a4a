import type * as pg from 'libpg-query';
import { words } from '../guard/grammar.ts';
import { naturalJoin, notARead, unsupported, wildcard } from '../guard/refusals.ts';
import { expressionsIn, kindOf, refuseAny, type NodeRules } from '../guard/syntax.ts';
import { operation } from '../guard/tree.ts';
import type { Alias, Body, Cte, Expression, Output, Query, Source } from '../guard/tree.ts';
import { isFlag } from './flags.ts';
import { TYPES } from './functions.ts';

const OPERATIONS = words(`TypeCast CollateClause CaseExpr CoalesceExpr MinMaxExpr NullTest BooleanTest RowExpr
  A_ArrayExpr GroupingFunc JsonFuncExpr JsonIsPredicate JsonObjectConstructor JsonArrayConstructor JsonObjectAgg
  JsonArrayAgg JsonParseExpr JsonScalarExpr JsonSerializeExpr`);
const CONTAINERS = words(`List CaseWhen SortBy GroupingSet WindowDef A_Indices NamedArgExpr ColumnDef JsonKeyValue
  JsonValueExpr JsonArgument`);
const SAMPLING = words('system bernoulli');
const CLOCK = /^SVFOP_(CURRENT_(DATE|TIME)|LOCALTIME)/;

/** `tokenAt` gives the index of the token at a byte offset. */
export function toQuery(statement: pg.Node | undefined, tokenAt: (offset: number) => number): Query {
  const value = ({ location = 0 }: { location?: number }): Expression[] =>
    location < 0 ? [] : [{ kind: 'value', token: tokenAt(location) }];

  const rules: NodeRules = {
    operations: OPERATIONS,
    containers: CONTAINERS,
    inert: words('collname'),
    special: {
      A_Const: value,
      ParamRef: value,
      ColumnRef: ({ fields }: pg.ColumnRef) => [{ kind: 'column', path: namesOf(fields) }],
      BoolExpr: ({ args }: pg.BoolExpr) => [{ kind: 'logic', operands: all(args) }],
      A_Expr({ name, ...operands }: pg.A_Expr) {
        requireBuiltIn(name);
        return [operation(all(operands))];
      },
      FuncCall({ funcname, ...operands }: pg.FuncCall) {
        const usesNamedWindow = Boolean(operands.over?.name ?? operands.over?.refname);
        const takesFlag = isFlag(operands.args?.[0]);
        return [{ kind: 'call', name: builtInName(funcname), operands: all(operands), usesNamedWindow, takesFlag }];
      },
      SubLink({ subLinkType, subselect, operName, testexpr }: pg.SubLink) {
        requireBuiltIn(operName);
        const kind = subLinkType === 'EXISTS_SUBLINK' ? 'exists' : 'subquery';
        return [operation([...all(testexpr), { kind, query: queryIn(subselect) }])];
      },
      A_Indirection(node: pg.A_Indirection) {
        // `(x).name` calls any function of that name.
        if (node.indirection?.some((step) => !('A_Indices' in step))) throw unsupported('(value).field');
        return [operation(all(node))];
      },
      SQLValueFunction({ op }: pg.SQLValueFunction) {
        if (!CLOCK.test(String(op))) throw unsupported(String(op).replace('SVFOP_', ''));
        return [];
      },
      typeName({ names }: pg.TypeName) {
        if (!TYPES.has(builtInName(names))) throw unsupported(`CAST(… AS ${builtInName(names)})`);
        return [];
      },
    },
  };
  const all = (json: unknown): Expression[] => expressionsIn(json, rules);

  function queryIn(node: pg.Node | undefined): Query {
    if (!node || !('SelectStmt' in node)) throw notARead();
    return query(node.SelectStmt);
  }

  function query(node: pg.SelectStmt): Query {
    const { withClause, sortClause, limitCount, limitOffset, limitOption: _, ...rest } = node;
    if (node.intoClause ?? node.lockingClause) throw notARead();
    return {
      ctes: (withClause?.ctes ?? []).map(cte),
      recursive: withClause?.recursive ?? false,
      body: body(rest),
      order: all(sortClause),
      limits: all([limitCount, limitOffset]),
    };
  }

  function cte(node: pg.Node): Cte {
    if (!('CommonTableExpr' in node)) throw unsupported(kindOf(node));
    const { ctename = '', aliascolnames, ctequery, search_clause, cycle_clause } = node.CommonTableExpr;
    refuseAny({ SEARCH: search_clause, CYCLE: cycle_clause });
    return { name: ctename, columns: namesOf(aliascolnames), query: queryIn(ctequery) };
  }

  function body({ larg, rarg, valuesLists, op: _op, all: _all, ...select }: pg.SelectStmt): Body {
    if (larg && rarg) return { kind: 'set', arms: [query(larg), query(rarg)] };
    if (valuesLists) {
      const cell = (node: pg.Node, index: number): Output => ({
        name: `column${index + 1}`,
        value: operation(all(node)),
      });
      return { kind: 'values', rows: valuesLists.map((row) => itemsOf(row).map(cell)) };
    }
    const { targetList, fromClause, whereClause, groupClause, distinctClause, havingClause, windowClause, ...rest } =
      select;
    refuseAny({ ...rest, groupDistinct: false });
    return {
      kind: 'select',
      outputs: (targetList ?? []).map(output),
      from: (fromClause ?? []).map(source),
      where: all(whereClause),
      keys: all([groupClause, distinctClause]),
      having: all(havingClause),
      windows: all(windowClause),
    };
  }

  function output(node: pg.Node): Output {
    if (!('ResTarget' in node)) throw unsupported(kindOf(node));
    const { name, val } = node.ResTarget;
    return { name: name ?? defaultName(val), value: operation(all(val)) };
  }

  function source(node: pg.Node | undefined): Source {
    if (node && 'RangeVar' in node) {
      const { catalogname, schemaname, relname, alias } = node.RangeVar;
      const path = [catalogname, schemaname, relname].filter((part) => part !== undefined);
      return { kind: 'table', path, alias: aliasOf(alias) };
    }
    if (node && 'RangeSubselect' in node) {
      const { subquery, alias, lateral = false } = node.RangeSubselect;
      return { kind: 'derived', query: queryIn(subquery), alias: aliasOf(alias), lateral };
    }
    if (node && 'RangeTableSample' in node) return sample(node.RangeTableSample);
    if (node && 'RangeFunction' in node) return functionSource(node.RangeFunction);
    if (!node || !('JoinExpr' in node)) throw unsupported(kindOf(node ?? 'FROM'));

    const { larg, rarg, quals, usingClause, isNatural, alias, join_using_alias } = node.JoinExpr;
    if (isNatural) throw naturalJoin();
    refuseAny({ '(… JOIN …) AS name': alias, 'USING (…) AS name': join_using_alias });
    return { kind: 'join', left: source(larg), right: source(rarg), on: all(quals), using: namesOf(usingClause) };
  }

  function sample({ relation, method, args, repeatable }: pg.RangeTableSample): Source {
    if (!SAMPLING.has(builtInName(method))) throw unsupported(`TABLESAMPLE ${builtInName(method)}`);
    if (all([args, repeatable]).some(({ kind }) => kind !== 'value')) throw unsupported('TABLESAMPLE (expression)');
    return source(relation);
  }

  function functionSource({ functions = [], alias, is_rowsfrom, coldeflist = [] }: pg.RangeFunction): Source {
    refuseAny({ 'ROWS FROM': is_rowsfrom });
    const called = defaultName(functions.flatMap(itemsOf)[0]) ?? '';
    const { name, columns } = aliasOf(alias) ?? { name: called, columns: [] };
    columns.push(...coldeflist.flatMap((one) => ('ColumnDef' in one && one.ColumnDef.colname) || []));
    const isScalar = called === 'generate_series' && columns.length === 0;
    return {
      kind: 'function',
      call: operation(all([functions, coldeflist])),
      alias: { name, columns: isScalar ? [name] : columns },
    };
  }

  return queryIn(statement);
}

const itemsOf = (node: pg.Node): pg.Node[] => ('List' in node && node.List.items) || [];

function namesOf(nodes: pg.Node[] = []): string[] {
  return nodes.map((node) => {
    if (!('String' in node)) throw wildcard();
    return node.String.sval ?? '';
  });
}

const builtInName = (nodes?: pg.Node[]): string =>
  namesOf(nodes)
    .join('.')
    .replace(/^pg_catalog\./, '');

function requireBuiltIn(operator: pg.Node[] = []): void {
  if (operator.length > 1) throw unsupported('OPERATOR()');
}

function aliasOf(alias: pg.Alias | undefined): Alias | undefined {
  return alias && { name: alias.aliasname ?? '', columns: namesOf(alias.colnames) };
}

function defaultName(node: pg.Node | undefined): string | undefined {
  if (!node) return undefined;
  if ('ColumnRef' in node) return namesOf(node.ColumnRef.fields).at(-1);
  if ('FuncCall' in node) return namesOf(node.FuncCall.funcname).at(-1);
  return 'TypeCast' in node ? defaultName(node.TypeCast.arg) : undefined;
}
