// A follow-up is an edit of the last form: what it does not mention stays.
import { refinePeriod } from '#libs/forms';
import { MAX_GROUPINGS, type Form } from '#libs/messages';
import { hasHint, hasLoose, looseOf, type Draft } from '../../draft/draft.ts';
import type { Parts } from '../../grammar/sense.ts';
import { hasCondition } from '../conditions.ts';
import { pointsAtZone } from '../leaning.ts';
import type { Edit } from './edit.ts';
import { editShow, withoutMentions } from './figures.ts';
import { askForValues, countOfRate, editShare, editWhere, makeShare, moveState } from './filters.ts';
import {
  asksForTotal,
  chartOverTime,
  countGroups,
  dropPickedGroups,
  editGroups,
  groupByZone,
  groupEvents,
  groupsByText,
  listMembers,
} from './groups.ts';
import { isMisreading } from './misreadings.ts';

/** "By OS too" asks for another table. Only words such as these ask for one table by both. 추가 is "add". */
const FURTHER = /\b(?:add|and by|then by|further|within each)\b|추가|같이|함께|그 안에서/i;

/** A distribution is of all events, and not of the last share. 분포 is "distribution". */
const DISTRIBUTION = /분포|\b(?:distribution|mix)\b/i;

/** "And example.org too" asks again there. Only words such as these ask for both at once. */
const INCLUDE = /\b(?:include|add|throw in)\b|끼워|포함해|한 ?번에/i;

export function editForm(previous: Form, said: Draft): Form | undefined {
  const draft = withoutMentions(said, previous);
  const { parts } = draft;
  const edit: Edit = {
    ...draft,
    previous,
    adds: adds(draft, previous),
    subdivides: FURTHER.test(draft.text),
    removed: looseOf(draft, 'removal').flatMap(({ names }) => names),
    narrowing: (parts.where ?? []).filter(({ field }) => parts.by ?? !hasCondition(field, previous.share)),
  };
  const form: Form = { ...previous, ...parts };
  const steps = [
    editScope,
    editShare,
    editWhere,
    editShow,
    countOfRate,
    moveState,
    editGroups,
    makeShare,
    dropPickedGroups,
    listMembers,
    countGroups,
    groupByZone,
    groupEvents,
    chartOverTime,
    askForValues,
    editWindow,
  ];
  for (const step of steps) step(form, edit);
  if (isMisreading(form, edit)) return undefined;
  return withoutParts(
    form,
    staleParts(edit).filter((name) => parts[name] === undefined),
  );
}

/** "The same for Russia too" asks again, and a figure with a condition of its own cannot share the last one's table. */
function adds({ hints, parts: { show, where = [] } }: Draft, previous: Form): boolean {
  const hasOwnCondition = show !== undefined && where.some(({ field }) => !hasCondition(field, previous.where));
  return hints.has('also') && !hints.has('back') && !hasOwnCondition;
}

/** After one zone's setting, "which zones have it off?" and "count by plan" are about all of them. */
function editScope(form: Form, edit: Edit): void {
  const { subject, parts, isNamed, previous } = edit;
  const picksZones =
    (isNamed && !pointsAtZone(edit) && (parts.where ?? parts.count) !== undefined) || parts.by !== undefined;
  if (INCLUDE.test(edit.text) && !parts.show && Array.isArray(parts.scope) && Array.isArray(previous.scope))
    form.scope = [...new Set([...previous.scope, ...parts.scope])];
  if (asksForTotal(edit) && previous.by?.includes(subject.scope ?? '')) form.scope ??= 'all';
  const widens = subject.scope === 'self' ? picksZones : parts.by?.includes(subject.scope ?? '');
  if (widens && !parts.scope && previous.scope?.length === 1) form.scope = 'all';
}

/** After "yesterday", "14:00 to 15:00" is an hour of yesterday. */
function editWindow(form: Form, { previous, parts }: Edit): void {
  // "As a chart" does not undo "per day".
  if (parts.grain === 'auto' && previous.grain && !parts.window) form.grain = previous.grain;
  if (parts.window && previous.window) form.window = refinePeriod(previous.window, parts.window);
}

/** The parts of the last form that belonged to something which the follow-up has replaced. */
function staleParts(edit: Edit): (keyof Parts)[] {
  const { subject, previous, parts, adds, subdivides } = edit;
  const isList = subject.kind === 'resource';
  const regroups = parts.by !== undefined && !subdivides;
  const remeasures = !isList && parts.show !== undefined && !adds;
  const asksForRows = hasLoose(edit, 'list') || (isList && parts.show !== undefined);
  const stale: (keyof Parts)[] = [];
  if (regroups) stale.push('grain', 'having', 'count');
  if (regroups && (previous.grain || isList)) stale.push('order', 'top');
  if (parts.grain && (previous.by?.length ?? 0) >= MAX_GROUPINGS) stale.push('by');
  if (remeasures || (hasLoose(edit, 'count') && !hasLoose(edit, 'share'))) stale.push('share');
  if (regroups && parts.where?.some(({ field }) => hasCondition(field, previous.share))) stale.push('share');
  if (regroups && DISTRIBUTION.test(edit.text)) stale.push('share');
  if (subject.scope === 'self' && parts.scope?.length === 1) stale.push('count');
  if (remeasures && previous.order?.by) stale.push('order');
  if (asksForRows || parts.top || (edit.loose.length === 0 && hasHint(edit, 'look'))) stale.push('count');
  // After a count, "any stuck pending?" and "which?" want to see the things.
  if (isList && (hasHint(edit, 'which', 'only') || parts.order || /있[어나음]/.test(edit.text))) stale.push('count');
  if (parts.having?.some(({ values }) => values[0] === 0)) stale.push('order', 'top');
  if (isList && parts.count && parts.where && !previous.having) stale.push('by');
  if ((parts.grain && groupsByText(edit)) || asksForTotal(edit)) stale.push('by', 'order', 'top');
  if (asksForRows && isList && previous.by && !previous.having) stale.push('by', 'order');
  // "The week before" moves with the window, but "December 30" was chosen for the old one.
  // Saying the same period again asks about that period alone.
  const followsWindow = / (?:before|earlier)$/.test(previous.compare ?? '') && parts.window !== previous.window;
  if (parts.window && !followsWindow) stale.push('compare');
  return stale;
}

/** Drops the empty parts too. */
function withoutParts(form: Form, names: string[]): Form {
  const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);
  const kept = Object.entries(form).filter(([name, value]) => !names.includes(name) && !isEmpty(value));
  return { ...Object.fromEntries(kept), of: form.of };
}
