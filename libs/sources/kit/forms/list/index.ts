// The list reader, which answers any form about a resource of any source. It finds the things that match (select.ts),
// counts them by groups (groups.ts) or puts them in order (display.ts), and says the result (present-*.ts).
import type { Locale, Window } from '#libs/base';
import { rowsOf, type Answer, type Form } from '#libs/messages';
import type { RecipeResult } from '../../recipe.ts';
import type { Run } from '../../run.ts';
import type { Fetched, FieldValue, ListedResource } from '../things.ts';
import { groupRows } from './groups.ts';
import { display } from './display.ts';
import { presentGroups } from './present-groups.ts';
import { presentThings } from './present-things.ts';
import { reportErrors, throwIfUnread, type Listing } from './rows.ts';
import { select, type Selection } from './select.ts';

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

type ListResult = RecipeResult & { data: ListData; form: Form };

/** Reads a form that `checkForm` has passed. */
export async function readList<Api extends { run: Run }>(
  api: Api,
  resource: ListedResource<Api, unknown>,
  form: Form,
  locale: Locale,
): Promise<ListResult> {
  return arrange({ api, resource }, await select({ api, resource }, form), locale);
}

/** A thing that matches. `values` has those of its fields that the form needed and that could be read. */
export interface Match<Thing> {
  thing: Thing;
  values: ReadonlyMap<string, FieldValue>;
}

/** Like `readList`, for a recipe that makes its own `data` from the things. They come in the order of the fetch. */
export async function readListWithMatches<Api extends { run: Run }, Thing>(
  api: Api,
  resource: ListedResource<Api, Thing>,
  form: Form,
  locale: Locale,
): Promise<ListResult & { matches: Match<Thing>[] }> {
  const selection = await select({ api, resource }, form);
  return { ...(await arrange({ api, resource }, selection, locale)), matches: selection.matches as Match<Thing>[] };
}

async function arrange(listing: Listing, selection: Selection, locale: Locale): Promise<ListResult> {
  const { form, rows, undecided, coverage, window, hasMore } = selection;
  if (undecided.length === rows.length) throwIfUnread(rows, form.where?.map(({ field }) => field) ?? []);

  const list = groupings(listing, form).length > 0 ? listGroups : listThings;
  const { data, answer } = await list(listing, selection, locale);
  reportErrors(listing, rows);
  return {
    data: { ...data, ...(hasMore && { has_more: true }), ...(coverage && { coverage }), ...(window && { window }) },
    answer,
    form,
    rows: rowsOf(data.groups ?? data.items),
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
  const { form, matches, undecided } = selection;
  const displayed = form.count ? undefined : await display(listing, selection);
  const items = displayed?.rows
    .slice(0, matches.length)
    .map(({ values }) => Object.fromEntries([...values].filter(([name]) => displayed.fields.includes(name))));
  return {
    data: { total: matches.length, ...(items && { items }), unknown: undecided.length },
    answer: presentThings(listing, selection, displayed, locale),
  };
}
