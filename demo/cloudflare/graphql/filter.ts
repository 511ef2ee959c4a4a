import type { Window } from '../analytics/timeline.ts';
import { floorTo } from '../../synthetic/time.ts';
import type { Dataset, Dimension, Row } from './dataset.ts';

type Value = string | number;

/**
 * A query's filter. Each key joins a dimension and an operator, as in `datetime_geq`. The GraphQL schema has already
 * validated the keys and their values.
 */
export type Filter = { AND?: Filter[] | null; OR?: Filter[] | null } & Record<string, unknown>;

function like(pattern: Value): (value: Value) => boolean {
  const [first = '', ...parts] = String(pattern).split('%');
  const last = parts.pop();
  return (value) => {
    const text = String(value);
    if (last === undefined) return text === first;
    let position = first.length;
    for (const part of parts) {
      const index = text.indexOf(part, position);
      if (index === -1) return false;
      position = index + part.length;
    }
    return text.startsWith(first) && text.slice(position).endsWith(last);
  };
}

function comparison(operator: string, wanted: Value, list: Value[]): (value: Value) => boolean {
  switch (operator) {
    case 'gt':
      return (value) => value > wanted;
    case 'geq':
      return (value) => value >= wanted;
    case 'lt':
      return (value) => value < wanted;
    case 'leq':
      return (value) => value <= wanted;
    case 'like':
      return like(wanted);
    case 'notlike': {
      const matches = like(wanted);
      return (value) => !matches(value);
    }
    case 'neq':
    case 'notin':
      return (value) => !list.includes(value);
    default:
      return (value) => list.includes(value);
  }
}

interface Condition {
  name: string;
  dimension: Dimension;
  operator: string;
  values: Value[];
}

function parseConditions(dataset: Dataset, filter: Filter): Condition[] {
  return Object.entries(filter).flatMap(([key, value]) => {
    const [name = '', operator = 'in'] = key.split('_');
    const dimension = dataset.dimensions[name];
    const unset = value === null || value === undefined;
    return dimension && !unset ? [{ name, dimension, operator, values: [value].flat() as Value[] }] : [];
  });
}

export function filteredFields(dataset: Dataset, filter: Filter): string[] {
  const nested = [...(filter.AND ?? []), ...(filter.OR ?? [])].flatMap((each) => filteredFields(dataset, each));
  return [...parseConditions(dataset, filter).map(({ name }) => name), ...nested];
}

export function toPredicate(dataset: Dataset, filter: Filter): (row: Row) => boolean {
  const all = parseConditions(dataset, filter).map(({ dimension, operator, values }) => {
    const test = comparison(operator, values[0] ?? '', values);
    return (row: Row) => test(dimension.read(row));
  });
  all.push(...(filter.AND ?? []).map((each) => toPredicate(dataset, each)));
  const any = (filter.OR ?? []).map((each) => toPredicate(dataset, each));
  return (row) => all.every((test) => test(row)) && (any.length === 0 || any.some((test) => test(row)));
}

/**
 * A filter's time range as written, which the limits apply to. `reach` is the end of the last matching row: `date_leq`
 * matches its whole day, so `reach` can be later than `until`.
 */
export type Bounds = Window & { reach: number };

export function timeBounds(dataset: Dataset, filter: Filter): Bounds {
  const all = (filter.AND ?? []).map((each) => timeBounds(dataset, each));
  for (const { dimension, operator, values } of parseConditions(dataset, filter)) {
    if (dimension.grainMs === undefined) continue;
    const times = values.map(Number);
    const since = ['gt', 'geq', 'in'].includes(operator) ? Math.min(...times) : -Infinity;
    const until = ['lt', 'leq', 'in'].includes(operator) ? Math.max(...times) : Infinity;
    all.push({ since, until, reach: floorTo(until, dimension.grainMs) + dimension.grainMs });
  }
  const any = (filter.OR ?? []).map((each) => timeBounds(dataset, each));
  if (any.length > 0) all.push(combine(any, Math.min, Math.max));
  return combine(all, Math.max, Math.min);
}

/**
 * The separate windows in which a filter can match, oldest first. A query for the same hour of several days joins them
 * with `OR`, and the days between them need not be generated.
 */
export function timeWindows(dataset: Dataset, filter: Filter): Window[] {
  const whole = timeBounds(dataset, filter);
  const alternatives = [filter, ...(filter.AND ?? [])].find(({ OR }) => OR?.length)?.OR ?? [{}];
  const parts = alternatives.map((each) => combine([whole, timeBounds(dataset, each)], Math.max, Math.min));
  const windows: Window[] = [];
  for (const { since, reach } of parts.sort((left, right) => left.since - right.since)) {
    const last = windows.at(-1);
    if (last && since <= last.until) last.until = Math.max(last.until, reach);
    else if (since < reach) windows.push({ since, until: reach });
  }
  return windows;
}

function combine(bounds: Bounds[], ofStarts: Math['min'], ofEnds: Math['min']): Bounds {
  return {
    since: ofStarts(...bounds.map(({ since }) => since)),
    until: ofEnds(...bounds.map(({ until }) => until)),
    reach: ofEnds(...bounds.map(({ reach }) => reach)),
  };
}
