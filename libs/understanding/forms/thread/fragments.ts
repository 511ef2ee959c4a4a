// Some messages would make a form of their own, but are only a piece of a question. Those are left alone.
import { hasHint, hasLoose, isPlural, type Draft } from '../draft/draft.ts';
import { isInventory, namesOwnThing } from '../subjects/traits.ts';
import { pointsAtThings } from './links.ts';
import type { Thread } from './thread.ts';

/** "Check every zone" and "is there a rule for it on example.com?" take the last question elsewhere. Neither stands alone. */
export function onlyMovesLastQuestion(draft: Draft, { form, isOpaque = false }: Thread): boolean {
  const { subject, parts, hints } = draft;
  // After "what does a 524 mean?", "do we get any on example.com?" does not ask for all requests.
  if (!form && !draft.isNamed && /\bany (?:on|in|at|for)\b/i.test(draft.text)) return true;
  if ((!form && !isOpaque) || !parts.scope) return false;
  const isBareFleet = subject.scope === 'self' && Object.keys(parts).length === 1 && parts.scope === 'all';
  // "example.org by host" leaves out what to count, which an unread question may have said.
  const saysWhat =
    draft.isNamed || (parts.show ?? parts.where ?? parts.window ?? parts.order) !== undefined || hasLoose(draft, 'top');
  if (isOpaque && subject.kind === 'dataset' && !saysWhat) return true;
  return (isBareFleet && !hasLoose(draft, 'list')) || (hints.has('pronoun') && subject.kind !== 'report');
}

/** "Only those from Korea" narrows an answer, and so cannot be read when no form of that answer is known. */
export function isFragment(draft: Draft, { isOpaque, hasHiddenLimits, scope }: Thread): boolean {
  const { subject, parts, hints, isNamed } = draft;
  if (hasHint(draft, 'pronoun', 'return')) return true;
  if (!isOpaque) return false;
  if (pointsAtThings(draft)) return true;
  if (hasHint(draft, 'only', 'also', 'both', 'again', 'it') || hasLoose(draft, 'removal')) return true;
  // "Any failing?" has words of some subject, but is about whatever was asked.
  const namesFigure = subject.kind === 'dataset' && !!(parts.show && parts.window && subject.scope && scope);
  if (!isNamed && !subject.implied && !namesFigure && !namesOwnThing(subject, parts.where)) return true;
  if (!isInventory(subject) && !parts.window && (hasHiddenLimits || (parts.order?.by && !isNamed))) return true;
  // "Proxied?" names the records only by one of their states, and "which rule?" picks one of the last answer's.
  const isLoneWord =
    draft.loose.length === 1 && (hasLoose(draft, 'condition') || (hints.has('which') && !isPlural(draft)));
  const saysWhat = (isNamed && !isLoneWord) || parts.show !== undefined;
  // After a change, "any hits yet?" is about the change, and not about the whole zone.
  const place = subject.kind === 'dataset' && hints.has('which') ? undefined : scope;
  const saysWhich = (place ?? parts.where ?? parts.by) !== undefined || isPlural(draft);
  return !saysWhat || !saysWhich;
}
