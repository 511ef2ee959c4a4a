/** A query in either dialect, reduced to what decides which data it reads and where that data goes. */
export interface Query {
  ctes: Cte[];
  recursive: boolean;
  body: Body;
  order: Expression[];
  limits: Expression[];
}

export interface Cte extends Alias {
  query: Query;
}

export interface Alias {
  name: string;
  /** Renames the columns by position. */
  columns: string[];
}

export type Body =
  | Select
  | { kind: 'values'; rows: Output[][] }
  /** UNION, INTERSECT or EXCEPT. A query in parentheses is a set of one. */
  | { kind: 'set'; arms: [Query, ...Query[]] };

export interface Select {
  kind: 'select';
  outputs: Output[];
  from: FromItem[];
  where: Expression[];
  /** GROUP BY and DISTINCT ON. */
  keys: Expression[];
  having: Expression[];
  windows: Expression[];
}

export interface Output {
  /** The column's name. Undefined if the server makes up a name. */
  name: string | undefined;
  value: Expression;
}

export type FromItem =
  | { kind: 'table'; path: string[]; alias: Alias | undefined }
  | { kind: 'derived'; query: Query; alias: Alias | undefined; lateral: boolean }
  /**
   * A function in FROM. `values` holds the expressions for its leading columns, when these are known to differ from the
   * call's whole result.
   */
  | { kind: 'function'; call: Expression; alias: Alias; values?: Expression[] }
  | { kind: 'join'; left: FromItem; right: FromItem; on: Expression[]; using: string[] };

export type Expression =
  | { kind: 'column'; path: string[] }
  /** A literal or a parameter, by its index among the query's tokens. */
  | { kind: 'value'; token: number }
  /** A function call. `takesFlag` is true if the first argument can only be 0, 1 or NULL. */
  | {
      kind: 'call';
      name: string;
      operands: Expression[];
      window: Expression[];
      usesNamedWindow: boolean;
      takesFlag: boolean;
    }
  /** `logic` is AND, OR or NOT, which do not compare their operands with each other. */
  | { kind: 'operation' | 'logic'; operands: Expression[] }
  | { kind: 'subquery' | 'exists'; query: Query }
  /** A `flag` can only be true, false, 0, 1 or NULL. A `presence` is IS NULL or IS NOT NULL. */
  | { kind: 'flag' | 'presence'; of: Expression }
  /** An expression that gives only the keys or the type of a JSON value, and none of its contents. */
  | { kind: 'shape'; of: Expression }
  | { kind: 'time'; type: TimeType; of: Expression }
  | Member;

/** A `timestamp` has no zone, and is interpreted in the session's zone. An `instant` does not depend on that zone. */
export type TimeType = 'date' | 'timestamp' | 'instant';

/** A part of a JSON value. With no keys it is the whole value, such as after a cast between JSON and text. */
export interface Member {
  kind: 'member';
  of: Expression;
  /**
   * How the path is written in `keys`. With `keys`, there is one expression for each step. `array` means `{a,b}`, and
   * `path` means `$.a.b`. `items` takes every item of an array, and `values` takes every value of an object.
   */
  notation: 'keys' | 'array' | 'path' | 'items' | 'values';
  keys: Expression[];
}

export const operation = (operands: Expression[]): Expression => ({ kind: 'operation', operands });

/** The day that the server's clock shows. */
export const TODAY: Expression = {
  kind: 'time',
  type: 'date',
  of: { kind: 'time', type: 'instant', of: operation([]) },
};

export const single = (operands: Expression[]): Expression =>
  operands.length === 1 && operands[0] ? operands[0] : operation(operands);

export function member(of: Expression, notation: Member['notation'] = 'keys', keys: Expression[] = []): Member {
  return { kind: 'member', of, notation, keys };
}

/**
 * If the expression is only a literal or a parameter, returns its token's index. Casts that keep the value are ignored.
 */
export function bareToken(node: Expression): number | undefined {
  if (node.kind === 'value') return node.token;
  const isCast = node.kind === 'member' && node.notation === 'keys' && node.keys.length === 0;
  return isCast || (node.kind === 'time' && node.type === 'instant') ? bareToken(node.of) : undefined;
}
