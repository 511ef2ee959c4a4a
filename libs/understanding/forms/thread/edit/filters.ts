// How a follow-up changes which things or events are counted.
import type { Condition, Form } from '#libs/messages';
import { hasHint, hasLoose, isSame } from '../../draft/draft.ts';
import { stateCondition } from '../../rules/values.ts';
import { fieldsSplitBy, isInventory, isOutcome, takesShape } from '../../subjects/traits.ts';
import { editConditions, hasCondition } from '../conditions.ts';
import { isOneValue, usualShown, type Edit } from './edit.ts';

/** 율 and 률 are "rate". */
const RATE = /rate|ratio|[율률]/i;
/** "And…?" turns to something else, and so does a Korean topic that stands alone. */
const TURNS = /^and\b|^\S+[은는]요?\W*$/i;
/** "Are those…?", or a Korean question that does not speak of "the ones" (거, 것). */
const YES_OR_NO =
  /^(?:is|are) (?:that|it|this|those|they|these) |되는 ?거\?$|[거건][지죠]\?$|^(?!.*[거것건게데곳존]).*(?:있어|있나|있지|있고|이야|인가|맞아|맞지)요?\?$/i;
/** 전체 is "the whole". */
const OF_TOTAL = /\bof (?:the total|all (?:traffic|requests))\b|전체 ?(?:대비|중|에서)/i;

/** After the share of mobile, "and desktop?" asks for the share of desktop. */
export function editShare(form: Form, { previous, parts, adds, narrowing }: Edit): void {
  const shared = (parts.where ?? []).filter((condition) => !narrowing.includes(condition));
  if (shared.length > 0 && !parts.share) form.share = editConditions(previous.share, shared, adds);
}

export function editWhere(form: Form, edit: Edit): void {
  const { subject, previous, parts, adds, removed, narrowing } = edit;
  // An error rate among errors would be 100%, so asking for a rate or a share lifts the filter on what it divides.
  const lifted = [
    ...removed,
    ...fieldsSplitBy(subject, parts.show),
    ...regroupedFilters(edit),
    ...memberFilters(edit),
    ...pastDates(edit),
    ...otherOutcomes(edit),
    ...narrowing.flatMap(({ field }) => subject.fields[field]?.refines ?? []),
  ];
  // After the share of 5xx, "by status" and "which paths?" show which they are, so the share becomes a filter.
  const asksWhich = parts.by !== undefined && (hasHint(edit, 'pronoun', 'which') || hasLoose(edit, 'top'));
  const isFilter = ({ field }: Condition): boolean =>
    parts.by?.includes(field) === true || (asksWhich && !hasLoose(edit, 'share', 'rank'));
  const regrouped = previous.share?.filter(isFilter) ?? [];
  if (regrouped.length > 0) form.share = parts.share;
  // A thing that is picked by its name needs no other condition, and may not meet one.
  const isNamedByKey = isInventory(subject) || takesShape(subject.fields[subject.key ?? ''], 'id');
  const picksThing = isNamedByKey && !adds && narrowing.some((each) => each.field === subject.key && isOneValue(each));
  // "Everything that she did" undoes an earlier "only deletes".
  const asksForAll =
    edit.hints.has('everything') && narrowing.some(({ not }) => !not) && !hasHint(edit, 'pronoun', 'only');
  const kept = [...(picksThing || asksForAll || countsAnew(edit) ? [] : (previous.where ?? [])), ...regrouped].filter(
    ({ field }) => !lifted.includes(field) && !hasCondition(field, parts.share),
  );
  form.where = editConditions(kept, narrowing, adds);
}

/** "Any 5xx then?" after the stale responses asks about another outcome. "How many of those were 5xx?" picks among them. */
function otherOutcomes(edit: Edit): string[] {
  const { subject, previous, narrowing, text } = edit;
  const turns = hasHint(edit, 'then', 'back') || TURNS.test(text);
  const asksOutcome = narrowing.some(({ field, not }) => !not && isOutcome(subject, field));
  if (!subject.implied || !turns || !asksOutcome || hasHint(edit, 'pronoun', 'only', 'also')) return [];
  return (previous.where ?? []).flatMap(({ field, not }) => (!not && isOutcome(subject, field) ? field : []));
}

/** After a rate or a share, "how many is that?" and "which statuses?" count the events that it was of. */
export function countOfRate(form: Form, edit: Edit): void {
  const { subject, previous, parts } = edit;
  const dividesRate = fieldsSplitBy(subject, previous.show).some((field) => parts.by?.includes(field));
  if (subject.kind !== 'dataset' || !(hasLoose(edit, 'count') || dividesRate) || hasLoose(edit, 'share')) return;
  if (parts.show ?? parts.count ?? parts.share ?? (dividesRate ? undefined : parts.where)) return;
  const [measure = '', ...others] = previous.show ?? [];
  const rateOf = others.length === 0 ? subject.measures[measure]?.rateOf : undefined;
  const counted = rateOf ? [rateOf] : previous.share;
  const missing = counted?.filter(({ field }) => !hasCondition(field, parts.where));
  if (missing) form.where = editConditions(form.where, missing, false);
  if (rateOf) form.show = undefined;
}

