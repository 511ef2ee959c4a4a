// Fetches the things of a form, and finds those that meet its window and its conditions.
import type { Window } from '#libs/base';
import { resolvePeriod } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { Fetched } from '../things.ts';
import { compileCondition, isInRange } from './conditions.ts';
import { fieldOf, readFields, toRow, type Listing, type Row } from './rows.ts';

export interface Selection extends Omit<Fetched<unknown>, 'things' | 'scope'> {
  /** The form, with the scope and the window that were chosen for it. */
  form: Form;
  window: Window | undefined;
  /** Every thing that was looked at. */
  rows: Row[];
  matches: Row[];
  /** The things that fail no condition, but lack a field that a condition needs. */
  undecided: Row[];
}

export async function select(listing: Listing, asked: Form): Promise<Selection> {
  const { api, resource } = listing;
  const { time, key } = resource;
  const period = asked.window ?? resource.usualWindow?.(asked);
  const window = period === undefined ? undefined : resolvePeriod(period, api.run);
  // A period that cannot be resolved is refused here, before any call is made.
  const conditions = (asked.where ?? [])
    .map((condition) => ({ condition, field: fieldOf(resource, condition.field) }))
    .sort((a, b) => Number(a.field.calls ?? false) - Number(b.field.calls ?? false))
    .map(({ condition, field }) => ({ name: condition.field, holds: compileCondition(condition, field, api.run) }));

  const { things, scope = asked.scope, ...fetched } = await resource.fetch(api, asked, window);
  let rows = things.map(toRow);
  await readFields(listing, rows, [time ?? [], key ?? []].flat());
  if (window && time) {
    api.run.window(window);
    rows = rows.filter(({ values }) => isInRange(values.get(time) ?? null, window));
  }

  let left = rows;
  for (const { name, holds } of conditions) {
    await readFields(listing, left, [name]);
    left = left.filter(({ values, errors, thing }) => errors.has(name) || holds(values.get(name) ?? null, thing));
  }
  const isUndecided = ({ errors }: Row): boolean => conditions.some(({ name }) => errors.has(name));
  return {
    ...fetched,
    form: { ...asked, ...(scope && { scope }), ...(period && { window: period }) },
    window,
    rows,
    matches: left.filter((row) => !isUndecided(row)),
    undecided: left.filter(isUndecided),
  };
}
