// The result of a measure form as plain data, for programs and the HTTP API.
import type { Window } from '#libs/base';
import { MAX_ROWS, rowsOf, type Row } from '#libs/messages';
import { changeOf, type Entry } from './rank.ts';
import type { Measured } from './read.ts';
import type { Figures } from './tally.ts';

/** Each grouped field and each measure, by name. A figure that is not known is null. */
export interface MeasureEntry extends Record<string, unknown> {
  at?: string;
  partial?: boolean;
  before?: Figures;
  /** The lead measure's difference from `before`. */
  change?: number | null;
  points?: MeasureEntry[];
}

export interface MeasureData {
  window: Window;
  compared_window?: Window;
  total: MeasureEntry;
  groups?: MeasureEntry[];
  /** How many groups meet `having`, before `top` cuts the list. Null if not every group was read. */
  count?: number | null;
  movers?: MeasureEntry[];
  grain?: string;
  points?: MeasureEntry[];
}

function namedKeys({ form }: Measured['plan'], { keys }: Entry): Row {
  return Object.fromEntries(keys.map((key, index) => [form.by?.[index] ?? '', key]));
}

export function measureRows({ plan, groups }: Measured): Row[] | undefined {
  return rowsOf(groups?.slice(0, MAX_ROWS).map((group) => namedKeys(plan, group)));
}

export function measureData({
  plan,
  total,
  groups,
  count,
  isCountExact,
  movers,
  grain,
  points,
}: Measured): MeasureData {
  const [window, compared] = plan.windows;
  const toData = (entry: Entry): MeasureEntry => ({
    ...namedKeys(plan, entry),
    ...(entry.at !== undefined && { at: entry.at, partial: entry.partial }),
    ...entry.figures,
    ...(entry.before && { before: entry.before, change: changeOf(entry, plan.lead) }),
    ...(entry.points && { points: entry.points.map(toData) }),
  });
  return {
    window,
    ...(compared && { compared_window: compared }),
    total: toData(total),
    ...(groups && { groups: groups.map(toData), count: isCountExact ? count : null }),
    ...(movers && { movers: movers.map(toData) }),
    ...(grain && { grain }),
    ...(points && { points: points.map(toData) }),
  };
}
