// A parsed query, which is what the engine runs, and the error that refuses a query.
import { OpsError } from '#libs/base';
import type { Grouping } from '../labels.ts';

export interface Matcher {
  kind: 'match';
  label: string;
  /** The one value that matches, when there is only one. */
  only: string | undefined;
  test: (value: string) => boolean;
}

export type Condition =
  | Matcher
  | { kind: 'compare'; label: string; unit: Unit; test: (value: number) => boolean }
  | { kind: 'and' | 'or'; parts: Condition[] };

export type Unit = 'number' | 'duration';

export type Stage =
  | { kind: 'line'; substring: string | undefined; test: (line: string) => boolean }
  | { kind: 'json'; paths: [label: string, path: string[]][] | undefined }
  | { kind: 'logfmt' }
  | { kind: 'filter'; condition: Condition }
  | { kind: 'drop' | 'keep'; labels: Matcher[] };

export interface LogQuery {
  kind: 'logs';
  matchers: Matcher[];
  stages: Stage[];
}

export const COUNTING = ['count_over_time', 'rate', 'bytes_over_time', 'bytes_rate'] as const;
export const UNWRAPPING = [
  'rate',
  'sum_over_time',
  'avg_over_time',
  'min_over_time',
  'max_over_time',
  'quantile_over_time',
] as const;
export const AGGREGATIONS = ['sum', 'avg', 'min', 'max', 'count', 'topk', 'bottomk', 'sort', 'sort_desc'] as const;
export const OPERATORS = ['or', '+', '-', '*', '/', '%', '^'] as const;

export interface RangeQuery {
  kind: 'range';
  operation: (typeof COUNTING | typeof UNWRAPPING)[number];
  logs: LogQuery;
  range: bigint;
  unwrap: { label: string; unit: Unit; filters: Stage[] } | undefined;
  quantile: number | undefined;
  grouping: Grouping | undefined;
}

export interface Aggregation {
  kind: 'aggregation';
  operation: (typeof AGGREGATIONS)[number];
  of: MetricQuery;
  /** How many series `topk` and `bottomk` keep. */
  count: number | undefined;
  grouping: Grouping;
}

export interface Arithmetic {
  kind: 'arithmetic';
  operator: (typeof OPERATORS)[number];
  left: MetricQuery;
  right: MetricQuery;
}

export type MetricQuery = RangeQuery | Aggregation | Arithmetic | { kind: 'scalar' | 'vector'; value: number };

export type Query = LogQuery | MetricQuery;

export const INVALID = 'logql_invalid';

/** Throws the error for an invalid query. Sending the same query again will not help. */
export function refuse(message: string): never {
  throw new OpsError(message, { code: INVALID });
}
