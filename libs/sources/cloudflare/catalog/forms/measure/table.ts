// A table is one of Cloudflare's datasets, as a way to answer the measure reader's queries.
import { z } from 'zod';
import type { MeasurePage, MeasureQuery, MeasureStore } from '#libs/sources/kit';
import type { Selection } from '../../analytics/query.ts';
import { parse } from '../../kit/parse.ts';

export const RawRow = z.record(z.string(), z.unknown());
export type RawRow = z.infer<typeof RawRow>;

export interface RawPage {
  rows: RawRow[];
  full: boolean;
}

/** One of the selections that a query needs. */
export interface Part {
  selection: Omit<Selection<RawRow>, 'row'>;
  /** Interprets one zone's pages, of which there are several if the window was split. */
  interpret(pages: RawPage[]): MeasurePage[];
}

export interface Batch {
  isFree: boolean;
  /** Whether the scope has many zones, each of which should send fewer rows. */
  isBulk: boolean;
  /** Whether the batch is one zone, and nothing else will be merged with it. */
  isAlone: boolean;
  widestSeconds: number;
  /** The filters of the scope, which apply beside the query's conditions. */
  filters: object[];
}

export interface Table extends Pick<MeasureStore, 'fit' | 'timezone' | 'finestMinutes'> {
  /** The query has no grouping by zone, and no condition on it. */
  parts(query: MeasureQuery, batch: Batch): Part[];
}

/** Writes the fields to select, from their paths: `sum.bytes` is `sum { bytes }`. */
export function selectionSet(paths: string[]): string {
  const byHead = Map.groupBy(new Set(paths), (path) => path.split('.', 1).join());
  return [...byHead]
    .map(([head, own]) => {
      const inner = own.filter((path) => path !== head).map((path) => path.slice(head.length + 1));
      return inner.length > 0 ? `${head} { ${selectionSet(inner)} }` : head;
    })
    .join(' ');
}

function at(row: RawRow, path: string): unknown {
  return path.split('.').reduce<unknown>((value, key) => (value as RawRow | null | undefined)?.[key], row);
}

/** Reads a value that the query asked for. A reply that lacks it is an error, and never a zero. */
function required<Value>(schema: z.ZodType<Value>): (row: RawRow, path: string) => Value {
  return (row, path) => {
    const value = at(row, path);
    return schema.safeParse(value).data ?? (parse(z.record(z.string(), schema), { [path]: value })[path] as Value);
  };
}

export const numberAt = required(z.number());
export const cellAt = required(z.union([z.string(), z.number()]));
export const rowsAt = required(z.array(RawRow));

export function timeAt(row: RawRow, path: string): number {
  return Date.parse(String(cellAt(row, path)));
}

export function allOf(filters: object[]): object {
  return filters.length > 0 ? { AND: filters } : {};
}
