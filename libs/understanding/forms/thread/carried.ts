// When a conversation moves to another subject, it is often still about the same things: "requests from 203.0.113.7",
// and then "how many were blocked?". Dropping the address would answer another question.
import { findFault, type Subject } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { hasHint, isPlural, type Draft } from '../draft/draft.ts';
import type { Shape } from '../grammar/sense.ts';
import { isZoneName } from '../subjects/hosts.ts';
import {
  fieldFor,
  isInventory,
  isLog,
  isOutcome,
  namesOwnThing,
  sharesKind,
  takesShape,
  usualFigure,
} from '../subjects/traits.ts';
import { findLiterals } from '../words/literals.ts';
import { asksWhoOrWhen, MAKE_IT, onlyRanks, pointsAtThings } from './links.ts';
import type { Earlier } from './thread.ts';

/**
 * Returns the conditions that a question with no scope of its own takes over from the last one. Undefined means that
 * it leans on something that its subject cannot express.
 */
export function carriedConditions(draft: Draft, earlier: Earlier): Condition[] | undefined {
  const { subject, parts, hints, isNamed } = draft;
  const { where = [] } = earlier.form;
  if (namesOwnThing(subject, parts.where)) return [];
  if (parts.where && isOfOneEvent(earlier) && hints.has('that')) return [];
  const hasMoved = earlier.subject !== subject;
  const crossesLists = hasMoved && (subject.kind === 'resource' || earlier.subject.kind === 'resource');
  // "Only the proxied ones" picks among the rows of the last answer, and another subject has other rows.
  if (crossesLists && hints.has('only')) return undefined;
  // After a setting, "what did that block?" is not about everything that was blocked.
  if (
    earlier.subject.scope === 'self' &&
    earlier.form.show &&
    !subject.implied &&
    subject.kind === 'dataset' &&
    hints.has('pronoun')
  )
    return undefined;
  if (hasMoved && MAKE_IT.test(draft.text)) return undefined;
  if (hasMoved && isAboutUnknown(earlier, draft)) return undefined;

  const things = sharedThings(earlier, draft);
  // A thing's name says which is meant, whatever else was asked of it.
  if (hasMoved && things.length > 0) return translated(things, things, subject);
  if (things.length === 0 && asksForHistory(earlier, draft)) return undefined;
  if (asksOfPlace(earlier, draft)) return [];
  // A ranking of the things that were listed must not become one of paths.
  const ranksThem = isInventory(earlier.subject) && subject.kind === 'dataset' && onlyRanks(draft);
  if (ranksThem && !Array.isArray(earlier.form.scope) && !sharesKind(subject, earlier.subject)) return undefined;
  // "How many of those were blocked?" keeps every condition.
  const saysWhat =
    subject.kind === 'resource' ||
    isNamed ||
    parts.show !== undefined ||
    (parts.where?.length ?? 0) > (earlier.subject.kind === 'resource' ? 0 : 1) ||
    parts.where?.some(({ field }) => takesShape(subject.fields[field], 'status')) === true;
  if (hasMoved && !saysWhat && things.length === 0 && losesFigure(earlier)) return undefined;
  // So does "any changed lately?" after a list of redirect rules.
  const asksWhatChanged = isLog(subject) && isInventory(earlier.subject) && !parts.where && things.length === 0;
  // After an address's blocks, "how many requests did it send?" means all of them.
  const asksOfSender = hasMoved && subject.implied === true && parts.show !== undefined && where.some(shapeOf);
  if (asksOfSender && earlier.subject.kind === 'dataset' && !/\bof (?:those|them)\b|그 ?중/i.test(draft.text))
    return translated(
      where.filter((each) => shapeOf(each) ?? describesRequests(each, earlier.subject, draft)),
      things,
      subject,
    );
  const countsSome = /^how many (?:were|was|got)\b/i.test(draft.text);
  if (hasHint(draft, 'pronoun', 'only') || countsSome || !saysWhat || asksWhatChanged)
    return translated(where, things, subject);
  const isDated = isLog(subject) && parts.window !== undefined;
  if (crossesLists && !isNamed && !isDated && !subject.implied && things.length === 0) return undefined;

  // A literal, such as an address or a path, is what the conversation is about. It stays wherever it fits.
  const literals = hasMoved
    ? where.filter(
        (condition) =>
          things.includes(condition) || shapeOf(condition) || describesRequests(condition, earlier.subject, draft),
      )
    : [];
  const carried = translated(literals, things, subject);
  if (carried?.length) return carried;
  if (!carried && hasHint(draft, 'it', 'also')) return undefined;
  return standsAlone(draft, earlier) ? [] : undefined;
}

/** A value that is taken from one event, as in "that rule", is wanted in other events too. */
function isOfOneEvent({ form: { where = [] }, subject: { key = '', fields } }: Earlier): boolean {
  return takesShape(fields[key], 'id') && where.some(({ field }) => field === key);
}

