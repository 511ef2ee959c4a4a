// Turns the parser's statement into the guard's `Query`. Any clause that is not understood is refused.
import { words, type Token } from '../guard/grammar.ts';
import { naturalJoin, notARead, unsupported, wildcard } from '../guard/refusals.ts';
import { nodeKind, refuseAny } from '../guard/syntax.ts';
import { member, single } from '../guard/tree.ts';
import type { Alias, Body, Expression, Output, Query, FromItem } from '../guard/tree.ts';
import { columnKey, expressionReader, indexesIn } from './expressions.ts';
import { unquote } from './lexer.ts';
import type * as my from './nodes.ts';

/**
 * The supported joins. FULL JOIN is left out, because MySQL reads FULL as an alias and silently makes an inner join.
 */
const JOINS = words('Join Inner Left LeftOuter Right RightOuter CrossJoin StraightJoin');
const HARMLESS = { select_token: null, distinct: null, flavor: null, window_before_qualify: null };

export function toQuery(root: my.Query, tokens: Token[]): Query {
  const all = expressionReader(tokens, query);

  function query({ with: ctes, body: node, order_by, limit_clause, locks, ...rest }: my.Query): Query {
    if (locks.length > 0) throw notARead();
    refuseAny(rest);
    return {
      ctes: (ctes?.cte_tables ?? []).map((cte) => ({ ...aliasOf(cte.alias), query: query(cte.query) })),
      recursive: ctes?.recursive ?? false,
      body: body(node),
      order: all(order_by),
      limits: all(limit_clause),
    };
  }

  const arm = (node: my.Body): Query => ({ ctes: [], recursive: false, body: body(node), order: [], limits: [] });

  function body(node: my.Body): Body {
    if (node.Query) return { kind: 'set', arms: [query(node.Query)] };
    if (node.SetOperation) {
      if (node.SetOperation.op === 'Minus') throw unsupported('MINUS');
      return { kind: 'set', arms: [arm(node.SetOperation.left), arm(node.SetOperation.right)] };
    }
    if (node.Values) {
      const cell = (value: unknown, index: number): Output => ({
        name: `column_${index}`,
        value: single(all(value)),
      });
      return { kind: 'values', rows: node.Values.rows.map(({ content }) => content.map(cell)) };
    }
    if (!node.Select) throw notARead();

    const { projection, from, selection, group_by, having, named_window, ...rest } = node.Select;
    refuseAny({ ...rest, ...HARMLESS });
    return {
      kind: 'select',
      outputs: projection.map(output),
      from: from.filter((one) => !isDual(one)).map(joined),
      where: all(selection),
      keys: all(group_by),
      having: all(having),
      windows: all(named_window),
    };
  }

  function output({ UnnamedExpr: plain, ExprWithAlias: named }: my.Item): Output {
    if (!plain && !named) throw wildcard();
    const name = named?.alias ?? plain?.Identifier ?? plain?.CompoundIdentifier?.at(-1);
    return { name: name && columnKey(nameOf(name)), value: single(all(plain ?? named?.expr)) };
  }

  /** Returns the name that an identifier spells. An alias can be written as a string, which is then unquoted. */
  function nameOf({ value, quote_style }: my.Ident): string {
    if (quote_style !== "'") return value;
    return indexesIn(value)
      .map((index) => unquote(tokens[index]?.text ?? ''))
      .join('');
  }

  function aliasOf({ name, columns }: my.Alias): Alias {
    return { name: nameOf(name), columns: columns.map((column) => columnKey(nameOf(column.name))) };
  }

  function joined({ relation, joins }: my.Joined): FromItem {
    return joins.reduce((left, { relation: right, join_operator: operator, ...rest }): FromItem => {
      refuseAny(rest);
      const constraint = operator[nodeKind(operator)];
      if (!constraint || !JOINS.has(nodeKind(operator))) throw unsupported(`${nodeKind(operator)} JOIN`);
      if (constraint === 'Natural') throw naturalJoin();
      const { On: on, Using: using = [] } = constraint === 'None' ? {} : constraint;
      return { kind: 'join', left, right: factor(right), on: all(on), using: using.flatMap(pathOf).map(columnKey) };
    }, factor(relation));
  }

  function factor(node: my.Factor): FromItem {
    if (node.Table) {
      const { name, alias, index_directives: _, ...rest } = node.Table;
      refuseAny(rest);
      return { kind: 'table', path: pathOf(name), alias: alias ? aliasOf(alias) : undefined };
    }
    if (node.Derived) {
      const { lateral, subquery, alias, ...rest } = node.Derived;
      refuseAny(rest);
      return { kind: 'derived', lateral, query: query(subquery), alias: alias ? aliasOf(alias) : undefined };
    }
    if (node.JsonTable) {
      const { json_expr: document, json_path: path, columns, alias } = node.JsonTable;
      const call = partAt(single(all(document)), path);
      const outputs = jsonColumns(call, columns);
      return {
        kind: 'function',
        call,
        alias: { name: alias ? nameOf(alias.name) : '', columns: outputs.map(({ name = '' }) => name) },
        values: outputs.map(({ value }) => value),
      };
    }
    if (!node.NestedJoin) throw unsupported(nodeKind(node));
    const { table_with_joins: inner, ...rest } = node.NestedJoin;
    refuseAny(rest);
    return joined(inner);
  }

  const partAt = (of: Expression, path: unknown): Expression => member(of, 'path', all({ Value: path }));

  function jsonColumns(row: Expression, columns: my.JsonColumn[]): Output[] {
    return columns.flatMap(({ Named, ForOrdinality, Nested }): Output[] => {
      if (Nested) return jsonColumns(partAt(row, Nested.path), Nested.columns);
      const name = Named?.name ?? ForOrdinality;
      return [{ name: name && columnKey(nameOf(name)), value: Named ? partAt(row, Named.path) : single([]) }];
    });
  }

  return query(root);
}

const pathOf = (name: my.Name): string[] => name.map(({ Identifier }) => Identifier.value);

function isDual({ relation, joins }: my.Joined): boolean {
  const [only, ...others] = relation.Table?.name ?? [];
  const isBare = joins.length === 0 && others.length === 0 && only?.Identifier.quote_style === null;
  return isBare && only.Identifier.value.toUpperCase() === 'DUAL';
}
