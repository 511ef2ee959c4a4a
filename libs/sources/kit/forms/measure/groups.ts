// Chooses the groups that an answer shows, and says when cut lists leave that choice in doubt.
import { MAX_TOP, type Condition } from '#libs/messages';
import type { Run } from '../../run.ts';
import { CAVEATS } from './caveats.ts';
import { batchesOf, isByScope, isLowerBound, unanswerable, wantsLow, type Plan } from './plan.ts';
import { changeOf, isBounded, isCertain, qualifying, ranked, type Entry } from './rank.ts';
import { idOf, type Division, type Tally } from './tally.ts';

const USUAL_TOP = 20;
const USUAL_LINES = 5;
/** The most lines that a chart has. */
const MAX_LINES = 12;
const MOVERS = 3;
/** The most text that names the leaders in a second query. */
const MAX_LEADER_CHARS = 12_000;

export interface Chosen {
  /** The groups that are shown, in order. */
  groups: Entry[];
  /** How many groups meet `having`. Unless `isCountExact`, there may be more. */
  count: number;
  isCountExact: boolean;
  /** How many members of the scope were read. */
  members?: number;
  /** In a comparison, the groups that changed most, in either direction. */
  movers?: Entry[];
}

function shownLimit(plan: Plan): number {
  const { top, grain, having = [] } = plan.form;
  if (grain) return Math.min(top ?? USUAL_LINES, MAX_LINES);
  if (isByScope(plan)) return top ?? Infinity;
  return top ?? (having.length > 0 ? MAX_TOP : USUAL_TOP);
}

export function groupDivisions(plan: Plan): Division[] {
  const { by = [], having = [], count, compare } = plan.form;
  const isOneList = batchesOf(plan).length === 1;
  const needsOnlyTop = isBounded(plan) && isOneList && !isByScope(plan) && having.length === 0 && !count && !compare;
  // One row more than is shown tells whether there are others.
  return plan.windows.map((window) => ({ window, by, top: needsOnlyTop ? shownLimit(plan) + 1 : undefined }));
}

export function chooseGroups(run: Run, plan: Plan, tallies: Tally[], members: string[]): Chosen {
  const { form, rankedBy, lead } = plan;
  const [now, before] = tallies;
  if (!now) throw new Error('A grouping has no tally');
  if (wantsLow(form) && !isByScope(plan)) checkLow(run, plan, now);

  // A value that only the compared window has belongs in a comparison, but is not one of this window's values.
  const seen = form.count || wantsLow(form) ? now.groups : tallies.flatMap(({ groups }) => groups);
  const everyKeys = isByScope(plan) ? members.map((member) => [member]) : seen;
  const all = [...new Map(everyKeys.map((keys) => [idOf(keys), keys])).values()]
    // Events that have no value make a row in a table, but are not one more value.
    .filter((keys) => !form.count || keys.every((key) => key !== ''))
    .map((keys) => ({ keys, figures: now.figures(keys), before: before?.figures(keys) }));
  const matching = ranked(plan, qualifying(plan, all));
  const groups = matching.slice(0, shownLimit(plan));

  const isCountExact = isCertain(plan, now, all, matching);
  const lastPlace = groups.length === shownLimit(plan) ? groups.at(-1)?.figures[rankedBy] : undefined;
  const isRankExact =
    isCertain(plan, now, all, groups, lastPlace ?? undefined) && !(rankedBy === 'change' && before?.isCut);
  if (form.count ? !isCountExact : !isRankExact)
    run.incomplete(form.count ? CAVEATS.countIsFloor : CAVEATS.approximate);

  // A group whose percentile came in parts could not be judged, unless it is shown and so is read again.
  const decisive = [rankedBy === 'change' ? lead : rankedBy, ...(form.having ?? []).map(({ field }) => field)];
  const isUnjudged = (entry: Entry): boolean => now.isInParts(entry.keys) && !groups.includes(entry);
  if (decisive.some((name) => plan.measures[name]?.of.kind === 'whole') && all.some(isUnjudged))
    run.incomplete(CAVEATS.inParts);

  const size = (entry: Entry): number => Math.abs(changeOf(entry, lead) ?? 0);
  const movers = matching
    .filter((entry) => size(entry) > 0 && tallies.every((tally) => tally.isExact(entry.keys)))
    .sort((a, b) => size(b) - size(a));
  return {
    groups,
    count: matching.length,
    isCountExact,
    members: members.length,
    ...(before && { movers: movers.slice(0, MOVERS) }),
  };
}

/** The smallest groups are the first that a cut list loses, and a value that had no events is in no list at all. */
function checkLow(run: Run, { form, measures, rankedBy, dataset }: Plan, tally: Tally): void {
  const bounded = (form.having ?? []).filter((condition) => !isLowerBound(condition));
  const low = [...(form.order?.direction === 'asc' ? [rankedBy] : []), ...bounded.map(({ field }) => field)];
  if (!low.some((name) => measures[name]?.adds)) return;
  if (tally.isCut) throw unanswerable(CAVEATS.leastUnknown);

  const [volume] = Object.keys(dataset.measures);
  const onlyZero = ({ field, op, values: [bound], not }: Condition): boolean =>
    field === volume && !not && (op === 'under' ? Number(bound) <= 1 : bound === 0);
  if (bounded.some(onlyZero)) throw unanswerable(CAVEATS.noneUnseen);
  run.notice(CAVEATS.onlySeen);
}

/** Conditions that keep at least these groups. Undefined if there are none, or too many to name. */
export function leaderConditions(by: string[], leaders: Entry[]): Condition[] | undefined {
  const conditions = by.map((field, index) => ({
    field,
    op: 'is' as const,
    values: [...new Set(leaders.map(({ keys }) => keys[index] ?? ''))],
  }));
  return leaders.length > 0 && JSON.stringify(conditions).length <= MAX_LEADER_CHARS ? conditions : undefined;
}