/** After the errors of one Worker, "by Worker" would leave one group, so it looks at them all again. */
function regroupedFilters(edit: Edit): string[] {
  const {
    subject,
    previous: { where = [] },
    parts: { by = [] },
  } = edit;
  if (hasHint(edit, 'both', 'return', 'only')) return [];
  const isWide = ({ values }: Condition): boolean => /\/\d+$/.test(String(values[0]));
  const isSingle = (each: Condition): boolean =>
    isOneValue(each) && !isWide(each) && !subject.fields[each.field]?.ranks;
  return where.filter((each) => by.includes(each.field) && isSingle(each)).map(({ field }) => field);
}

/** After one count of zones, "and how many have TLS 1.3 off?" is another count, and no part of the first. */
function countsAnew(edit: Edit): boolean {
  const { subject, previous, narrowing } = edit;
  const isCountAgain = previous.count === true && hasLoose(edit, 'count') && narrowing.length > 0;
  return subject.scope === 'self' && isCountAgain && !hasHint(edit, 'pronoun', 'only', 'also');
}

/** After one crawler, "all the crawlers" are more than that one, whichever field had named it. */
function memberFilters({ subject, narrowing, hints, previous: { where = [] } }: Edit): string[] {
  const asksForClass = narrowing.some(({ field, not }) => !not && subject.fields[field]?.ranks !== undefined);
  const namesClient = ({ field }: Condition): boolean => ['agent', 'userAgent'].includes(field);
  return asksForClass && hints.has('all') ? where.filter(namesClient).map(({ field }) => field) : [];
}

/** What has expired is not among what expires soon. */
function pastDates({ subject, narrowing }: Edit): string[] {
  if (!narrowing.some(({ values, not }) => !not && values.includes('expired'))) return [];
  return Object.keys(subject.fields).filter((name) => subject.fields[name]?.ahead);
}

/** "What share is that?" is about the last condition. Groups have their shares already, unless a rate is asked for. */
export function makeShare(form: Form, edit: Edit): void {
  const asked = edit.loose.find(({ sense }) => sense.kind === 'share');
  const last = form.where?.at(-1);
  const showsUsual = (edit.parts.show ?? []).every((name) => usualShown(edit).includes(name));
  if (!asked || !last || edit.parts.share || !showsUsual) return;
  const by = OF_TOTAL.test(edit.text) ? [] : (form.by ?? []).filter((name) => name !== last.field);
  if (by.length > 0 && !RATE.test(asked.typed)) return;
  Object.assign(form, { where: form.where?.slice(0, -1), share: [last], by });
  if (by.length === 0) Object.assign(form, { order: undefined, top: undefined });
}

/** After the zones with HSTS off, "same for DNSSEC" and "DNSSEC은?" ask for those with DNSSEC off. */
export function moveState(form: Form, { subject, previous, parts, hints, adds, text }: Edit): void {
  const [[last, ...conditions], [field, ...fields]] = [previous.where ?? [], parts.show ?? []];
  const contrasts = hints.has('back') || /[은는]요?\W*$/.test(text);
  if (
    subject.scope !== 'self' ||
    !last ||
    !field ||
    conditions.length + fields.length > 0 ||
    parts.where ||
    adds ||
    !contrasts
  )
    return;
  const isOn = [true, false].find((state) => isSame(stateCondition(subject, last.field, state), last));
  const moved = isOn !== undefined && stateCondition(subject, field, isOn);
  if (moved) Object.assign(form, { where: [moved], show: undefined });
}

/** "Are those proxied?" asks for the value of each, and does not leave out those that are not. */
export function askForValues(form: Form, { subject, previous, narrowing, text }: Edit): void {
  const hasFewValues = ({ field }: Condition): boolean =>
    subject.fields[field]?.type === 'flag' || !!subject.fields[field]?.values;
  const asksYesOrNo =
    YES_OR_NO.test(text) &&
    narrowing.every(({ field }) => subject.fields[field]?.type === 'flag' || !/[가-힣]/.test(text));
  if (!isInventory(subject) || !asksYesOrNo || narrowing.length === 0 || !narrowing.every(hasFewValues)) return;
  Object.assign(form, { where: previous.where, show: [...new Set(narrowing.map(({ field }) => field))] });
}
