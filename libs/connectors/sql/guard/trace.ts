import type { Grammar, Token } from './grammar.ts';
import * as refuse from './refusals.ts';
import type { Schema } from './schema.ts';
import { isNamed, lookUp, merge, PERSONAL, tentative } from './scope.ts';
import type { Column, Origins, Relation, Scope } from './scope.ts';
import type { Alias, Cte, Expression, Query, Select, Source } from './tree.ts';

/** These give a number of rows, whatever the rows hold. */
const COUNTS = new Set(['count', 'row_number', 'rank', 'dense_rank']);
/** Over zeros and ones, these give a number of rows and a share of them. */
const TALLIES = new Set(['sum', 'avg']);
/** What the JSON functions and WITH ORDINALITY call their columns. */
const FUNCTION_COLUMNS = ['key', 'value', 'ordinality', undefined];
/** Recursive queries are traced until nothing changes, which multiplies when they are nested. */
const MAX_STEPS = 500_000;

const NONE: Origins = new Set();

export interface Rules {
  grammar: Grammar;
  schema: Schema;
  extraFunctions: string[];
}

export interface Trace {
  /** For each column of the result, whether it is personal data. */
  personalColumns: boolean[];
  /** The literals that meet personal data, by their token's index. */
  personalTokens: ReadonlySet<number>;
  touchesPersonal: boolean;
}

interface Context {
  scope: Scope;
  /** Innermost first. No columns yet while a recursive one is being defined. */
  ctes: { name: string; columns?: Column[] }[];
  windows: Origins;
}

/** Resolves every name in a query, and follows personal data to the result. Throws a `Refusal`. */
export function trace(root: Query, tokens: Token[], { grammar, schema, extraFunctions }: Rules): Trace {
  const personalTokens = new Set<number>();
  let touchesPersonal = tokens.some(({ bound }) => bound?.restored);
  let steps = 0;

  function spend(count: number): void {
    steps += count;
    if (steps > MAX_STEPS) throw refuse.tooComplex();
  }

  /** A literal that is compared or mixed with personal data may be personal itself. */
  function mix(all: Origins[]): Origins {
    const origins = merge(all);
    spend(origins.size);
    if (!origins.has(PERSONAL)) return origins;
    for (const origin of origins) if (origin !== PERSONAL) personalTokens.add(origin);
    return new Set([PERSONAL]);
  }

  function column(path: string[], scope: Scope, hasWholeRows = grammar.hasWholeRows): Origins {
    for (const { columns } of scope.flat()) spend(columns.length);
    const origins = lookUp(path, scope, hasWholeRows);
    touchesPersonal ||= origins.has(PERSONAL);
    return origins;
  }

  const each = (list: Expression[], context: Context): Origins[] => list.map((one) => expression(one, context));

  function expression(node: Expression, context: Context): Origins {
    spend(1);
    switch (node.kind) {
      case 'column':
        return column(node.path, context.scope);
      case 'value':
        return new Set([tokens[node.token]?.bound?.restored ? PERSONAL : node.token]);
      case 'operation':
        return mix(each(node.operands, context));
      case 'logic':
        return each(node.operands, context).find((origins) => origins.has(PERSONAL)) ?? NONE;
      case 'call': {
        const { name, operands, usesNamedWindow, takesFlag } = node;
        if (!grammar.functions.has(name) && !extraFunctions.includes(name)) throw refuse.functionNotAllowed(name);
        const origins = mix([...each(operands, context), usesNamedWindow ? context.windows : NONE]);
        return COUNTS.has(name) || (takesFlag && TALLIES.has(name)) ? NONE : origins;
      }
      case 'subquery':
        return merge(query(node.query, context).map(({ origins }) => origins));
      case 'exists':
        query(node.query, context);
        return NONE;
    }
  }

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
    if (others.some(({ length }) => length !== first.length)) throw refuse.unevenColumns();
    return first.map(({ name, origins }, index) => ({
      name,
      origins: mix([origins, ...others.map((columns) => columns[index]?.origins ?? NONE)]),
    }));
  }

  /** Personal data can move one column further with each round. */
  function recurse(cte: Cte, context: Context): Column[] {
    const state = (columns: Column[]): string => columns.map(({ origins }) => [...origins].join()).join(';');
    let columns = renamed(query(anchorOf(cte.query), context), cte);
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
      if (isOutput) column(key.path, withOutputs(), false);
      else expression(key, late());
    }
    return outputs;
  }

  function source(node: Source, before: Relation[], outer: Context): Relation[] {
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
          ...node.alias.columns.map((name) => ({ name, origins })),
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
    const [name = '', prefix = schema.home] = path.toReversed();
    const cte = path.length === 1 ? ctes.find((one) => isNamed(one.name, name)) : undefined;
    if (cte) {
      if (!cte.columns) throw refuse.usedTooEarly(name);
      return { name: alias?.name ?? name, columns: renamed(cte.columns, alias) };
    }

    const listed = schema.tables.find((one) => path.length <= 2 && one.schema === prefix && one.name === name);
    const labels = schema.tables.map(({ label }) => label);
    if (!listed) throw refuse.unknownTable(path.join('.'), labels);
    if (listed.fault) throw new refuse.Refusal(listed.fault, false);
    if (alias?.columns.length) throw refuse.renamedColumns(name);
    const columns = listed.columns.map(({ name, access, isGranted }): Column => ({
      name: grammar.columnKey(name),
      origins: access === 'pii' ? new Set([PERSONAL]) : NONE,
      isDenied: access === 'denied' || !isGranted,
    }));
    return alias ? { name: alias.name, columns } : { name, schema: prefix, columns };
  }

  const personalColumns = query(root, { scope: [], ctes: [], windows: NONE }).map(({ origins }) =>
    [...origins].some((origin) => origin === PERSONAL || personalTokens.has(origin)),
  );
  return { personalColumns, personalTokens, touchesPersonal };
}

const hasName = ({ name }: Column): boolean => name !== undefined;

function withCte(context: Context, { name }: Cte, columns: Column[]): Context {
  return { ...context, ctes: [{ name, columns }, ...context.ctes] };
}

function renamed(columns: Column[], alias: Alias | undefined): Column[] {
  return columns.map(({ name, origins }, index) => ({ name: alias?.columns[index] ?? name, origins }));
}

/** The first arm of a union, which cannot refer to the union itself. */
function anchorOf(query: Query): Query {
  if (query.body.kind !== 'set') return query;
  return { ...query, order: [], body: { kind: 'set', arms: [anchorOf(query.body.arms[0])] } };
}
