// Works out the origins of an expression (what its value is made from, see `origins.ts`) from the origins of its parts.
import { tokenValues, type Grammar, type Token } from './grammar.ts';
import { descend, shapeOf, pathSteps } from './json-path.ts';
import {
  blurred,
  COMPUTED,
  DENIED,
  isPath,
  isTime,
  merge,
  NONE,
  PERSONAL,
  STATEMENT,
  TESTED,
  without,
} from './origins.ts';
import type { Origins } from './origins.ts';
import * as refuse from './refusals.ts';
import { lookUp, type Column, type Scope } from './scope.ts';
import { bareToken, type Expression, type Member, type Query } from './tree.ts';

/** Functions that count rows or values, and reveal nothing about the values themselves. */
const COUNTS = new Set(['count', 'row_number', 'rank', 'dense_rank', 'num_nulls', 'num_nonnulls']);
/** Aggregates that, when applied to zeros and ones, give only a count of rows, a share of rows, or a yes or no. */
const TALLIES = new Set(['sum', 'avg', 'min', 'max', 'bool_or', 'bool_and', 'every']);
/**
 * Functions that keep the start of a text. If the text is another session's SQL, its literals can still be found and
 * hidden.
 */
const KEEP_START = new Set(['left', 'min', 'max', 'any_value']);
/** Functions that turn a time into text. */
const FORMATS = new Set(['to_char', 'date_format', 'concat']);
/** Functions that take a day or an hour from a time, so that their result depends on a time zone. */
const CALENDARS = new Set(['date_trunc', 'to_char', 'date_format']);
/**
 * Limits the work of one trace. A recursive query is traced repeatedly until nothing changes, and nesting such queries
 * multiplies the work.
 */
const MAX_STEPS = 500_000;

export interface Rules {
  grammar: Grammar;
  /** Throws a `Refusal` unless the table may be read. */
  tableAt(path: string[]): { schema: string; columns: Column[] };
  /**
   * The kind of SQL being traced. A query may call the built-in functions and those in `functions`. A view's definition
   * may call any function.
   */
  reading: { kind: 'query'; functions: string[] } | { kind: 'definition' };
}

export interface Context {
  scope: Scope;
  /** The CTEs in scope, innermost first. A recursive CTE has no `columns` while it is still being defined. */
  ctes: { name: string; columns?: Column[] }[];
  windows: Origins;
}

/** What tracing learns besides the result's origins. A literal or a parameter is identified by its token's index. */
export interface TraceFindings {
  /** The literals that are compared or combined with personal data. */
  personalTokens: Set<number>;
  /**
   * For each literal or parameter: the origins of the other operands in its expression, and whether it is compared with
   * them.
   */
  neighbours: Map<number, { origins: Origins; isCompared: boolean }>;
  /** The literals and parameters that are compared or combined with a date, however indirectly. */
  datedTokens: Set<number>;
  /** Whether the server turns a stored time or its clock into a day, which it does in its own zone. */
  usesServerDays: boolean;
  /** The origins of everything that the query reads. */
  touched: Set<Origins>;
}

interface Flow {
  findings: TraceFindings;
  column: (path: string[], scope: Scope, hasWholeRows?: boolean) => Origins;
  expression: (node: Expression, context: Context) => Origins;
  /** Traces each expression in a list. Used for values that the query uses but does not return, as in WHERE. */
  each: (list: Expression[], context: Context) => Origins[];
  /** The origins of a value that is computed from others. */
  mix: (all: Origins[]) => Origins;
  /** The origins of a value that is one of several, as in a UNION. */
  unite: (all: Origins[]) => Origins;
}

