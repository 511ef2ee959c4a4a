// The list reader, which answers any form about a resource of any source. It finds the things that match (select.ts),
// counts them by groups (groups.ts) or puts them in order (order.ts), and says the result (present-*.ts).
import type { Locale, Window } from '#libs/base';
import type { Answer, Form } from '#libs/messages';
import type { RecipeResult } from '../../recipe.ts';
import type { Run } from '../../run.ts';
import type { Fetched, FieldValue, ListedResource } from '../things.ts';
import { groupRows } from './groups.ts';
import { exceptionsFirst, sortRows } from './order.ts';
import { presentGroups } from './present-groups.ts';
import { presentThings } from './present-things.ts';
import { readFields, reportErrors, type Listing, type Row } from './rows.ts';
import { select, type Selection } from './select.ts';

/** When nothing matches among this few things, the answer shows what they have instead. */
const MAX_NEAR_MISSES = 5;

export interface ListData extends Pick<Fetched<unknown>, 'coverage'> {
  /** How many things match, or how many groups there are, before `top` cuts the list. */
  total: number;
  /** The things, with the fields that are shown. A field that could not be read is left out. */
  items?: Record<string, FieldValue>[];
  /** Each group's values, and its `count`. */
  groups?: Record<string, FieldValue>[];
  /** How many things are in no total, because a field that decides could not be read. */
  unknown: number;
  /** Set if the source holds more things than were looked at. */
  has_more?: true;
  window?: Window;
}

interface Arranged {
  data: ListData;
  answer: Answer;
}

/** Reads a form that `checkForm` has passed. */
export async function readList<Api extends { run: Run }>(
  api: Api,
  resource: ListedResource<Api, unknown>,
  form: Form,
  locale: Locale,
): Promise<RecipeResult & { data: ListData; form: Form }> {
  const listing: Listing = { api, resource };
  const selection = await select(listing, form);
  const { rows, undecided, coverage, window, hasMore } = selection;
  if (undecided.length === rows.length) throwIfUnread(rows, form.where?.map(({ field }) => field) ?? []);

  const arrange = groupings(listing, form).length > 0 ? listGroups : listThings;
  const { data, answer } = await arrange(listing, selection, locale);
  reportErrors(listing, rows);
  return {
    data: { ...data, ...(hasMore && { has_more: true }), ...(coverage && { coverage }), ...(window && { window }) },
    answer,
    form: selection.form,
  };
}

/**
 * Zones by zone are just zones. A field that is shown beside a grouping, as in "SSL modes by plan", divides the groups
 * further, unless the form asks about their sizes.
 */
function groupings({ resource }: Listing, { by = [], show = [], having, top, count }: Form): string[] {
  if (by.length === 0 || having?.length) return by;
  if (resource.scope === 'self' && by.includes(resource.key ?? '')) return [];
  return top || count ? by : [...new Set([...by, ...show])];
}

async function listGroups(listing: Listing, selection: Selection, locale: Locale): Promise<Arranged> {
  const grouped = await groupRows(listing, selection, groupings(listing, selection.form));
  const { by, groups, undecided } = grouped;
  if (selection.matches.every(({ errors }) => by.some((name) => errors.has(name))))
    throwIfUnread(selection.matches, by);
  const shown = groups.slice(0, selection.form.top).map(({ values, count }) => ({
    ...Object.fromEntries(by.map((name, index) => [name, values[index] ?? null])),
    count,
  }));
  return {
    data: { total: groups.length, groups: shown, unknown: undecided.length },
    answer: presentGroups(listing, selection, grouped, locale),
  };
}

async function listThings(listing: Listing, selection: Selection, locale: Locale): Promise<Arranged> {
  const { resource } = listing;
  const { form, rows, matches, undecided } = selection;
  const totals = { total: matches.length, unknown: undecided.length };
  if (form.count) return { data: totals, answer: presentThings(listing, selection, undefined, locale) };

  const asked = [...new Set([...(form.show ?? []), ...(form.by ?? [])])];
  const sortedBy = form.order?.by === 'count' ? undefined : form.order?.by;
  const named = [...asked, ...(form.where ?? []).map(({ field }) => field), ...(sortedBy ? [sortedBy] : [])];
  const order = form.order?.by === 'count' ? undefined : form.order;
  const kept = (await sortRows(listing, matches, { ...form, order })).slice(0, form.top);
  const isNearMiss = matches.length + undecided.length === 0 && rows.length <= MAX_NEAR_MISSES && !resource.time;
  const displayed = isNearMiss ? rows : kept;

  const { columns, optionalColumns = [] } = resource;
  // A question about one zone's settings needs no call for the zone's other columns.
  const isNarrow = resource.scope === 'self' && rows.length === 1 && named.some((name) => name !== resource.key);
  const fields = [...new Set(isNarrow ? [resource.key ?? [], named].flat() : [...columns, ...named, ...optionalColumns])];
  await readFields(listing, displayed, fields);
  if (displayed.every(({ errors }) => asked.every((name) => errors.has(name)))) throwIfUnread(displayed, asked);

  // "The last deployment" is not the last one that failed.
  const keepsOrder = form.order !== undefined || (form.top !== undefined && resource.time !== undefined);
  const ordered = keepsOrder ? displayed : exceptionsFirst(listing, displayed, [...named, ...columns]);
  const items = (isNearMiss ? [] : ordered).map(({ values }) =>
    Object.fromEntries([...values].filter(([name]) => fields.includes(name))),
  );
  return {
    data: { ...totals, items },
    answer: presentThings(listing, selection, { rows: ordered, asked, named, fields }, locale),
  };
}

/** When nothing that was asked could be read, the cause is the answer. */
function throwIfUnread([first]: Row[], fields: string[]): void {
  const [error] = fields.flatMap((name) => first?.errors.get(name) ?? []);
  if (error) throw error;
}
