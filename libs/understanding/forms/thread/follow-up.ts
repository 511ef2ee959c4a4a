// A follow-up is an edit of the last form: what it does not mention stays.
import { refinePeriod } from '#libs/forms';
import { MAX_GROUPINGS, type Condition, type Form } from '#libs/messages';
import { hasHint, hasLoose, isSame, looseOf, type Draft } from '../draft/draft.ts';
import type { Parts } from '../grammar/sense.ts';
import { hostField } from '../subjects/hosts.ts';
import { fieldsSplitBy, isInventory, usualFigure } from '../subjects/traits.ts';
import { editConditions, hasCondition } from './conditions.ts';

const PERCENTILE = /P\d+$/;
/** 율 and 률 are "rate". */
const RATE = /rate|ratio|[율률]/i;

interface Edit extends Draft {
  previous: Form;
  /** Whether the message adds to the last question, as "and bandwidth too" does. Otherwise it replaces parts. */
  adds: boolean;
  /** The fields and measures that the message drops. */
  removed: string[];
  /** The message's conditions, apart from those on a field that the last share was of. */
  narrowing: Condition[];
}

/** Whether the message asks a new question, and takes no more from the last one than where and when. */
export function startsAfresh(draft: Draft): boolean {
  const { subject, parts, isNamed } = draft;
  if (draft.isSpelledOut) return true;
  if (hasHint(draft, 'also', 'back', 'pronoun', 'only', 'both', 'return', 'again') || hasLoose(draft, 'removal'))
    return false;
  // "404s on example.org" says both what and where, so it needs nothing from the last question.
  const topic = parts.show ?? parts.share ?? (subject.kind === 'dataset' ? parts.where : undefined);
  // "Top offenders" names the subject only by the way. It asks for a grouping of the same events.
  const namesSubject = looseOf(draft, 'subject').some(({ means }) => !means?.by) && !hasHint(draft, 'it');
  return namesSubject || ((isNamed || topic !== undefined) && parts.scope !== undefined);
}

export function editForm(previous: Form, draft: Draft): Form | undefined {
  const { parts, hints } = draft;
  const edit: Edit = {
    ...draft,
    previous,
    adds: hints.has('also'),
    removed: looseOf(draft, 'removal').flatMap(({ names }) => names),
    narrowing: (parts.where ?? []).filter(({ field }) => !hasCondition(field, previous.share)),
  };
  if (spoilsRate(edit) || namesAnotherQuestion(edit)) return undefined;
  const form: Form = { ...previous, ...parts };
  const steps = [editScope, editShare, editWhere, editShow, editGroups, makeShare, dropPickedGroups, editWindow];
  for (const step of steps) step(form, edit);
  // "What percent failed?" must not be answered with a count.
  if (hasLoose(edit, 'share') && !showsShare(form, edit)) return undefined;
  return withoutParts(
    form,
    staleParts(edit).filter((name) => parts[name] === undefined),
  );
}

/** In "back to the 520s", the condition only says which question is meant. */
function namesAnotherQuestion({ hints, narrowing, previous: { where = [] } }: Edit): boolean {
  const differs = (given: Condition): boolean => where.some((own) => own.field === given.field && !isSame(own, given));
  return hints.has('return') && narrowing.some(differs);
}

function showsShare({ share, by, show = [] }: Form, { subject }: Edit): boolean {
  const isPercent = (name: string): boolean => subject.kind === 'dataset' && subject.measures[name]?.unit === 'percent';
  return share !== undefined || !!by?.length || show.some(isPercent);
}

/** After one zone's setting, "which zones have it off?" and "count by plan" are about all of them. */
function editScope(form: Form, { subject, parts, isNamed, previous }: Edit): void {
  const picksZones = (isNamed && (parts.where ?? parts.count) !== undefined) || parts.by !== undefined;
  if (subject.scope === 'self' && picksZones && !parts.scope && previous.scope?.length === 1) form.scope = 'all';
}

/** After an error rate, "except 503" or a threshold still needs the rate, which the new filter would distort. */
function spoilsRate(edit: Edit): boolean {
  const { previous, parts, narrowing } = edit;
  const needsRate = previous.having !== undefined || narrowing.some(({ not }) => not);
  return needsRate && !parts.show && (previous.show ?? []).some((name) => isNarrowedRate(name, edit));
}

function isNarrowedRate(measure: string, { subject, narrowing }: Edit): boolean {
  return fieldsSplitBy(subject, [measure]).some((field) => hasCondition(field, narrowing));
}

/** After the share of mobile, "and desktop?" asks for the share of desktop. */
function editShare(form: Form, { previous, parts, adds, narrowing }: Edit): void {
  const shared = (parts.where ?? []).filter((condition) => !narrowing.includes(condition));
  if (shared.length > 0 && !parts.share) form.share = editConditions(previous.share, shared, adds);
}

function editWhere(form: Form, edit: Edit): void {
  const { subject, previous, parts, adds, removed, narrowing } = edit;
  // An error rate among errors would be 100%, so asking for a rate or a share lifts the filter on what it divides.
  const lifted = [...removed, ...fieldsSplitBy(subject, parts.show)];
  // A share that is grouped by its own field becomes a filter: after the share of 5xx, "by status" shows which.
  const regrouped = previous.share?.filter(({ field }) => parts.by?.includes(field)) ?? [];
  if (regrouped.length > 0) form.share = parts.share;
  // A thing that is picked by its name needs no other condition, and may not meet one.
  const picksThing =
    isInventory(subject) && !adds && narrowing.some((each) => each.field === subject.key && isOneValue(each));
  const kept = [...(picksThing ? [] : (previous.where ?? [])), ...regrouped].filter(
    ({ field }) => !lifted.includes(field) && !hasCondition(field, parts.share),
  );
  form.where = editConditions(kept, narrowing, adds);
}

