// Two subjects can be about the same things: a rule, the events that it caused, and the changes that made it. A subject
// declares such links with `sameThings`. This decides whether a message follows one.
import type { Subject } from '#libs/forms';
import type { Condition, Row } from '#libs/messages';
import { hasHint, hasLoose, isPlural, type Draft } from '../draft/draft.ts';
import { isInventory, isLog, namesOwnThing, sharesKind, takesShape } from '../subjects/traits.ts';
import { hasCondition } from './conditions.ts';
import { allRows, type Earlier, type Thread } from './thread.ts';

/** "Make it…" edits the last question or gives an order. It never opens another subject. */
export const MAKE_IT = /\bmake (?:it|that)\b/i;
/** Korean leaves out the "it" of "was it changed?". */
const WAS_IT_CHANGED = /(?:바뀐|변경된|수정된) ?(?:거야|건가|거임|거예요|건지)/;
const WHO_OR_WHEN = /\bwh(?:o|en)\b|\bhow long\b|누[가구군]|언제/i;

/** These stand for one thing. 그거 and 얘 are "that one". */
const SINGULAR =
  /\b(?:its?|that(?! (?:time|day|week|period|window|zone))(?: 1)?)\b|그거|이거|이건|그건|[얘걔](?![네들])/i;

/** Returns the last answer's things as conditions of the draft's subject, if the message is about those things. */
export function linkedConditions(draft: Draft, thread: Thread): Condition[] | undefined {
  const { form, subject: other } = thread;
  const { subject, parts } = draft;
  const looksElsewhere =
    parts.scope !== undefined && !pointsAtThings(draft) && !(isLog(subject) && hasOnlyPhrase(draft));
  if (!form || !other || other === subject || looksElsewhere || MAKE_IT.test(draft.text)) return undefined;
  const rows = allRows(thread);
  const declared = asksOfSameThings(draft) ? subject.sameThings?.(form, rows) : undefined;
  return declared ?? listedThings(draft, { form, subject: other }, rows);
}

/** Zones, and things such as Workers, have the same name in every subject that is about them. */
function listedThings(draft: Draft, earlier: Earlier, rows: Row[]): Condition[] | undefined {
  const { form } = earlier;
  const [from, to] = fieldsOfThings(draft.subject, earlier);
  // A list of all things picks none out, and a name in the message is not one of the rows.
  const isNarrowed = (form.where ?? form.top ?? form.having) !== undefined || Array.isArray(form.scope);
  if (!from || !to || !isNarrowed || namesOwnThing(draft.subject, draft.parts.where)) return undefined;
  const values = [...new Set(rows.flatMap((row) => row[from] ?? []))];
  const points = pointsAtThings(draft) || draft.hints.has('only');
  const isMeant =
    values.length === 1
      ? points || (sharesKind(draft.subject, earlier.subject) && !draft.isNamed)
      : points && !SINGULAR.test(draft.text);
  return values.length > 0 && isMeant ? [{ field: to, op: 'is', values }] : undefined;
}

/** The field that names the rows' things there, and the one here. A form that names its own thing needs no rows. */
function fieldsOfThings(subject: Subject, { form, subject: other }: Earlier): (string | undefined)[] {
  const zone = zoneField(other);
  const isOfZones = other.scope === 'self' ? !form.by : zone !== undefined && form.by?.join() === zone;
  if (isOfZones) return form.scope?.length === 1 ? [] : [zone, zoneField(subject)];
  const isNamed = form.where?.some(({ field, op }) => field === other.key && op === 'is');
  return sharesKind(subject, other) && !isNamed ? [other.key, subject.key] : [];
}

export function zoneField({ scope, key }: Subject): string | undefined {
  return scope === 'self' ? key : scope;
}

/** After several things, "it" is none of them. Passing over it would answer for them all. */
export function pointsAtOneOfMany({ text, subject }: Draft, { form, subject: other, rows = [] }: Thread): boolean {
  if (!form || !other || other === subject || subject.kind === 'report' || !SINGULAR.test(text)) return false;
  const [field = other.scope ? '' : (other.key ?? '')] = form.by ?? [];
  const isThing = (field === other.key && other.implied !== true) || takesShape(other.fields[field], 'ip');
  return isThing && !hasCondition(field, form.where) && new Set(rows.map((row) => row[field])).size > 1;
}

/** "There" is the zone, and not a thing in it. */
export function pointsAtThings(draft: Draft): boolean {
  return hasHint(draft, 'pronoun') || /\b(?:its?|they|their|either)\b/i.test(draft.text);
}

function hasOnlyPhrase(draft: Draft): boolean {
  return !draft.isNamed && hasLoose(draft, 'phrase');
}

function asksOfSameThings(draft: Draft): boolean {
  const { subject, parts, isNamed, hints, text } = draft;
  const points = pointsAtThings(draft);
  // "Only those with an MX record" picks among the last answer's rows.
  if (subject.kind === 'resource' && hints.has('only') && !isNamed && !hasOnlyPhrase(draft)) return false;
  if (isLog(subject)) {
    const asksOfOne =
      !hints.has('which') &&
      !isPlural(draft) &&
      (WAS_IT_CHANGED.test(text) || (parts.show && !parts.where && !parts.window));
    return points || hasOnlyPhrase(draft) || asksWhoOrWhen(draft) || asksOfOne === true;
  }
  if (!isInventory(subject)) return points || hasOnlyPhrase(draft) || (!isNamed && hints.has('it')) || onlyRanks(draft);
  // "What is the threshold?" and "which rule?" are about one thing. "Any rules there?" is not.
  if (!isNamed) return parts.show !== undefined && !parts.where;
  return points || (!isPlural(draft) && !parts.where && hasHint(draft, 'that', 'the', 'which'));
}

/** "Busiest first" and "트래픽 많은 순으로" do not say what to rank, so they rank the last answer's things. */
export function onlyRanks(draft: Draft): boolean {
  const { order, by, where, scope } = draft.parts;
  return order !== undefined && !(by ?? where ?? scope) && !hasLoose(draft, 'top');
}

/** "Who turned it on?" is about the things that were just listed, unless it says what it is about. */
export function asksWhoOrWhen({ subject, parts: { where = [], window }, text }: Draft): boolean {
  const field = where[0]?.field ?? '';
  const namesThing = field === subject.key || takesShape(subject.fields[field], 'ip');
  const saysWhat = window !== undefined || where.length > 1 || namesThing;
  return !saysWhat && WHO_OR_WHEN.test(text);
}
