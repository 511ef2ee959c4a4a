// Tells from a message's own words whether it leans on the last question.
import type { Form } from '#libs/messages';
import { hasHint, hasLoose, looseOf, type Draft } from '../draft/draft.ts';
import { senseOf } from '../grammar/sense.ts';
import { hasCondition } from './conditions.ts';

/** Whether the message asks a new question, and takes no more from the last one than where and when. */
export function startsAfresh(draft: Draft, previous: Form): boolean {
  const { subject, parts, isNamed, hints } = draft;
  if (draft.isSpelledOut) return true;
  if (hasHint(draft, 'back', 'pronoun', 'only', 'both', 'return', 'again', 'edit') || hasLoose(draft, 'removal'))
    return false;
  // "Top offenders" names the subject only by the way. It asks for a grouping of the same events.
  const namesSubject = looseOf(draft, 'subject').some(({ means }) => !means?.by) && !hints.has('it');
  if (hints.has('also')) {
    // "Any zones paused too?" has nothing to add its condition to, and "today's top pages too" lacks nothing.
    const addsToNothing = parts.where?.every(({ field }) => !hasCondition(field, previous.where)) === true;
    return (subject.kind === 'resource' && namesSubject && addsToNothing) || !!(parts.show && parts.by && parts.window);
  }
  // "404s on example.org" says both what and where, so it needs nothing from the last question.
  const topic = parts.show ?? parts.share ?? (subject.kind === 'dataset' ? parts.where : undefined);
  return namesSubject || ((isNamed || topic !== undefined) && parts.scope !== undefined);
}

/** "That zone" and "the zone" are the one under discussion. */
export function pointsAtZone({ subject, loose }: Draft): boolean {
  return loose.some((term) => {
    const field = senseOf(term, 'field');
    const noun = subject.scope === 'self' ? senseOf(term, 'subject') : field?.name === subject.scope && field;
    return noun && !noun.isPlural && term.leads.some((lead) => lead === 'the' || lead === 'that');
  });
}