/** Makes the functions that follow values through expressions. They call `query` to trace a subquery. */
export function createFlow(
  tokens: Token[],
  { grammar, reading }: Rules,
  query: (node: Query, context: Context) => Column[],
): Flow {
  const findings: TraceFindings = {
    personalTokens: new Set(),
    neighbours: new Map(),
    datedTokens: new Set(),
    usesServerDays: false,
    touched: new Set(),
  };
  if (tokens.some(({ bound }) => bound?.restored)) findings.touched.add(new Set([PERSONAL]));
  let steps = 0;

  function spend(count: number): void {
    steps += count;
    if (steps > MAX_STEPS) throw refuse.tooComplex();
  }

  function allowed(origins: Origins): Origins {
    spend(origins.size);
    if (origins.has(DENIED) && reading.kind === 'query') throw refuse.deniedPath();
    return origins;
  }

  /** Merges origins. A literal that is compared or mixed with personal data is recorded as possibly personal too. */
  function unite(all: Origins[]): Origins {
    const origins = allowed(blurred(merge(all)));
    if (origins.has('date'))
      for (const origin of origins) if (typeof origin === 'number') findings.datedTokens.add(origin);
    if (!origins.has(PERSONAL)) return origins;
    for (const origin of origins) if (typeof origin === 'number') findings.personalTokens.add(origin);
    return without(origins, (origin) => typeof origin === 'number');
  }

  function mix(all: Origins[]): Origins {
    const isTested = all.some((origins) => origins.has(TESTED));
    return unite([...all, new Set([isTested ? PERSONAL : COMPUTED])]);
  }

  const each = (list: Expression[], context: Context): Origins[] =>
    list.map((one) => unite([expression(one, context)]));

  function column(path: string[], scope: Scope, hasWholeRows = grammar.hasWholeRows): Origins {
    for (const { columns } of scope.flat()) spend(columns.length);
    const origins = lookUp(path, scope, hasWholeRows);
    findings.touched.add(origins);
    return origins;
  }

  function operands(nodes: Expression[], context: Context, isCompared = false): Origins[] {
    const all = nodes.map((node) => expression(node, context));
    // Next to a date, look through a cast to a timestamp, because the cast value still means the same day.
    const hasDate = all.some((origins) => origins.has('date'));
    const bare = nodes.map((node) =>
      bareToken(hasDate && node.kind === 'time' && node.type === 'timestamp' ? node.of : node),
    );
    const origins = merge(all.filter((_, index) => bare[index] === undefined));
    for (const token of bare) if (token !== undefined) findings.neighbours.set(token, { origins, isCompared });
    return all;
  }

  function call(node: Extract<Expression, { kind: 'call' }>, context: Context): Origins {
    const { name, usesNamedWindow, takesFlag } = node;
    const isAllowed = reading.kind === 'definition' || grammar.functions.has(name) || reading.functions.includes(name);
    if (!isAllowed) throw refuse.functionNotAllowed(name);
    const [first = NONE, ...others] = operands(node.operands, context);
    const keepsStart = KEEP_START.has(name) || (/^substr(ing)?$/.test(name) && valueOf(node.operands[1]) === 1);
    const isStatement = keepsStart && first.has(STATEMENT);
    const subject = isStatement ? without(first, (origin) => origin === STATEMENT) : first;
    // A window clause only selects and orders rows, so its column paths and time types do not pass into the result.
    const window = merge([...each(node.window, context), usesNamedWindow ? context.windows : NONE]);
    const origins = mix([subject, ...others, without(window, (origin) => isPath(origin) || isTime(origin))]);
    if (CALENDARS.has(name) && isClockTime(origins)) findings.usesServerDays = true;
    if (COUNTS.has(name) || (takesFlag && TALLIES.has(name))) return deniedIn(origins);
    if (FORMATS.has(name)) return without(origins, isTime);
    return isStatement ? merge([origins, new Set([STATEMENT])]) : origins;
  }

  function valueOf(node: Expression | undefined): ReturnType<typeof tokenValues>[number] | undefined {
    const token = tokens[(node && bareToken(node)) ?? -1];
    return token && !token.bound?.restored ? tokenValues(token, grammar)[0] : undefined;
  }

  function member({ of, notation, keys }: Member, context: Context): Origins {
    const [whole, named] = [expression(of, context), each(keys, context)];
    const path = pathSteps(notation, keys.map(valueOf));
    const part = allowed(descend(without(whole, isTime), path));
    findings.touched.add(part);
    return path ? part : mix([part, ...named]);
  }

  function expression(node: Expression, context: Context): Origins {
    spend(1);
    switch (node.kind) {
      case 'column':
        return column(node.path, context.scope);
      case 'value':
        return new Set([tokens[node.token]?.bound?.restored ? PERSONAL : node.token]);
      case 'operation':
        return mix(operands(node.operands, context));
      case 'logic':
        return without(merge(each(node.operands, context)), (origin) => typeof origin === 'number');
      case 'flag': {
        const { of } = node;
        const origins = unite(
          of.kind === 'operation' ? operands(of.operands, context, true) : [expression(of, context)],
        );
        return merge([deniedIn(origins), origins.has(PERSONAL) || origins.has(TESTED) ? new Set([TESTED]) : NONE]);
      }
      case 'presence': {
        const origins = expression(node.of, context);
        return node.of.kind === 'column' || node.of.kind === 'member' ? deniedIn(origins) : origins;
      }
      case 'shape':
        return mix([shapeOf(expression(node.of, context))]);
      case 'time': {
        const type: Origins = new Set([node.type]);
        const [token, of] = [bareToken(node.of), expression(node.of, context)];
        if (token !== undefined) findings.neighbours.set(token, { origins: type, isCompared: false });
        else if (node.type === 'date' && isClockTime(of)) findings.usesServerDays = true;
        return unite([without(mix([of]), isTime), type]);
      }
      case 'member':
        return member(node, context);
      case 'call':
        return call(node, context);
      case 'subquery':
        return merge(query(node.query, context).map(({ origins }) => origins));
      case 'exists':
        query(node.query, context);
        return NONE;
    }
  }

  return { findings, column, expression, each, mix, unite };
}

const isClockTime = (origins: Origins): boolean => origins.has('timestamp') || origins.has('instant');

/** Keeps only the `DENIED` mark. Used for a count or a test, which reveals nothing about the values themselves. */
const deniedIn = (origins: Origins): Origins => without(origins, (origin) => origin !== DENIED);
