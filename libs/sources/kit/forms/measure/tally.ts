// Asks a store for a plan's amounts, and merges the pages that come back. It keeps track of what cut pages may hide.
import type { Page, Query, Store, Term } from './dataset.ts';
import { intervalAt } from './intervals.ts';
import { batchesOf, termKey, type Plan } from './plan.ts';

/** One way to divide one window's events. `where` applies on top of the form's conditions. */
export type Division = Pick<Query, 'window' | 'by' | 'boundaries' | 'top'> & Partial<Pick<Query, 'where'>>;

/** A group's keys, followed by the index of its interval if there are intervals. */
export type Keys = string[];

/** A measure's figure is null where it is not known, or where it would divide by zero. */
export type Figures = Record<string, number | null>;

export interface Tally {
  groups: Keys[];
  isCut: boolean;
  /** Whether the group has a `whole` that came in several parts, and so is lost. */
  isInParts(keys: Keys): boolean;
  figures(keys: Keys): Figures;
  /** The most that cut pages may hide of a group's amount. Without keys, of a group that no page has. */
  hidden(term: Term, keys?: Keys): number;
  isExact(keys: Keys): boolean;
}

export async function readTallies(plan: Plan, store: Store, divisions: Division[]): Promise<Tally[]> {
  const batches = batchesOf(plan);
  const queries = divisions.flatMap(({ where = [], ...division }) =>
    batches.map((terms) => ({
      ...division,
      where: [...(plan.form.where ?? []), ...(terms[0]?.where ?? []), ...where],
      quantities: terms.map(({ quantity }) => quantity),
      whole: terms.some(({ kind }) => kind === 'whole'),
    })),
  );
  const results = await store.read(queries);
  return divisions.map((division, index) => {
    const pages = results.slice(index * batches.length);
    return tally(
      plan,
      division,
      batches.map((terms, batch) => ({ terms, pages: pages[batch] ?? [] })),
    );
  });
}

function tally(plan: Plan, division: Division, batches: { terms: Term[]; pages: Page[] }[]): Tally {
  const scopeIndex = division.by.indexOf(plan.dataset.scope ?? '');
  const merged = batches.map(({ terms, pages }) => ({ terms, ...merge(pages, division.boundaries, scopeIndex) }));
  const places = new Map(
    merged.flatMap((batch) => batch.terms.map((term, index) => [termKey(term), { batch, index }])),
  );
  // Finding a term by its key is too slow to repeat for each of many groups.
  const placeOf = new Map(
    Object.values(plan.measures).flatMap(({ of, per = of }) =>
      [of, per].map((term) => [term, places.get(termKey(term))]),
    ),
  );

  function amount(term: Term, id: string): number | null {
    const { batch, index = 0 } = placeOf.get(term) ?? {};
    const group = batch?.groups.get(id);
    if (!group) return term.kind ? null : 0;
    return term.kind === 'whole' && group.parts > 1 ? null : (group.amounts[index] ?? null);
  }

  return {
    groups: [...new Map(merged.flatMap(({ groups }) => [...groups].map(([id, { keys }]) => [id, keys]))).values()],
    isCut: batches.some(({ pages }) => pages.some(({ cut }) => cut)),
    isInParts: (keys) =>
      merged.some(
        ({ terms, groups }) => terms.some(({ kind }) => kind === 'whole') && (groups.get(idOf(keys))?.parts ?? 0) > 1,
      ),
    figures(keys) {
      const id = idOf(keys);
      const figures = Object.entries(plan.measures).map(([name, { of, per, scale = 1, perSecond }]) => {
        const divisor = per ? amount(per, id) : perSecond ? secondsOf(division, keys) : 1;
        // A level that has no matching part is a share of zero, and not an unknown one.
        const value = amount(of, id) ?? (per && of.kind === 'level' ? 0 : null);
        return [name, value === null || !divisor ? null : (value * scale) / divisor] as const;
      });
      return Object.fromEntries(figures);
    },
    hidden(term, keys) {
      const { batch, index } = placeOf.get(term) ?? {};
      const most = batch?.hidden(keys) ?? 0;
      // A page is ranked by its first amount, and so bounds no other.
      return index === 0 || most === 0 ? most : Infinity;
    },
    isExact: (keys) => merged.every((batch) => batch.hidden(keys) === 0),
  };
}

function secondsOf({ window, boundaries = [] }: Division, keys: Keys): number {
  const index = Number(keys.at(-1));
  const from = Math.max(boundaries[index] ?? -Infinity, Date.parse(window.from));
  return (Math.min(boundaries[index + 1] ?? Infinity, Date.parse(window.to)) - from) / 1000;
}

export function idOf(keys: Keys): string {
  return JSON.stringify(keys);
}

interface Merged {
  keys: Keys;
  amounts: number[];
  parts: number;
  /** The cut pages that have this group whole. */
  seenIn: Set<Page>;
}

function merge(
  pages: Page[],
  boundaries: number[] | undefined,
  scopeIndex: number,
): { groups: Map<string, Merged>; hidden(keys?: Keys): number } {
  const groups = new Map<string, Merged>();
  for (const page of pages) {
    for (const row of page.rows) {
      const keys = boundaries ? [...row.keys, String(intervalAt(boundaries, row.at ?? 0))] : row.keys;
      const group = groups.get(idOf(keys)) ?? { keys, amounts: [], parts: 0, seenIn: new Set<Page>() };
      group.amounts = row.amounts.map((amount, index) => amount + (group.amounts[index] ?? 0));
      group.parts++;
      if (page.cut === 'tail') group.seenIn.add(page);
      groups.set(idOf(keys), group);
    }
  }

  // When zones are told apart, one zone's cut page hides nothing of another zone's groups.
  const cut = Map.groupBy(
    pages.filter((page) => page.cut),
    ({ member }) => (scopeIndex < 0 ? undefined : member),
  );
  const sumFloors = (some: Page[] = [], seenIn?: Set<Page>): number =>
    some.reduce((sum, page) => sum + (seenIn?.has(page) ? 0 : floorOf(page)), 0);
  return {
    groups,
    hidden: (keys) =>
      keys
        ? sumFloors(cut.get(keys[scopeIndex]), groups.get(idOf(keys))?.seenIn)
        : Math.max(0, ...[...cut.values()].map((some) => sumFloors(some))),
  };
}

/** The most that a group which is missing from a cut page can have there. It may have other amounts even at zero. */
function floorOf({ cut, rows }: Page): number {
  return cut === 'tail' ? Math.max(rows.at(-1)?.amounts[0] ?? 0, Number.MIN_VALUE) : Infinity;
}
