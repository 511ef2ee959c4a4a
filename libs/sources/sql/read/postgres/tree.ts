// Turns the parser's statement into the guard's `Query`. Any clause that is not understood is refused.
import type * as pg from 'libpg-query';
import { words } from '../guard/grammar.ts';
import { naturalJoin, notARead, unsupported } from '../guard/refusals.ts';
import { nodeKind, refuseAny } from '../guard/syntax.ts';
import { single } from '../guard/tree.ts';
import type { Alias, Body, Cte, Output, Query, FromItem } from '../guard/tree.ts';
import { builtInName, expressionReader, namesOf, type Reading } from './expressions.ts';

const SAMPLING = words('system bernoulli');

export function toQuery(statement: pg.Node | undefined, reading: Reading): Query {
  const all = expressionReader(reading, queryIn);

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
    if (!('CommonTableExpr' in node)) throw unsupported(nodeKind(node));
    const { ctename = '', aliascolnames, ctequery, search_clause, cycle_clause } = node.CommonTableExpr;
    refuseAny({ SEARCH: search_clause, CYCLE: cycle_clause });
    return { name: ctename, columns: namesOf(aliascolnames), query: queryIn(ctequery) };
  }

  function body({ larg, rarg, valuesLists, op: _op, all: _all, ...select }: pg.SelectStmt): Body {
    if (larg && rarg) return { kind: 'set', arms: [query(larg), query(rarg)] };
    if (valuesLists) {
      const cell = (node: pg.Node, index: number): Output => ({
        name: `column${index + 1}`,
        value: single(all(node)),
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
    if (!('ResTarget' in node)) throw unsupported(nodeKind(node));
    const { name, val } = node.ResTarget;
    return { name: name ?? defaultName(val), value: single(all(val)) };
  }

  function source(node: pg.Node | undefined): FromItem {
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
    if (!node || !('JoinExpr' in node)) throw unsupported(nodeKind(node ?? 'FROM'));

    const { larg, rarg, quals, usingClause, isNatural, alias, join_using_alias } = node.JoinExpr;
    if (isNatural) throw naturalJoin();
    refuseAny({ '(… JOIN …) AS name': alias, 'USING (…) AS name': join_using_alias });
    return { kind: 'join', left: source(larg), right: source(rarg), on: all(quals), using: namesOf(usingClause) };
  }

  function sample({ relation, method, args, repeatable }: pg.RangeTableSample): FromItem {
    if (!SAMPLING.has(builtInName(method))) throw unsupported(`TABLESAMPLE ${builtInName(method)}`);
    if (all([args, repeatable]).some(({ kind }) => kind !== 'value')) throw unsupported('TABLESAMPLE (expression)');
    return source(relation);
  }

  function functionSource({ functions = [], alias, is_rowsfrom, coldeflist = [] }: pg.RangeFunction): FromItem {
    refuseAny({ 'ROWS FROM': is_rowsfrom });
    const called = defaultName(functions.flatMap(itemsOf)[0]) ?? '';
    const { name, columns } = aliasOf(alias) ?? { name: called, columns: [] };
    columns.push(...coldeflist.flatMap((one) => ('ColumnDef' in one && one.ColumnDef.colname) || []));
    const call = single(all([functions, coldeflist]));
    if (call.kind === 'member' && call.notation === 'values') {
      const [key = 'key', value = 'value', ...others] = columns;
      const values = [{ kind: 'shape', of: call.of } as const];
      return { kind: 'function', call, alias: { name, columns: [key, value, ...others] }, values };
    }
    const isScalar = called === 'generate_series' && columns.length === 0;
    return { kind: 'function', call, alias: { name, columns: isScalar ? [name] : columns } };
  }

  return queryIn(statement);
}

const itemsOf = (node: pg.Node): pg.Node[] => ('List' in node && node.List.items) || [];

function aliasOf(alias: pg.Alias | undefined): Alias | undefined {
  return alias && { name: alias.aliasname ?? '', columns: namesOf(alias.colnames) };
}

function defaultName(node: pg.Node | undefined): string | undefined {
  if (!node) return undefined;
  if ('ColumnRef' in node) return namesOf(node.ColumnRef.fields).at(-1);
  if ('FuncCall' in node) return namesOf(node.FuncCall.funcname).at(-1);
  return 'TypeCast' in node ? defaultName(node.TypeCast.arg) : undefined;
}
