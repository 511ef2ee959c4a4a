// A conversation can make a subject plain that the words alone would not: "and its CORS?" need not say "bucket".
import type { Field } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { asks } from '../draft/doubts.ts';
import { hasLoose, type Draft } from '../draft/draft.ts';
import { isInventory, isLog, namesOwnThing, sharesKind } from '../subjects/traits.ts';
import type { Evidence } from '../words/terms.ts';
import { sharedThings } from './carried.ts';
import { hasCondition } from './conditions.ts';
import type { Earlier, Thread } from './thread.ts';

export function goesOnFrom(
  earlier: Earlier,
  draft: Draft,
  evidence: Evidence,
  linked: Condition[] | undefined,
): boolean {
  const { subject, parts } = draft;
  if (subject.kind === 'report') return hasLoose(draft, 'phrase') && asks(draft);
  // Every kind of thing is in the log too, so only a word of history shows that the log is meant.
  if (
    isLog(subject) &&
    !linked &&
    !(parts.show ?? parts.window ?? parts.order ?? parts.top) &&
    !hasCondition('action', parts.where)
  )
    return false;
  if (linked && sharesKind(subject, earlier.subject)) return evidence.ownWords > 0 || draft.isNamed;
  if (linked && subject.kind === 'dataset') return evidence.hasOwnVerb || hasLoose(draft, 'phrase');
  if (linked) return parts.show !== undefined || hasLoose(draft, 'phrase') || (isInventory(subject) && !!parts.where);
  // With a zone under discussion, the name of a setting is a question.
  if (subject.scope === 'self')
    return Array.isArray(earlier.form.scope) && parts.show?.some((name) => isSetting(subject.fields[name])) === true;
  return (evidence.ownWords > 0 || parts.order !== undefined) && isOfSameKind(earlier, draft);
}

/** Many things have a name, a status or a date, so those show no subject. */
function isSetting(field: Field | undefined): boolean {
  return field !== undefined && field.type !== 'time' && !/^(?:name|status|account|id)\b/i.test(field.en);
}

/** After a list of Workers, "rank by requests" is about each of them. */
export function measuresListed(
  { form, subject: other }: Pick<Thread, 'form' | 'subject'>,
  { subject, parts }: Draft,
): boolean {
  const isOfAll =
    other !== undefined && isInventory(other) && !(form?.where ?? form?.top) && !parts.where && !parts.scope;
  return (
    isOfAll && subject.kind === 'dataset' && sharesKind(subject, other) && (parts.show ?? parts.order) !== undefined
  );
}

/** After a list of Workers, a bare name is a Worker's. */
function isOfSameKind(earlier: Earlier, draft: Draft): boolean {
  const { subject, parts } = draft;
  return (
    sharedThings(earlier, draft).length > 0 ||
    measuresListed(earlier, draft) ||
    (sharesKind(subject, earlier.subject) && namesOwnThing(subject, parts.where))
  );
}
