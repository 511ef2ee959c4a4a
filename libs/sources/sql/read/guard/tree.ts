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
  /** Undefined where the server makes one up. */
  name: string | undefined;
  value: Expression;
}

export type FromItem =
  | { kind: 'table'; path: string[]; alias: Alias | undefined }
  | { kind: 'derived'; query: Query; alias: Alias | undefined; lateral: boolean }
  /** `values` computes the first of its columns, where they are known to differ from the call's whole result. */
  | { kind: 'function'; call: Expression; alias: Alias; values?: Expression[] }
  | { kind: 'join'; left: FromItem; right: FromItem; on: Expression[]; using: string[] };

export type Expression =
  | { kind: 'column'; path: string[] }
  /** A literal or a parameter, by its index among the query's tokens. */
  | { kind: 'value'; token: number }
  /** `takesFlag` if its first argument can only be 0, 1 or NULL. */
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
  /** `flag` can only be true, false, 0, 1 or NULL. `presence` is IS NULL, or its opposite. */
  | { kind: 'flag' | 'presence'; of: Expression }
  /** The keys or the type of JSON, and none of its values. */
  | { kind: 'shape'; of: Expression }
  | { kind: 'time'; type: TimeType; of: Expression }
  | Member;

/** A `timestamp` has no zone, and is read in the session's. An `instant` needs no such reading. */
export type TimeType = 'date' | 'timestamp' | 'instant';

/** A part of JSON. With no keys it is the value itself, such as after a cast between JSON and text. */
export interface Member {
  kind: 'member';
  of: Expression;
  /** How `keys` are written: one for each step, as `{a,b}`, or as `$.a.b`. `items` and `values` take every one. */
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

/** The token of a literal or parameter that reaches its place unchanged. */
export function bareToken(node: Expression): number | undefined {
  if (node.kind === 'value') return node.token;
  const isCast = node.kind === 'member' && node.notation === 'keys' && node.keys.length === 0;
  return isCast || (node.kind === 'time' && node.type === 'instant') ? bareToken(node.of) : undefined;
}
