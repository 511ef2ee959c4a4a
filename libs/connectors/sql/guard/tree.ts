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
  from: Source[];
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

export type Source =
  | { kind: 'table'; path: string[]; alias: Alias | undefined }
  | { kind: 'derived'; query: Query; alias: Alias | undefined; lateral: boolean }
  | { kind: 'function'; call: Expression; alias: Alias }
  | { kind: 'join'; left: Source; right: Source; on: Expression[]; using: string[] };

export type Expression =
  | { kind: 'column'; path: string[] }
  /** A literal or a parameter, by its index among the query's tokens. */
  | { kind: 'value'; token: number }
  /** `takesFlag` if its first argument can only be 0, 1 or NULL. */
  | { kind: 'call'; name: string; operands: Expression[]; usesNamedWindow: boolean; takesFlag: boolean }
  /** `logic` is AND, OR or NOT, which do not compare their operands with each other. */
  | { kind: 'operation' | 'logic'; operands: Expression[] }
  | { kind: 'subquery' | 'exists'; query: Query };

export const operation = (operands: Expression[]): Expression => ({ kind: 'operation', operands });
