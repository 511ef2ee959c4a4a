// Reads a plan from a store: the totals, and the groups or intervals.
import type { Window } from '#libs/base';
import { isoFromMillis } from '../../instants.ts';
import type { Run } from '../../run.ts';
import { CAVEATS } from './caveats.ts';
import type { Store } from './dataset.ts';
import { chooseGroups, groupDivisions, leaderConditions, type Chosen } from './groups.ts';
import { boundariesOf, chooseGrain } from './intervals.ts';
import { isByScope, unanswerable, unknownOf, wantsLow, type Plan } from './plan.ts';
import { qualifying, ranked, type Entry } from './rank.ts';
import { readTallies, type Division, type Keys, type Tally } from './tally.ts';

export interface Measured extends Partial<Chosen> {
  /** The plan, with the windows that were really read. */
  plan: Plan;
  total: Entry;
  grain?: string;
  /** The time zone that the intervals follow. */
  timezone?: string;
  /** Every interval, for a form that has a grain and no other grouping. */
  points?: Entry[];
}

type Timeline = { window: Window; boundaries?: number[] }[];

export async function readMeasure(run: Run, asked: Plan, store: Store): Promise<Measured> {
  const fit = (window: Window): Window => store.fit?.(window) ?? window;
  const [first, second] = asked.windows;
  const plan: Plan = { ...asked, windows: second ? [fit(first), fit(second)] : [fit(first)] };
  const { by = [] } = plan.form;
  const grain = plan.form.grain && chooseGrain(plan.form.grain, plan.windows[0], store.finestMinutes);
  const timezone = store.timezone ?? run.timezone;
  const timeline = plan.windows.map((window) => ({
    window,
    ...(grain && { boundaries: boundariesOf(window, grain, timezone) }),
  }));

  const overTime = grain ? timeline.map((each) => ({ ...each, by: [] })) : [];
  const wholes: Division[] = plan.windows.map((window) => ({ window, by: [] }));
  const tallies = await readTallies(plan, store, [...wholes, ...(by.length > 0 ? groupDivisions(plan) : overTime)]);
  const [totals, divided] = [tallies.slice(0, wholes.length), tallies.slice(wholes.length)];

  if (totals.some((tally) => tally.isCut)) run.incomplete(CAVEATS.tooLow);
  const measured: Measured = {
    plan,
    total: entryOf(totals, []),
    ...(grain && { grain, timezone }),
    ...(by.length > 0 && (await readGroups(run, plan, store, divided, timeline))),
    ...(by.length === 0 && grain && chooseIntervals(run, plan, pointsOf(run, divided, [], timeline))),
  };
  if (totals.some((tally) => tally.isInParts([]))) checkMerged(run, measured);
  checkBlindSpots(run, measured);
  return measured;
}

/** A total that came in parts is unknown. That is no fault if the groups or intervals are what was asked for. */
function checkMerged(run: Run, { plan, total, groups, points }: Measured): void {
  const rows = groups ?? points;
  if ([total, ...(rows ?? [])].every(({ figures }) => figures[plan.lead] === null) && !isByScope(plan))
    throw unanswerable(CAVEATS.inParts);
  if (!rows) run.incomplete(CAVEATS.inParts);
}

/** One zone can be all blind spot, and still be too small to show in the total. */
function checkBlindSpots(run: Run, { plan, total, groups = [] }: Measured): void {
  const judged = [total, ...(isByScope(plan) ? groups : [])];
  for (const [name, { blindSpot }] of Object.entries(plan.measures)) {
    if (blindSpot && judged.some(({ figures }) => (figures[unknownOf(name)] ?? 0) > blindSpot.tolerated))
      run.incomplete(blindSpot.warning);
  }
}

/**
 * Ranks the groups, and reads the leaders a second time if their figures are not whole yet: because they are wanted
 * over time, because a cut page may hide a part of them, or because they were merged from parts.
 */
async function readGroups(run: Run, plan: Plan, store: Store, tallies: Tally[], timeline: Timeline): Promise<Chosen> {
  const chosen = chooseGroups(run, plan, tallies, store.members?.() ?? []);
  const { by = [], grain } = plan.form;
  const isLow = (some: Tally[], { keys }: Entry): boolean => some.some((tally) => !tally.isExact(keys));
  const isInParts = (some: Tally[], { keys }: Entry): boolean => some.some((tally) => tally.isInParts(keys));
  const unsettled = chosen.groups.filter((group) => isLow(tallies, group) || isInParts(tallies, group));

  const narrowed = (spans: Timeline, leaders: Entry[]): Division[] => {
    const where = leaderConditions(by, leaders);
    return where ? spans.map((span) => ({ ...span, by, where })) : [];
  };
  const wholes = narrowed(
    plan.windows.map((window) => ({ window })),
    unsettled,
  );
  const divisions = [...wholes, ...(grain ? narrowed(timeline, chosen.groups) : [])];
  const again = divisions.length > 0 ? await readTallies(plan, store, divisions) : [];
  const series = again.slice(wholes.length);

  const groups = chosen.groups.map((group) => {
    const settled = wholes.length > 0 && unsettled.includes(group) ? again.slice(0, wholes.length) : tallies;
    if (isLow(settled, group)) run.incomplete(CAVEATS.tooLow);
    if (isInParts(settled, group)) run.incomplete(CAVEATS.inParts);
    const points = series.length > 0 && pointsOf(run, series, group.keys, timeline);
    return { ...entryOf(settled, group.keys), ...(points && { points }) };
  });
  return { ...chosen, groups: ranked(plan, qualifying(plan, groups)) };
}

function entryOf([now, before]: Tally[], keys: Keys): Entry {
  return { keys, figures: now?.figures(keys) ?? {}, before: before?.figures(keys) };
}

/** An interval is compared with the one that has the same position in the other window. */
function pointsOf(run: Run, tallies: Tally[], group: Keys, [current, compared]: Timeline): Entry[] {
  const { window, boundaries = [] } = current ?? {};
  if (tallies.some((tally) => tally.isCut)) run.incomplete(CAVEATS.tooLow);
  return boundaries.slice(1).map((end, index) => {
    const [keys, start = end] = [[...group, String(index)], boundaries[index]];
    if (tallies.some((tally) => tally.isInParts(keys))) run.incomplete(CAVEATS.inParts);
    const hasTwin = index + 1 < (compared?.boundaries?.length ?? 0);
    return {
      ...entryOf(hasTwin ? tallies : tallies.slice(0, 1), keys),
      keys: [],
      at: isoFromMillis(start),
      partial: start < Date.parse(window?.from ?? '') || end > Date.parse(window?.to ?? ''),
    };
  });
}

/** Without another grouping, `having`, `order`, `top` and `count` choose among the intervals. */
function chooseIntervals(run: Run, plan: Plan, points: Entry[]): Pick<Measured, 'points' | keyof Chosen> {
  const { having = [], order, top, count } = plan.form;
  if (having.length === 0 && !order && !top && !count) return { points };
  // A few seconds can also have a higher rate than any whole interval.
  const eligible =
    wantsLow(plan.form) || plan.measures[plan.rankedBy]?.perSecond ? points.filter(({ partial }) => !partial) : points;
  if (eligible.length < points.length) run.notice(CAVEATS.wholeIntervalsOnly);
  const matching = qualifying(plan, eligible);
  const groups = order || top ? ranked(plan, matching) : matching;
  return { points, groups: groups.slice(0, top), count: matching.length, isCountExact: true };
}
