// Filtering, ordering and paging of a list, by the REST API's query parameters.
import { ApiError, success, type Reply } from './reply.ts';
import type { Query } from './route.ts';

export type Filters<T> = Record<string, (row: T, wanted: string) => boolean>;

export function equals<T>(valueOf: (row: T) => string | boolean | null | undefined): Filters<T>[string] {
  return (row, wanted) => String(valueOf(row) ?? '').toLowerCase() === wanted.toLowerCase();
}

/** Applies a query's filters. Like the real API, it ignores unknown parameters, so a misspelt filter has no effect. */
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
  if (field === undefined) throw new ApiError(400, 1001, `order must be one of ${fields.join(', ')}`);
  const sign = query.direction === 'desc' ? -1 : 1;
  return rows.toSorted((left, right) => sign * compare(left[field], right[field]));
}

export interface PageSizes {
  min: number;
  max: number;
  usual: number;
}

export const SMALL_PAGES: PageSizes = { min: 5, max: 50, usual: 20 };

function wholeNumber(query: Query, name: string, { min, max, usual }: PageSizes): number {
  const value = Number(query[name] ?? usual);
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new ApiError(400, 1001, `${name} must be an integer between ${min} and ${max}`);
}

/** `wrap` is for a list whose result is an object around the rows. */
export function page<T>(
  rows: T[],
  query: Query,
  sizes: PageSizes,
  show: (row: T) => unknown = (row) => row,
  wrap: (shown: unknown[]) => unknown = (shown) => shown,
): Reply {
  const size = wholeNumber(query, 'per_page', sizes);
  const number = wholeNumber(query, 'page', { min: 1, max: 2 ** 31, usual: 1 });
  const shown = rows.slice((number - 1) * size, number * size);
  return success(wrap(shown.map(show)), {
    page: number,
    per_page: size,
    count: shown.length,
    total_count: rows.length,
    total_pages: Math.max(1, Math.ceil(rows.length / size)),
  });
}

/** Returns one page of rows. A cursor names its page's first row, so adding earlier rows does not shift the pages. */
export function cursorPage<T>(
  rows: T[],
  query: Query,
  sizes: PageSizes & { parameter?: string },
  keyOf: (row: T) => string,
): { shown: T[]; cursor: string | undefined } {
  const size = wholeNumber(query, sizes.parameter ?? 'per_page', sizes);
  const key = Buffer.from(query.cursor ?? '', 'base64url').toString();
  const start = query.cursor ? rows.findIndex((row) => keyOf(row) === key) : 0;
  if (start === -1) throw new ApiError(400, 1001, 'cursor is not valid');
  const next = rows[start + size];
  return {
    shown: rows.slice(start, start + size),
    cursor: next === undefined ? undefined : Buffer.from(keyOf(next)).toString('base64url'),
  };
}
