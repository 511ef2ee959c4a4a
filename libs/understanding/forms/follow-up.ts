// A follow-up is an edit of the last form: what it does not mention stays.
import type { Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { refinePeriod } from '#libs/forms';
import { hasLoose, looseOf, type Draft } from './draft.ts';
import type { Parts } from './grammar/sense.ts';

/** Whether the message asks a new question, and takes no more from the last one than where and when. */
export function startsAfresh(draft: Draft, parts: Parts): boolean {
  const { hints, isNamed, loose, subject } = draft;
  if (hints.has('anew') || draft.isSpelledOut) return true;
  if (hints.has('also') || hints.has('back') || hints.has('pronoun') || hints.has('only')) return false;
  const namesItself = loose.some(({ sense }) => sense.kind === 'subject');
  const hasTopic =
    isNamed ||
    parts.show !== undefined ||
    (subject.kind === 'dataset' && parts.where !== undefined) ||
    parts.share !== undefined;
  return namesItself || (hasTopic && parts.scope !== undefined);
}

export function editForm(previous: Form, parts: Parts, draft: Draft): Form | undefined {
  const { subject, hints } = draft;
  const adds = hints.has('also');
  const removed = looseOf(draft, 'removal').flatMap(({ names }) => names);
  const form: Form = { ...previous, ...parts };

  const shared = (parts.where ?? []).filter(({ field }) => previous.share?.some((other) => other.field === field));
  if (shared.length > 0 && !parts.share) form.share = editConditions(previous.share, shared, adds);
  const narrowing = (parts.where ?? []).filter((condition) => !shared.includes(condition));
  const dropped = [...removed, ...splitBy(subject, parts.show), ...(parts.share ?? []).map(({ field }) => field)];
  form.where = editConditions(
    previous.where?.filter(({ field }) => !dropped.includes(field)),
    narrowing,
    adds,
  );
  // "What share is that?" is about the last condition.
  if (
    hasLoose(draft, 'share') &&
    !parts.share &&
    !form.by &&
    (parts.show ?? []).every((name) => usualShown(subject).includes(name))
  )
    form.share = form.where.splice(-1);

  if (adds && parts.show) form.show = [...new Set([...(previous.show ?? usualShown(subject)), ...parts.show])];
  if (adds && parts.by && (previous.by?.length ?? 0) < 2 && !previous.grain)
    form.by = [...new Set([...(previous.by ?? []), ...parts.by])];
  // A hit ratio among misses would be 0%, so a filter on what a rate divides asks for counts.
  const isNarrowed = (name: string): boolean => narrowing.some(({ field }) => splitBy(subject, [name]).includes(field));
  if (!parts.show && previous.show?.some(isNarrowed) && (previous.having ?? narrowing.some(({ not }) => not)))
    return undefined;
  if (!parts.show) form.show = previous.show?.filter((name) => !removed.includes(name) && !isNarrowed(name));
  if (!parts.by)
    form.by = previous.by?.filter(
      (name) => !removed.includes(name) || previous.where?.some(({ field }) => field === name),
    );
  // "And /pricing too" wants a figure for each, and not only their sum.
  const widened = narrowing.find(
    ({ field, not }) => !not && form.where?.some((other) => other.field === field && other.values.length > 1),
  );
  if (adds && widened && subject.kind === 'dataset' && !form.by?.length) form.by = [widened.field];
  // One value of the field that was grouped by leaves one group.
  const picked = narrowing
    .filter(
      ({ op, not, values }) => !adds && op === 'is' && !not && values.length === 1 && !String(values[0]).endsWith('xx'),
    )
    .map(({ field }) => field);
  if (!parts.by && subject.kind === 'dataset' && form.by?.some((name) => picked.includes(name))) {
    form.by = form.by.filter((name) => !picked.includes(name));
    if (form.by.length === 0)
      Object.assign(form, { order: parts.order, top: parts.top, having: parts.having, count: undefined });
  }
  if (parts.window && previous.window) form.window = refinePeriod(previous.window, parts.window);
  return withoutStaleParts(form, previous, parts, draft);
}

/** A new value takes the place of the field's old one, unless the message adds to it or excludes it. */
function editConditions(earlier: Condition[] = [], given: Condition[], adds: boolean): Condition[] {
  let conditions = earlier;
  for (const condition of given) {
    const rivals = earlier.filter(({ field }) => field === condition.field);
    const partner = rivals.find(({ op, not }) => op === condition.op && not === condition.not && op !== 'within');
    const isLifted = adds && !condition.not && rivals.length > 0 && rivals.every(({ not }) => not);
    const joins = partner && (adds || condition.not) && condition.values.length > 0;
    const isBound =
      condition.op !== 'is' &&
      condition.op !== 'set' &&
      !partner &&
      rivals.every(({ op }) => op !== 'is' && op !== 'within');
    const replaced = joins
      ? [partner]
      : rivals.filter(
          ({ values, not }) =>
            !isBound && (!condition.not || not === true || values.every((value) => condition.values.includes(value))),
        );
    const made = joins ? { ...condition, values: [...new Set([...partner.values, ...condition.values])] } : condition;
    conditions = [...conditions.filter((other) => !replaced.includes(other)), ...(isLifted ? [] : [made])];
  }
  return conditions;
}

/** An error rate among errors would be 100%, so asking for a rate lifts the filter on what it divides. */
function splitBy(subject: Subject, show: string[] = []): string[] {
  return subject.kind === 'dataset' ? show.flatMap((name) => subject.measures[name]?.splits ?? []) : [];
}

function usualShown(subject: Subject): string[] {
  return subject.kind === 'dataset' ? Object.keys(subject.measures).slice(0, 1) : [];
}

/** Drops what belonged to a grouping or a measure that the follow-up has replaced. */
function withoutStaleParts(form: Form, previous: Form, parts: Parts, draft: Draft): Form {
  const stale: (keyof Parts)[] = [];
  const isRegrouped = parts.by !== undefined && !draft.hints.has('also');
  const isList = draft.subject.kind === 'resource';
  if (isRegrouped)
    stale.push('grain', 'having', 'count', ...(previous.grain || isList ? (['order', 'top'] as const) : []));
  if (parts.grain && (previous.by?.length ?? 0) > 1) stale.push('by');
  if (parts.show && !isList && !draft.hints.has('also'))
    stale.push('share', ...(previous.order?.by ? (['order'] as const) : []));
  if (hasLoose(draft, 'list') || parts.top || (isList && parts.show)) stale.push('count');
  if (isList && previous.by && !previous.having && (hasLoose(draft, 'list') || parts.show)) stale.push('by', 'order');
  if (parts.window && previous.compare && !/ (?:before|earlier)$/.test(previous.compare)) stale.push('compare');
  const kept = Object.entries(form).filter(([name, value]) => {
    const isStale = stale.some((part) => part === name && parts[part] === undefined);
    return value !== undefined && !(Array.isArray(value) && value.length === 0) && !isStale;
  });
  return { ...Object.fromEntries(kept), of: form.of };
}
