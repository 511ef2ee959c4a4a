// How a follow-up changes the grouping.
import type { LiteralKind } from '#libs/forms';
import { MAX_GROUPINGS, type Form } from '#libs/messages';
import { hasLoose } from '../../draft/draft.ts';
import { senseOf } from '../../grammar/sense.ts';
import { hostField } from '../../subjects/hosts.ts';
import { listsEvents } from '../../subjects/traits.ts';
import { hasCondition } from '../conditions.ts';
import { isOneValue, type Edit } from './edit.ts';

/** Values that are listed with such a word each get a figure. 나눠 is "split", and 각각 "each". */
const APART = /나눠|각각|\b(?:split|separately)\b/i;

const MANY = new Set<LiteralKind>(['path', 'ip', 'product']);

export function editGroups(
  form: Form,
  { subject, previous, parts, adds, subdivides, removed, narrowing, hints, text }: Edit,
): void {
  const { by = [], where, grain } = previous;
  // "Drop the country" removes the filter if there is one, and else the grouping.
  if (!parts.by) form.by = by.filter((name) => !removed.includes(name) || hasCondition(name, where));
  else if (subdivides && by.length < MAX_GROUPINGS && !grain) form.by = [...new Set([...by, ...parts.by])];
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
  if (APART.test(text) && widened && !parts.by) form.by = [widened.field];
  if ((adds || joins) && widened && subject.kind === 'dataset' && !form.by?.length) form.by = [widened.field];
}

/** After an answer by country, "only Japan" would leave one group. "Only 5xx" still leaves several statuses. */
export function dropPickedGroups(form: Form, { subject, parts, adds, narrowing }: Edit): void {
  const picked = narrowing.filter(isOneValue).map(({ field }) => field);
  if (Array.isArray(parts.scope) && parts.scope.length === 1)
    picked.push(subject.scope ?? '', hostField(subject, parts.scope) ?? 'host');
  if (adds || parts.by || !form.by?.some((name) => picked.includes(name))) return;
  form.by = form.by.filter((name) => !picked.includes(name));
  if (form.by.length === 0)
    Object.assign(form, { order: parts.order, top: parts.top, having: parts.having, count: undefined });
}

/** "List the 404 ones" asks for rows, and one figure is no list. */
export function listMembers(form: Form, edit: Edit): void {
  const { kind, key } = edit.subject;
  if (kind !== 'dataset' || !key || !hasLoose(edit, 'list') || form.by?.length || form.grain) return;
  if (!form.where?.some((each) => each.field === key && isOneValue(each))) form.by = [key];
}

/** After the zones with no requests, a bare "how many?" counts them. */
export function countGroups(form: Form, { previous, loose }: Edit): void {
  if (previous.by && previous.having && loose.length === 1 && loose[0]?.sense.kind === 'count') form.count = true;
}

/** A chart of the one group that is left is a chart over time. */
export function chartOverTime(form: Form, edit: Edit): void {
  if (edit.subject.kind === 'dataset' && hasLoose(edit, 'chart') && !form.by?.length) form.grain ??= 'auto';
}

/** There are too many paths or addresses to draw a line for each, so "hourly" after those is about their total. */
export function groupsByText({ subject, previous: { by = [], where = [] }, parts, hints }: Edit): boolean {
  const isCompared = (name: string): boolean =>
    where.some(({ field, op, values }) => field === name && op === 'is' && values.length > 1);
  const isMany = (name: string): boolean => subject.fields[name]?.literals?.some((shape) => MANY.has(shape)) === true;
  return !parts.by && !hints.has('both') && !hints.has('also') && by.some((name) => isMany(name) && !isCompared(name));
}

/** "Grand total?" leaves the groups. */
export function asksForTotal({ subject, previous, loose, hints }: Edit): boolean {
  const saysOnlyTotal =
    (hints.has('sum') || (loose.length === 1 && /^(?:just|only)|만$/i.test(loose[0]?.typed ?? ''))) &&
    !hints.has('both') &&
    loose.every(({ sense }) => sense.kind === 'count');
  return subject.kind === 'dataset' && saysOnlyTotal && previous.by !== undefined && !previous.having;
}

/** After a list of certificates, "which zones?" asks where those are. */
export function groupByZone(form: Form, { subject, loose, previous }: Edit): void {
  const asksOnlyThat = loose.length === 1 && senseOf(loose[0], 'field')?.name === subject.scope;
  if (subject.kind === 'resource' && asksOnlyThat && subject.scope && !Array.isArray(previous.scope))
    form.by = [subject.scope];
}

/** After some single events, "which countries?" and "the top 3 addresses" count them by that field. */
export function groupEvents(form: Form, { subject, parts, loose }: Edit): void {
  const areMany = listsEvents(subject) && !hasCondition(subject.key ?? '', form.where);
  const asksForMany = parts.top !== undefined || loose.some((term) => senseOf(term, 'field')?.isPlural);
  if (areMany && asksForMany && !parts.by && parts.show?.length === 1)
    Object.assign(form, { by: parts.show, show: undefined });
}
