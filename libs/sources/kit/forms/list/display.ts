// Chooses the things and the fields that a list shows, and puts the things in order.
import type { Form } from '#libs/messages';
import type { FieldValue } from '../things.ts';
import { singles, type Single } from './conditions.ts';
import { fieldOf, readFields, throwIfUnread, type Listing, type Row } from './rows.ts';
import type { Selection } from './select.ts';

/** When nothing matches among this few things, the answer shows what they have instead. */
const MAX_NEAR_MISSES = 5;

export interface Displayed {
  /** The things to show, in order. If nothing matches, these are the few that were looked at. */
  rows: Row[];
  /** The fields that the form asks about. */
  asked: string[];
  /** Those, and the fields of its conditions and its order. */
  named: string[];
  /** Those, and the resource's own columns. */
  fields: string[];
}

export async function display(listing: Listing, { form, rows, matches, undecided }: Selection): Promise<Displayed> {
  const { key, scope, time, columns, optionalColumns = [] } = listing.resource;
  const order = form.order?.by === 'count' ? undefined : form.order;
  const asked = [...new Set([...(form.show ?? []), ...(form.by ?? [])])];
  const named = [...asked, ...(form.where ?? []).map(({ field }) => field), ...(order?.by ? [order.by] : [])];
  // A question about one zone's settings needs no call for the zone's other columns.
  const isNarrow = scope === 'self' && rows.length === 1 && named.some((name) => name !== key);
  const fields = [...new Set(isNarrow ? [key ?? [], named].flat() : [...columns, ...named, ...optionalColumns])];

  const isNearMiss = matches.length + undecided.length === 0 && rows.length <= MAX_NEAR_MISSES && !time;
  const shown = isNearMiss ? rows : (await sortRows(listing, matches, order)).slice(0, form.top);
  await readFields(listing, shown, fields);
  if (asked.every((name) => shown.every(({ errors }) => errors.has(name)))) throwIfUnread(shown, asked);

  // "The last deployment" is not the last one that failed.
  const keepsOrder = order !== undefined || (form.top !== undefined && time !== undefined);
  return { rows: keepsOrder ? shown : exceptionsFirst(listing, shown, [...named, ...columns]), asked, named, fields };
}

const collator = new Intl.Collator('en', { numeric: true });

/** Compares two values. One that is absent goes last in either direction. */
export function compare(a: Single | undefined, b: Single | undefined, direction: 'asc' | 'desc' = 'asc'): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  const difference = typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
  return direction === 'asc' ? difference : -difference;
}

/** Sorts by the form's order, or else by the resource's. Equal things stay as they were fetched. */
async function sortRows(listing: Listing, rows: Row[], asked: Form['order']): Promise<Row[]> {
  const { resource } = listing;
  const order = asked ?? resource.order;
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
function exceptionsFirst(listing: Listing, rows: Row[], fields: string[]): Row[] {
  const ranked = rows.map((row) => ({ row, rank: fields.findIndex((name) => isException(listing, row, name)) }));
  const last = (rank: number): number => (rank < 0 ? fields.length : rank);
  return ranked.sort((a, b) => last(a.rank) - last(b.rank)).map(({ row }) => row);
}
