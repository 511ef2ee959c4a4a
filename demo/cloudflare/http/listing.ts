import { Refusal } from './reply.ts';
import type { Query } from './route.ts';

export type Filters<T> = Record<string, (row: T, wanted: string) => boolean>;

export function equals<T>(valueOf: (row: T) => string | boolean | null | undefined): Filters<T>[string] {
  return (row, wanted) => String(valueOf(row) ?? '').toLowerCase() === wanted.toLowerCase();
}

/** Like the real API, this ignores parameters that it does not know, so a misspelt filter returns everything. */
export function filtered<T>(rows: T[], query: Query, filters: Filters<T>): T[] {
  const tests = Object.entries(filters).flatMap(([name, test]) => {
    const wanted = query[name];
    return wanted ? [(row: T) => test(row, wanted)] : [];
  });
  const quantifier = query.match === 'any' && tests.length > 0 ? 'some' : 'every';
  return rows.filter((row) => tests[quantifier]((test) => test(row)));
}

export function compare<T>(left: T, right: T): number {
  return Number(left > right) - Number(left < right);
}

export function ordered<T>(rows: T[], query: Query, fields: (keyof T)[]): T[] {
  if (query.order === undefined) return rows;
  const field = fields.find((name) => name === query.order);
  if (field === undefined) throw new Refusal(400, 1001, `order must be one of ${fields.join(', ')}`);
  const sign = query.direction === 'desc' ? -1 : 1;
  return rows.toSorted((left, right) => sign * compare(left[field], right[field]));
}
