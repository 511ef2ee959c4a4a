// Two subjects can be about the same things: a rule, the events that it caused, and the changes that made it. A subject
// declares such links with `sameThings`. This decides whether a message follows one.
import type { Condition } from '#libs/messages';
import { hasHint, hasLoose, isPlural, type Draft } from '../draft/draft.ts';
import { isInventory, isLog } from '../subjects/traits.ts';
import { allRows, type Thread } from './thread.ts';

/** "Make it…" edits the last question or gives an order. It never opens another subject. */
export const MAKE_IT = /\bmake (?:it|that)\b/i;
/** Korean leaves out the "it" of "was it changed?". */
const WAS_IT_CHANGED = /(?:바뀐|변경된|수정된) ?(?:거야|건가|거임|거예요|건지)/;
const WHO_OR_WHEN = /\bwh(?:o|en)\b|\bhow long\b|누[가구군]|언제/i;

/** Returns the last answer's things as conditions of the draft's subject, if the message is about those things. */
export function linkedConditions(draft: Draft, { form, subject: other, rows }: Thread): Condition[] | undefined {
  const { subject, parts } = draft;
  const looksElsewhere =
    parts.scope !== undefined && !pointsAtThings(draft) && !(isLog(subject) && hasOnlyPhrase(draft));
  if (!form || other === subject || looksElsewhere || MAKE_IT.test(draft.text) || !asksOfSameThings(draft))
    return undefined;
  return subject.sameThings?.(form, allRows(rows));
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
  const saysWhat = window !== undefined || where.length > 1 || where[0]?.field === subject.key;
  return !saysWhat && WHO_OR_WHEN.test(text);
}
