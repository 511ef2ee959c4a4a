// Puts the things of a list in order.
import type { Form } from '#libs/messages';
import type { FieldValue } from '../things.ts';
import { singles, type Single } from './conditions.ts';
import { fieldOf, readFields, type Listing, type Row } from './rows.ts';

const collator = new Intl.Collator('en', { numeric: true });

/** Compares two values. One that is absent goes last in either direction. */
export function compare(a: Single | undefined, b: Single | undefined, direction: 'asc' | 'desc' = 'asc'): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const difference = typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
  return direction === 'asc' ? difference : -difference;
}

/** Sorts by the form's order, or else by the resource's. Equal things stay as they were fetched. */
export async function sortRows(listing: Listing, rows: Row[], form: Form): Promise<Row[]> {
  const { resource } = listing;
  const order = form.order ?? resource.order;
  const name = order?.by ?? resource.order?.by ?? resource.time ?? resource.key;
  if (!order || !name) return rows;
  await readFields(listing, rows, [name]);
  const { type, values = {}, open } = fieldOf(resource, name);
  const ranks = open || type === 'number' ? [] : Object.keys(values);

  /** Named values go in the order of their declaration, as plans go from free to enterprise. */
  function sortKey(value: FieldValue): Single | undefined {
    const [first] = singles(value);
    if (typeof first !== 'string') return first;
    if (type === 'time') return Date.parse(first);
    return ranks.includes(first) ? ranks.indexOf(first) : first;
  }
  return rows
    .map((row) => ({ row, key: sortKey(row.values.get(name) ?? null) }))
    .sort((a, b) => compare(a.key, b.key, order.direction))
    .map(({ row }) => row);
}

export function isException({ api, resource }: Listing, { values }: Row, name: string): boolean {
  const value = values.get(name);
  return value !== undefined && fieldOf(resource, name).isException?.(value, api.run.asOf) === true;
}

/** Moves exceptions to the front. Those in an earlier one of `fields` go before those in a later one. */
export function exceptionsFirst(listing: Listing, rows: Row[], fields: string[]): Row[] {
  const ranked = rows.map((row) => ({ row, rank: fields.findIndex((name) => isException(listing, row, name)) }));
  const last = (rank: number): number => (rank < 0 ? fields.length : rank);
  return ranked.sort((a, b) => last(a.rank) - last(b.rank)).map(({ row }) => row);
}
