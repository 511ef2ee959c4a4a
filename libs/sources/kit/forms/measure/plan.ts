// Works out what a form needs: its measures, the amounts that they are computed from, and its windows.
import { OpsError, type Clock, type Phrase, type Window } from '#libs/base';
import { resolvePeriod, resolveWindows, USUAL_WINDOW } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import type { ComputedMeasure, MeasuredDataset, Term } from './dataset.ts';

export interface Plan {
  dataset: MeasuredDataset;
  /** The form, with its window filled in. */
  form: Form;
  /** What is computed, by name. A form's `share` adds `share` and `part`. */
  measures: Record<string, ComputedMeasure>;
  /** The measures that were asked for, or the usual ones. */
  asked: string[];
  /** The measure that the answer is about. */
  lead: string;
  /** The measure that groups are ranked by, or `change`. */
  rankedBy: string;
  /** The window, and then the one that it is compared with. */
  windows: [Window] | [Window, Window];
}

/** `window` is for a caller that has already resolved the window of a form that compares nothing. */
export function planMeasure(dataset: MeasuredDataset, given: Form, clock: Clock, window?: Window): Plan {
  const { where = [], share = [], by = [], having = [], order, compare } = given;
  const [first = ''] = Object.keys(dataset.measures);
  const named = [order?.by ?? '', ...having.map(({ field }) => field)].filter((name) => name in dataset.measures);
  const isPlain = where.length + share.length + named.length === 0;
  const implied = share.length === 0 && named[0] ? named[0] : first;
  const asked = given.show?.length ? [...new Set(given.show)] : (isPlain && dataset.usual) || [implied];
  const main = asked[0] ?? first;

  // A rate means little without its volume. And only the volume reveals the groups in which a rarer count is zero.
  const needsVolume = by.length > 0 && (isRelative(measureOf(dataset.measures, main)) || wantsLow(given));
  const names = new Set([...asked, ...named, ...(needsVolume ? [first] : [])]);
  const measures = Object.fromEntries([...names].map((name) => [name, measureOf(dataset.measures, name)]));

  const blindSpots = Object.entries(measures).flatMap(([name, { blindSpot, per }]): [string, ComputedMeasure][] => {
    if (!blindSpot || !per) return [];
    const { en, ko, where: unknown } = blindSpot;
    return [[unknownOf(name), { en, ko, unit: 'percent', of: { ...per, where: unknown }, per, scale: 100 }]];
  });

  const words =
    given.window ?? dataset.usualWindow?.([...names], given.grain !== undefined) ?? usualWindow(given.grain);
  const pair = compare && resolveWindows(words, compare, clock);
  return {
    dataset,
    form: { ...given, window: words },
    measures: {
      ...(share.length > 0 && shareMeasures(measureOf(measures, main), share)),
      ...measures,
      ...Object.fromEntries(blindSpots),
    },
    asked,
    lead: share.length > 0 ? 'share' : main,
    rankedBy: order?.by ?? main,
    windows: pair ? [pair.window, pair.compared] : [window ?? resolvePeriod(words, clock)],
  };
}

/** Whether a figure says nothing of how many events are behind it. A count of visitors does. */
function isRelative({ adds, unit, perSecond }: ComputedMeasure): boolean {
  return !adds && (unit !== 'count' || !!perSecond);
}

export function unknownOf(measure: string): string {
  return `${measure}Unknown`;
}

/** For a store that cannot count the blind spots of rates. */
export function withoutBlindSpots(plan: Plan): Plan {
  const unknown = new Set(Object.keys(plan.measures).map(unknownOf));
  return {
    ...plan,
    measures: Object.fromEntries(Object.entries(plan.measures).filter(([name]) => !unknown.has(name))),
  };
}

function shareMeasures(whole: ComputedMeasure, conditions: Condition[]): Record<string, ComputedMeasure> {
  const of = { ...whole.of, where: [...(whole.of.where ?? []), ...conditions] };
  return {
    share: { en: 'share', ko: '비율', unit: 'percent', of, per: whole.of, scale: 100 },
    part: { ...whole, en: 'matching', ko: '해당', of },
  };
}

export function measureOf(measures: Record<string, ComputedMeasure>, name: string): ComputedMeasure {
  const measure = measures[name];
  if (!measure) throw new Error(`${name} is no measure here`);
  return measure;
}

export function isByScope({ form: { by = [] }, dataset }: Plan): boolean {
  return by.length === 1 && by[0] === dataset.scope;
}

/** Whether the form looks for the groups that have little of something. */
export function wantsLow({ order, having = [] }: Form): boolean {
  return (order?.direction === 'asc' && order.by !== 'change') || having.some((each) => !isLowerBound(each));
}

export function isLowerBound({ op, not = false }: Condition): boolean {
  return op !== 'is' && (op === 'over' || op === 'atLeast') !== not;
}

export function termKey({ quantity, where = [] }: Term): string {
  return JSON.stringify([quantity, where]);
}

/** The distinct amounts of a plan. Those of the ranking come first, so that a cut list keeps the rows that matter. */
export function termsOf({ measures, rankedBy }: Plan): Term[] {
  const ranking = measures[rankedBy];
  const terms = [...(ranking ? [ranking] : []), ...Object.values(measures)].flatMap(({ of, per }) =>
    per ? [per, of] : [of],
  );
  return [...new Map(terms.map((term) => [termKey(term), term])).values()];
}

/** The amounts that have the same conditions, and so share a query. */
export function batchesOf(plan: Plan): Term[][] {
  return [...Map.groupBy(termsOf(plan), ({ where = [] }) => JSON.stringify(where)).values()];
}

/** The error for a valid form that the data cannot answer. */
export function unanswerable(reason: Phrase): OpsError {
  return new OpsError(reason, { code: 'form_unanswerable' });
}

/** A day or more would be the only interval of the last 24 hours. */
const WINDOWS_BY_GRAIN: Partial<Record<string, string>> = {
  '1d': 'last 7 days',
  '1w': 'last 28 days',
  '1mo': 'last 6 months',
};

function usualWindow(grain = ''): string {
  return WINDOWS_BY_GRAIN[grain] ?? USUAL_WINDOW;
}
