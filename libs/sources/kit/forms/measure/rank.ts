// Filters and orders groups, and judges whether a ranking that was made from cut lists is still certain.
import type { Condition } from '#libs/messages';
import { isLowerBound, type Plan } from './plan.ts';
import type { Figures, Keys, Tally } from './tally.ts';

/** The figures of a group, of an interval, or of everything. */
export interface Entry {
  keys: Keys;
  figures: Figures;
  /** The figures of the compared window. */
  before?: Figures | undefined;
  /** The start of an interval, and whether the window covers only a part of it. */
  at?: string;
  partial?: boolean;
  /** A group's intervals. */
  points?: Entry[];
}

export function changeOf({ figures, before }: Entry, name: string): number | null {
  const [now = null, earlier = null] = [figures[name], before?.[name]];
  return now === null || earlier === null ? null : now - earlier;
}

function meets({ figures }: Entry, { field, op, values, not = false }: Condition): boolean {
  const [value, bound] = [figures[field], Number(values[0])];
  if (typeof value !== 'number') return false;
  const tests: Partial<Record<Condition['op'], boolean>> = {
    is: value === bound,
    over: value > bound,
    atLeast: value >= bound,
    under: value < bound,
    atMost: value <= bound,
  };
  return tests[op] !== not;
}

/** A bare count is of the groups that have any of what is measured: "how many zones had 5xx" is not every zone. */
export function qualifying({ form: { having = [], count }, measures }: Plan, entries: Entry[]): Entry[] {
  const amount = count && having.length === 0 && Object.keys(measures).find((name) => measures[name]?.adds);
  const conditions: Condition[] = amount ? [{ field: amount, op: 'over', values: [0] }] : having;
  return entries.filter((entry) => conditions.every((condition) => meets(entry, condition)));
}

/** Unknown figures come last in either direction. Ties go by name, or stay in order of time. */
export function ranked({ form, rankedBy, lead }: Plan, entries: Entry[]): Entry[] {
  const sign = form.order?.direction === 'asc' ? 1 : -1;
  return entries
    .map((entry) => {
      const value = rankedBy === 'change' ? changeOf(entry, lead) : entry.figures[rankedBy];
      return { entry, rank: typeof value === 'number' ? sign * value : Number.MAX_VALUE, name: entry.keys.join(' ') };
    })
    .sort((a, b) => a.rank - b.rank || Number(a.name > b.name) - Number(a.name < b.name))
    .map(({ entry }) => entry);
}

/** Whether the ranking is by an amount that a cut list puts bounds on, with the highest first. */
export function isBounded({ form, measures, rankedBy }: Plan): boolean {
  const { per, perSecond, of } = measures[rankedBy] ?? {};
  const isOwnBound = (condition: Condition): boolean => condition.field === rankedBy && isLowerBound(condition);
  const isCountOfOthers = !!form.count && !!form.share?.length;
  return (
    !isCountOfOthers &&
    !!of &&
    !per &&
    !perSecond &&
    !of.kind &&
    form.order?.direction !== 'asc' &&
    (form.having ?? []).every(isOwnBound)
  );
}

/**
 * Whether no group outside `chosen` could belong among them, even if it had all that the cut pages may hide. With a
 * `lastPlace`, a group belongs only if it would beat that figure.
 */
export function isCertain(plan: Plan, tally: Tally, all: Entry[], chosen: Entry[], lastPlace = -Infinity): boolean {
  const measure = plan.measures[plan.rankedBy];
  if (!tally.isCut) return true;
  if (!measure || !isBounded(plan)) return false;
  const couldBelong = (seen: number, keys?: Keys): boolean => {
    const most = seen + tally.hidden(measure.of, keys) * (measure.scale ?? 1);
    return (
      most > seen && most > lastPlace && qualifying(plan, [{ keys: [], figures: { [plan.rankedBy]: most } }]).length > 0
    );
  };
  const inside = new Set(chosen);
  return (
    !couldBelong(0) &&
    !all.some((entry) => !inside.has(entry) && couldBelong(entry.figures[plan.rankedBy] ?? 0, entry.keys))
  );
}
