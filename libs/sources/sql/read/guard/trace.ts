// The guard's entry point. It decides whether a query may run, by following each stored value from its column to
// wherever it is used. This file handles clauses and tables, and `flow.ts` handles expressions.
import { createFlow, type Context, type TraceFindings, type Rules } from './flow.ts';
import { merge, NONE, pathTo, PERSONAL, type Origins } from './origins.ts';
import * as refuse from './refusals.ts';
import { isNamed, tentative, type Column, type Relation, type Scope } from './scope.ts';
import type { Token } from './grammar.ts';
import type { Alias, Cte, Expression, Query, Select, FromItem } from './tree.ts';

/** The column names that the JSON functions and WITH ORDINALITY produce. */
const FUNCTION_COLUMNS = ['key', 'value', 'ordinality', undefined];

export interface Trace extends TraceFindings {
  /** What each column of the result is made from. */
  outputs: Origins[];
}

/** Resolves every name in a query, and follows stored values to the result. Throws a `Refusal`. */
export function trace(root: Query, tokens: Token[], rules: Rules): Trace {
  const { grammar } = rules;
  const { findings, column, expression, each, mix, unite } = createFlow(tokens, rules, query);

  function query({ ctes, recursive, body, order, limits }: Query, outer: Context): Column[] {
    const pending = recursive ? ctes.map(({ name }) => ({ name })) : [];
    let context: Context = { ...outer, ctes: [...pending, ...outer.ctes] };
    for (const cte of ctes) {
      const columns = recursive ? recurse(cte, context) : renamed(query(cte.query, context), cte);
      context = withCte(context, cte, columns);
    }
    each(limits, { ...context, scope: [] });
    if (body.kind === 'select') return select(body, order, context);

    const columns = stack(
      body.kind === 'set'
        ? body.arms.map((arm) => query(arm, context))
        : body.rows.map((row) => row.map(({ name, value }) => ({ name, origins: expression(value, context) }))),
    );
    each(order, { ...context, scope: [[{ name: undefined, columns }]] });
    return columns;
  }

  function stack([first = [], ...others]: Column[][]): Column[] {
    if (others.length === 0) return first;
    if (others.some(({ length }) => length !== first.length)) throw refuse.unevenColumns();
    return first.map(({ name, origins }, index) => ({
      name,
      origins: unite([origins, ...others.map((columns) => columns[index]?.origins ?? NONE)]),
    }));
  }

  /** Traces a recursive CTE until nothing changes, since each iteration can move personal data into another column. */
  function recurse(cte: Cte, context: Context): Column[] {
    const state = (columns: Column[]): string => columns.map(({ origins }) => JSON.stringify([...origins])).join();
    let columns = renamed(query(firstArm(cte.query), context), cte);
    for (;;) {
      const next = stack([columns, query(cte.query, withCte(context, cte, columns))]);
      if (state(next) === state(columns)) return columns;
      columns = next;
    }
  }

  function select(node: Select, order: Expression[], outer: Context): Column[] {
    const relations = node.from.reduce<Relation[]>((before, one) => [...before, ...source(one, before, outer)], []);
    const rows: Context = { ...outer, scope: [relations, ...outer.scope] };
    each(node.where, rows);
    rows.windows = merge(each(node.windows, rows));

    const outputs: Column[] = [];
    const withOutputs = (): Scope => [
      [tentative({ name: undefined, columns: outputs.filter(hasName) })],
      ...rows.scope,
    ];
    const late = (): Context => (grammar.hasAliasesInExpressions ? { ...rows, scope: withOutputs() } : rows);
    for (const { name, value } of node.outputs) outputs.push({ name, origins: expression(value, late()) });

    each(node.having, late());
    for (const key of [...node.keys, ...order]) {
      const isOutput =
        key.kind === 'column' && key.path.length === 1 && outputs.some(({ name }) => name === key.path[0]);
      const atPosition = key.kind === 'value' ? outputs[Number(tokens[key.token]?.text) - 1] : undefined;
      // Sorting or grouping uses the whole value, including any parts of it that have rules.
      unite([isOutput ? column(key.path, withOutputs(), false) : (atPosition?.origins ?? expression(key, late()))]);
    }
    return outputs;
  }

  function source(node: FromItem, before: Relation[], outer: Context): Relation[] {
    const lateral = (): Context => ({ ...outer, scope: [before.map(tentative), ...outer.scope] });
    switch (node.kind) {
      case 'table':
        return [table(node.path, node.alias, outer)];
      case 'derived': {
        const columns = query(node.query, node.lateral ? lateral() : outer);
        return [{ name: node.alias?.name, columns: renamed(columns, node.alias) }];
      }
      case 'function': {
        const origins = expression(node.call, lateral());
        const columns = [
          ...node.alias.columns.map((name, index) => {
            const value = node.values?.[index];
            return {
              name,
              origins: merge([value ? expression(value, lateral()) : origins, new Set([pathTo([name])])]),
            };
          }),
          ...FUNCTION_COLUMNS.map((name) => ({ name, origins, isTentative: true })),
        ];
        return [{ name: node.alias.name, columns, result: origins }];
      }
      case 'join': {
        const left = source(node.left, before, outer);
        const right = source(node.right, [...before, ...left], outer);
        for (const name of node.using) mix([left, right].map((side) => column([name], [side], false)));
        each(node.on, { ...outer, scope: [[...left, ...right], ...outer.scope] });
        return [...left, ...right];
      }
    }
  }

  function table(path: string[], alias: Alias | undefined, { ctes }: Context): Relation {
    const name = path.at(-1) ?? '';
    const cte = path.length === 1 ? ctes.find((one) => isNamed(one.name, name)) : undefined;
    if (cte) {
      if (!cte.columns) throw refuse.usedTooEarly(name);
      return { name: alias?.name ?? name, columns: renamed(cte.columns, alias) };
    }

    const { schema, columns } = rules.tableAt(path);
    if (alias?.columns.length) throw refuse.renamedColumns(name);
    return alias ? { name: alias.name, columns } : { name, schema, columns };
  }

  const columns = query(root, { scope: [], ctes: [], windows: NONE });
  const isPersonal = (origins: Origins): boolean => !origins.isDisjointFrom(findings.personalTokens);
  const outputs = columns.map(({ origins }) => merge([origins, isPersonal(origins) ? new Set([PERSONAL]) : NONE]));
  return { ...findings, outputs };
}

const hasName = ({ name }: Column): boolean => name !== undefined;

function withCte(context: Context, { name }: Cte, columns: Column[]): Context {
  return { ...context, ctes: [{ name, columns }, ...context.ctes] };
}

function renamed(columns: Column[], alias: Alias | undefined): Column[] {
  return columns.map(({ name, origins }, index) => ({ name: alias?.columns[index] ?? name, origins }));
}

/** The first arm of a union, which cannot refer to the union itself. */
function firstArm(query: Query): Query {
  if (query.body.kind !== 'set') return query;
  return { ...query, order: [], body: { kind: 'set', arms: [firstArm(query.body.arms[0])] } };
}
