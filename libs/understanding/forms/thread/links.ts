// Two subjects can be about the same things: a rule, the events that it caused, and the changes that made it. A subject
// declares such links with `sameThings`. This decides whether a message follows one.
import type { Condition } from '#libs/messages';
import { hasHint, hasLoose, isPlural, type Draft } from '../draft/draft.ts';
import { isInventory, isLog } from '../subjects/traits.ts';
import { allRows, type Thread } from './thread.ts';

const WHO_OR_WHEN = /\bwh(?:o|en)\b|\bhow long\b|누[가구군]|언제/i;

/** Returns the last answer's things as conditions of the draft's subject, if the message is about those things. */
export function linkedConditions(draft: Draft, { form, subject: other, rows }: Thread): Condition[] | undefined {
  const { subject, parts } = draft;
  // A list of addresses belongs to no zone, so "is it used on example.com?" is still about it.
  const looksElsewhere = parts.scope !== undefined && (other?.scope !== undefined || !hasHint(draft, 'pronoun', 'it'));
  if (!form || other === subject || looksElsewhere || !asksOfSameThings(draft)) return undefined;
  return subject.sameThings?.(form, allRows(rows));
}

function asksOfSameThings(draft: Draft): boolean {
  const { subject, parts, isNamed } = draft;
  // "There" is the zone, and not a thing in it.
  const points = hasHint(draft, 'pronoun') || /\b(?:its?|they|their)\b/i.test(draft.text);
  if (isLog(subject)) return points || asksWhoOrWhen(draft);
  if (!isInventory(subject)) return points || (!isNamed && (hasLoose(draft, 'phrase') || draft.hints.has('it')));
  // "What is the threshold?" and "which rule?" are about one thing. "Any rules there?" is not.
  if (!isNamed) return parts.show !== undefined && !parts.where;
  return points || (!isPlural(draft) && !parts.where && hasHint(draft, 'that', 'the', 'which'));
}

/** "Who turned it on?" is about the things that were just listed, unless it says what it is about. */
export function asksWhoOrWhen({ subject, parts: { where = [], window }, text }: Draft): boolean {
  const saysWhat = window !== undefined || where.length > 1 || where[0]?.field === subject.key;
  return !saysWhat && WHO_OR_WHEN.test(text);
}