/** Whether the message needs something that the last form does not hold. */
function isAboutUnknown({ form, subject: other }: Earlier, draft: Draft): boolean {
  const { subject, isNamed } = draft;
  // After the three largest buckets, "they" are rows of the answer. No bucket or Worker is a zone's traffic, either.
  const areUnknown = form.top !== undefined || (!other.scope && subject.implied === true);
  if (isInventory(other) && areUnknown && pointsAtThings(draft)) return true;
  // After all Workers, "its routes" are those of no one Worker.
  if (sharesKind(subject, other)) return !form.where && !draft.parts.where && /\bits\b/i.test(draft.text);
  if (Array.isArray(form.scope)) return false;
  // After a ranking of zones, "their plans" are those of its rows.
  if (form.by && subject.kind === 'resource' && pointsAtThings(draft)) return true;
  // After R2's class B operations, "and A?" is not about DNS records.
  return isInventory(subject) && !isNamed && other.scope === undefined;
}

/** Who sent the requests holds for their firewall events too, unless the message says who. Their status does not. */
function describesRequests(
  { field }: Condition,
  from: Subject,
  { subject: to, parts: { where = [] } }: Draft,
): boolean {
  if (from.kind !== 'dataset' || to.kind !== 'dataset' || !from.scope || !(field in to.fields)) return false;
  const isOfOutcome = (name: string): boolean => isOutcome(from, name) || isOutcome(to, name);
  return !isOfOutcome(field) && where.every((own) => isOfOutcome(own.field));
}

/** A fragment keeps the last figure, and no other subject has a challenge solve rate or a Worker's invocations. */
function losesFigure({ form: { show = [] }, subject }: Earlier): boolean {
  return subject.kind === 'dataset' && (!subject.scope || show.some((name) => name !== usualFigure(subject)));
}

/** With no zone to share, a bare "any records left?" can only be about the things that were just listed. */
function standsAlone(draft: Draft, { form, subject }: Earlier): boolean {
  const { where, by, having, show } = draft.parts;
  // After some events, "which rule?" asks for the one behind them, and a list would give them all.
  const picksOne = draft.hints.has('which') && !isPlural(draft) && (where ?? by ?? show) === undefined;
  if (picksOne && subject.kind === 'dataset' && draft.subject.kind === 'resource') return false;
  if (!form.where?.length || Array.isArray(form.scope)) return true;
  // "Any zones with no SPF too?" looks through the zones anew.
  if (draft.subject.scope === 'self' && draft.isNamed && where) return true;
  const isWhole = (where ?? by ?? having) !== undefined || subject === draft.subject || isPlural(draft);
  return isWhole && !hasHint(draft, 'it', 'also');
}

/** The bucket whose size was asked for is the bucket whose CORS rules are asked for next. */
export function sharedThings({ form, subject: other }: Earlier, draft: Draft): Condition[] {
  const { subject, parts } = draft;
  const isOfMany = parts.by?.includes(subject.key ?? '') === true || (other === subject && isPlural(draft));
  return sharesKind(subject, other) && !isOfMany ? (form.where ?? []).filter(({ field }) => field === other.key) : [];
}

function shapeOf({ values: [value = ''] }: Condition): Shape | undefined {
  return findLiterals(String(value))[0]?.literals[0]?.shape;
}

/** Puts conditions in terms of another subject's fields. Undefined means that it has no field for one of them. */
function translated(conditions: Condition[], things: Condition[], subject: Subject): Condition[] | undefined {
  const counterpart = (condition: Condition): string | undefined => {
    if (things.includes(condition)) return subject.key;
    const shape = shapeOf(condition);
    return shape && !(condition.field in subject.fields) ? fieldFor(subject, shape) : undefined;
  };
  const where = conditions.map((condition) => ({ ...condition, field: counterpart(condition) ?? condition.field }));
  return findFault({ of: subject.name, where }, subject) ? undefined : where;
}

/** "Who turned it on?" after a list is about its things, and must not become every change of the zone. */
function asksForHistory({ form, subject: other }: Earlier, draft: Draft): boolean {
  const followsList = other.kind === 'resource' && other !== draft.subject && (form.show ?? form.where) !== undefined;
  const pointsAtEvents = other.kind === 'dataset' && pointsAtThings(draft);
  return isLog(draft.subject) && (followsList || pointsAtEvents) && asksWhoOrWhen(draft);
}

/** A zone's settings and a host's record are the same, whichever of its events were asked about. */
function asksOfPlace({ form: { scope }, subject: other }: Earlier, draft: Draft): boolean {
  const { subject } = draft;
  if (other.kind !== 'dataset' || subject.kind !== 'resource' || !Array.isArray(scope)) return false;
  return subject.scope === 'self' ? !isPlural(draft) : subject.holdsHosts === true && !scope.some(isZoneName);
}