/** "What share is that?" is about the last condition. Groups have their shares already, unless a rate is asked for. */
function makeShare(form: Form, edit: Edit): void {
  const asked = edit.loose.find(({ sense }) => sense.kind === 'share');
  const last = form.where?.at(-1);
  const showsUsual = (edit.parts.show ?? []).every((name) => usualShown(edit).includes(name));
  if (!asked || !last || edit.parts.share || !showsUsual) return;
  const by = (form.by ?? []).filter((name) => name !== last.field);
  if (by.length > 0 && !RATE.test(asked.typed)) return;
  Object.assign(form, { where: form.where?.slice(0, -1), share: [last], by });
  if (by.length === 0) Object.assign(form, { order: undefined, top: undefined });
}

/** A hit ratio among misses would be 0%, so a filter on what a rate divides asks for counts. */
function editShow(form: Form, edit: Edit): void {
  const { previous, parts, adds, removed } = edit;
  if (!parts.show) form.show = previous.show?.filter((name) => !removed.includes(name) && !isNarrowedRate(name, edit));
  else {
    const given = hasLoose(edit, 'measure') ? parts.show : parts.show.map((name) => ofLastMeasure(name, edit));
    form.show = adds ? [...new Set([...(previous.show ?? usualShown(edit)), ...given])] : given;
  }
}

/** After the time to first byte, a bare "p99" is its percentile, and not that of the usual time. */
function ofLastMeasure(name: string, { subject, previous: { show: [last = ''] = [] } }: Edit): string {
  const own = last.replace(PERCENTILE, '') + (PERCENTILE.exec(name)?.[0] ?? '');
  return PERCENTILE.test(name) && subject.kind === 'dataset' && own in subject.measures ? own : name;
}

function editGroups(form: Form, { subject, previous, parts, adds, removed, narrowing, hints }: Edit): void {
  const { by = [], where, grain } = previous;
  // "Drop the country" removes the filter if there is one, and else the grouping.
  if (!parts.by) form.by = by.filter((name) => !removed.includes(name) || hasCondition(name, where));
  else if (adds && by.length < MAX_GROUPINGS && !grain) form.by = [...new Set([...by, ...parts.by])];
  // "And /pricing too" wants a figure for each, and not only their sum.
  const hasSeveral = (field: string): boolean =>
    hasCondition(
      field,
      form.where?.filter(({ values }) => values.length > 1),
    );
  const joins = hints.has('both') && !hints.has('sum');
  const widened = (joins ? (where ?? []) : narrowing).findLast(({ field, not }) => !not && hasSeveral(field));
  // In "the two countries together", the field only says what the two are.
  if (hints.has('both') && !joins) form.by = form.by?.filter((name) => !hasSeveral(name));
  if ((adds || joins) && widened && subject.kind === 'dataset' && !form.by?.length) form.by = [widened.field];
}

/** After an answer by country, "only Japan" would leave one group. "Only 5xx" still leaves several statuses. */
function dropPickedGroups(form: Form, { subject, parts, adds, narrowing }: Edit): void {
  const picked = narrowing.filter(isOneValue).map(({ field }) => field);
  if (Array.isArray(parts.scope) && parts.scope.length === 1)
    picked.push(subject.scope ?? '', hostField(subject, parts.scope) ?? 'host');
  if (adds || parts.by || !form.by?.some((name) => picked.includes(name))) return;
  form.by = form.by.filter((name) => !picked.includes(name));
  if (form.by.length === 0)
    Object.assign(form, { order: parts.order, top: parts.top, having: parts.having, count: undefined });
}

function isOneValue({ op, not, values }: Condition): boolean {
  return op === 'is' && !not && values.length === 1 && !String(values[0]).endsWith('xx');
}

/** After "yesterday", "14:00 to 15:00" is an hour of yesterday. */
function editWindow(form: Form, { previous, parts }: Edit): void {
  if (parts.window && previous.window) form.window = refinePeriod(previous.window, parts.window);
}

/** The parts of the last form that belonged to something which the follow-up has replaced. */
function staleParts(edit: Edit): (keyof Parts)[] {
  const { subject, previous, parts, adds } = edit;
  const isList = subject.kind === 'resource';
  const regroups = parts.by !== undefined && !adds;
  const remeasures = !isList && parts.show !== undefined && !adds;
  const asksForRows = hasLoose(edit, 'list') || (isList && parts.show !== undefined);
  const stale: (keyof Parts)[] = [];
  if (regroups) stale.push('grain', 'having', 'count');
  if (regroups && (previous.grain || isList)) stale.push('order', 'top');
  if (parts.grain && (previous.by?.length ?? 0) >= MAX_GROUPINGS) stale.push('by');
  if (remeasures) stale.push('share');
  if (remeasures && previous.order?.by) stale.push('order');
  if (asksForRows || parts.top) stale.push('count');
  if (asksForRows && isList && previous.by && !previous.having) stale.push('by', 'order');
  // "The week before" moves with the window, but "December 30" was chosen for the old one.
  if (parts.window && !/ (?:before|earlier)$/.test(previous.compare ?? '')) stale.push('compare');
  return stale;
}

/** Drops the empty parts too. */
function withoutParts(form: Form, names: string[]): Form {
  const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);
  const kept = Object.entries(form).filter(([name, value]) => !names.includes(name) && !isEmpty(value));
  return { ...Object.fromEntries(kept), of: form.of };
}

function usualShown({ subject }: Edit): string[] {
  return subject.kind === 'dataset' ? [usualFigure(subject)] : [];
}
