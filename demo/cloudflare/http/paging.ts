import { Refusal, success, type Reply } from './reply.ts';
import type { Query } from './route.ts';

export interface PageSizes {
  min: number;
  max: number;
  usual: number;
}

export const SMALL_PAGES: PageSizes = { min: 5, max: 50, usual: 20 };

function wholeNumber(query: Query, name: string, { min, max, usual }: PageSizes): number {
  const value = Number(query[name] ?? usual);
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new Refusal(400, 1001, `${name} must be an integer between ${min} and ${max}`);
}

export function page<T>(rows: T[], query: Query, sizes: PageSizes, show: (row: T) => unknown = (row) => row): Reply {
  const size = wholeNumber(query, 'per_page', sizes);
  const number = wholeNumber(query, 'page', { min: 1, max: 2 ** 31, usual: 1 });
  const shown = rows.slice((number - 1) * size, number * size);
  return success(shown.map(show), {
    page: number,
    per_page: size,
    count: shown.length,
    total_count: rows.length,
    total_pages: Math.max(1, Math.ceil(rows.length / size)),
  });
}

/** A cursor names the first row of its page, so rows added ahead of it do not shift the pages. */
export function cursorPage<T>(
  rows: T[],
  query: Query,
  sizes: PageSizes & { parameter?: string },
  keyOf: (row: T) => string,
): { shown: T[]; cursor: string | undefined } {
  const size = wholeNumber(query, sizes.parameter ?? 'per_page', sizes);
  const key = Buffer.from(query.cursor ?? '', 'base64url').toString();
  const start = query.cursor ? rows.findIndex((row) => keyOf(row) === key) : 0;
  if (start === -1) throw new Refusal(400, 1001, 'cursor is not valid');
  const next = rows[start + size];
  return {
    shown: rows.slice(start, start + size),
    cursor: next === undefined ? undefined : Buffer.from(keyOf(next)).toString('base64url'),
  };
}
