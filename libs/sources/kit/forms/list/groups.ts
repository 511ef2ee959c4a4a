// Counts the things of a list by the values of their fields.
import { formatInstant } from '#libs/base';
import type { Condition } from '#libs/messages';
import { compileCondition, singles, type Single } from './conditions.ts';
import { compare } from './display.ts';
import { fieldOf, readFields, type Listing, type Row } from './rows.ts';
import type { Selection } from './select.ts';

const COUNT = { en: 'count', ko: '개수' };

export interface Group {
  /** One value for each grouping. Null stands for the things that have none. */
  values: (Single | null)[];
  count: number;
}

export interface Grouped {
  by: string[];
  /** The groups that meet `having`, in order. */
  groups: Group[];
  /** The groups for which `having` cannot be decided, because a thing that may belong to them could not be read. */
  doubtful: Group[];
  /** The things that are in no group because a field could not be read. */
  undecided: Row[];
}

export async function groupRows(listing: Listing, selection: Selection, by: string[]): Promise<Grouped> {
  const { having = [], order } = selection.form;
  await readFields(listing, [...selection.matches, ...selection.undecided], by);
  const isPlaced = ({ errors }: Row): boolean => !by.some((name) => errors.has(name));
  const undecided = [...selection.undecided, ...selection.matches.filter((row) => !isPlaced(row))];

  const all = new Map(emptyGroups(listing, selection, by).map((group) => [JSON.stringify(group.values), group]));
  for (const values of selection.matches.filter(isPlaced).flatMap((row) => combinations(listing, row, by))) {
    const key = JSON.stringify(values);
    all.set(key, { values, count: (all.get(key)?.count ?? 0) + 1 });
  }

  const mayHold = ({ values }: Group, row: Row): boolean =>
    by.every((name, index) => row.errors.has(name) || keysOf(listing, row, name).includes(values[index] ?? null));
  const tests = having.map((condition) => compileCondition(condition, COUNT, listing.api.run));
  const { met = [], doubtful = [] } = Object.groupBy(all.values(), (group) => {
    const unseen = tests.length > 0 ? undecided.filter((row) => mayHold(group, row)).length : 0;
    const verdicts = Array.from({ length: unseen + 1 }, (_, more) => tests.every((holds) => holds(group.count + more)));
    if (!verdicts.includes(true)) return 'unmet';
    return verdicts.includes(false) ? 'doubtful' : 'met';
  });

  const at = by.indexOf(order?.by ?? 'count');
  const byValue = (a: Group, b: Group, index: number, direction?: 'asc' | 'desc'): number =>
    compare(a.values[index] ?? undefined, b.values[index] ?? undefined, direction);
  const groups = met.sort(
    (a, b) =>
      (at < 0 ? compare(a.count, b.count, order?.direction ?? 'desc') : byValue(a, b, at, order?.direction)) ||
      byValue(a, b, 0) ||
      byValue(a, b, 1),
  );
  return { by, groups, doubtful, undecided };
}

/**
 * Gives a group to each member of the scope that was read, so that a zone without any such thing can be found. "How many
 * zones have an MX record" sets no threshold, and must not count those.
 */
function emptyGroups({ api, resource }: Listing, { form, coverage }: Selection, by: string[]): Group[] {
  const [name] = by;
  if (by.length > 1 || !name || name !== resource.scope || (form.count && !form.having?.length)) return [];
  const tests = (form.where ?? [])
    .filter(({ field }) => field === name)
    .map((condition: Condition) => compileCondition(condition, fieldOf(resource, name), api.run));
  const members = (coverage?.read ?? []).filter((member) => tests.every((holds) => holds(member)));
  return members.map((member) => ({ values: [member], count: 0 }));
}

/** A thing with several values is counted under each. Times are grouped by the asker's day. */
function keysOf({ api, resource }: Listing, { values }: Row, name: string): Group['values'] {
  const own = singles(values.get(name) ?? null);
  const isTime = fieldOf(resource, name).type === 'time';
  const keys = isTime ? own.map((time) => formatInstant(String(time), api.run.timezone).slice(0, 10)) : own;
  return keys.length > 0 ? [...new Set(keys)] : [null];
}

function combinations(listing: Listing, row: Row, [name, ...rest]: string[]): Group['values'][] {
  if (name === undefined) return [[]];
  return keysOf(listing, row, name).flatMap((key) => combinations(listing, row, rest).map((more) => [key, ...more]));
}
