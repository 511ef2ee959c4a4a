// A follow-up is an edit of the last form: what it does not mention stays.
import { refinePeriod } from '#libs/forms';
import { MAX_GROUPINGS, type Condition, type Form } from '#libs/messages';
import { hasHint, hasLoose, looseOf, type Draft } from '../draft/draft.ts';
import type { Parts } from '../grammar/sense.ts';
import { fieldsSplitBy, usualFigure } from '../subjects/traits.ts';
import { editConditions, hasCondition } from './conditions.ts';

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
  if (hasHint(draft, 'also', 'back', 'pronoun', 'only')) return false;
  // "404s on example.org" says both what and where, so it needs nothing from the last question.
  const topic = parts.show ?? parts.share ?? (subject.kind === 'dataset' ? parts.where : undefined);
  return hasLoose(draft, 'subject') || ((isNamed || topic !== undefined) && parts.scope !== undefined);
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
  if (spoilsRate(edit)) return undefined;
  const form: Form = { ...previous, ...parts };
  for (const step of [editShare, editWhere, editShow, editGroups, dropPickedGroups, editWindow]) step(form, edit);
  return withoutParts(
    form,
    staleParts(edit).filter((name) => parts[name] === undefined),
  );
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
  const kept = previous.where?.filter(({ field }) => !lifted.includes(field) && !hasCondition(field, parts.share));
  form.where = editConditions(kept, narrowing, adds);
  // "What share is that?" is about the last condition.
  const showsUsual = (parts.show ?? []).every((name) => usualShown(edit).includes(name));
  if (hasLoose(edit, 'share') && !parts.share && !form.by && showsUsual) form.share = form.where.splice(-1);
}

/** A hit ratio among misses would be 0%, so a filter on what a rate divides asks for counts. */
function editShow(form: Form, edit: Edit): void {
  const { previous, parts, adds, removed } = edit;
  if (!parts.show) form.show = previous.show?.filter((name) => !removed.includes(name) && !isNarrowedRate(name, edit));
  else if (adds) form.show = [...new Set([...(previous.show ?? usualShown(edit)), ...parts.show])];
}

function editGroups(form: Form, { subject, previous, parts, adds, removed, narrowing }: Edit): void {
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
  const widened = narrowing.find(({ field, not }) => !not && hasSeveral(field));
  if (adds && widened && subject.kind === 'dataset' && !form.by?.length) form.by = [widened.field];
}

/** After an answer by country, "only Japan" would leave one group. "Only 5xx" still leaves several statuses. */
function dropPickedGroups(form: Form, { subject, parts, adds, narrowing }: Edit): void {
  const picks = narrowing.filter(
    ({ op, not, values }) => op === 'is' && !not && values.length === 1 && !String(values[0]).endsWith('xx'),
  );
  if (adds || parts.by || subject.kind !== 'dataset' || !form.by?.some((name) => hasCondition(name, picks))) return;
  form.by = form.by.filter((name) => !hasCondition(name, picks));
  if (form.by.length === 0)
    Object.assign(form, { order: parts.order, top: parts.top, having: parts.having, count: undefined });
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
