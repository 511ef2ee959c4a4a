// The types that describe an analytics dataset. Its GraphQL schema, limits and results are derived from them.
import type { Account } from '../account/account.ts';
import type { Plan, Zone } from '../account/zones.ts';
import type { Window } from '../analytics/timeline.ts';
import { DAY, HOUR, MINUTE, SECOND, floorTo } from '../../synthetic/time.ts';
import type { ScalarName } from './scalars.ts';

export interface Row {
  time: number;
  count?: number;
  arrivesAt?: number;
}

export function cell(row: Row, name: string): string | number {
  return (row as Row & Record<string, string | number>)[name] ?? 0;
}

export interface Dimension {
  type: ScalarName;
  read: (row: Row) => string | number;
  /** Set only for a time dimension: the step to which its times are rounded down. */
  grainMs?: number;
}

export interface Metric {
  /** The metric's scalar type. For a list such as `countryMap`, this is the type of one element. */
  type: ScalarName | { element: string; fields: Record<string, ScalarName> };
  of: (rows: Row[]) => unknown;
}

export interface Dataset<Owner extends Zone | Account = Zone | Account> {
  name: string;
  /** `events` returns single rows. `counted` returns groups with a `count`. `groups` returns groups without one. */
  shape: 'events' | 'counted' | 'groups';
  dimensions: Record<string, Dimension>;
  /** The dataset's metrics, keyed by aggregate (`sum`, `avg`, …) and then by field. */
  metrics: Record<string, Record<string, Metric>>;
  /** The widest window of one query, in days. Zero where the plan lacks the dataset. */
  maxDays: Record<Plan, number>;
  retentionDays: number;
  rows(owner: Owner, window: Window): Row[];
}

export function columns(type: ScalarName, names: string): Record<string, Dimension> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, { type, read: (row: Row) => cell(row, name) }]));
}

export function timeColumn(grainMs: number): Dimension {
  return { type: grainMs === DAY ? 'Date' : 'Time', grainMs, read: ({ time }) => floorTo(time, grainMs) };
}

export const COARSE_TIMES = {
  date: timeColumn(DAY),
  datetime: timeColumn(SECOND),
  datetimeMinute: timeColumn(MINUTE),
  datetimeHour: timeColumn(HOUR),
};

export const TIMES = {
  ...COARSE_TIMES,
  datetimeFiveMinutes: timeColumn(5 * MINUTE),
  datetimeFifteenMinutes: timeColumn(15 * MINUTE),
};
