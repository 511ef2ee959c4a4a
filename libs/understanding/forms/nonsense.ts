// Some valid forms have an answer that is the same whatever happened. Nobody means to ask those.
import type { Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { fieldsSplitBy, usualFigure } from './subjects/traits.ts';

export function findNonsense(form: Form, subject: Subject): string | undefined {
  if (contradicts(form.where)) return 'A field cannot have two values at once.';
  if (asksForAbsent(form, subject)) return 'Only zones can be listed for having no events.';
  if (groupsOneZone(form, subject)) return 'One zone cannot be grouped by zone.';
  return dividesByItself(form, subject) ? 'A rate is filtered or grouped by what it divides.' : undefined;
}

/** Two values of one field that were not listed together are a misreading: nothing has two names. */
function contradicts(where: Condition[] = []): boolean {
  const fields = where.filter(({ op, not }) => op === 'is' && !not).map(({ field }) => field);
  return new Set(fields).size < fields.length;
}

/** Only a zone is known to exist without events, so "Workers with no requests" cannot be told from the events. */
function asksForAbsent({ having = [], by = [] }: Form, subject: Subject): boolean {
  const isNone = ({ field, op, values, not }: Condition): boolean =>
    field === usualFigure(subject) && op === 'is' && values[0] === 0 && !not;
  return having.some(isNone) && by.some((name) => name !== subject.scope);
}

/** In "which sites send people to example.com?", the sites are not zones. */
function groupsOneZone({ scope, by = [] }: Form, subject: Subject): boolean {
  return subject.kind === 'dataset' && Array.isArray(scope) && scope.length === 1 && by.includes(subject.scope ?? '');
}

/** An error rate among 502s, or for each status, is 0% or 100% whatever happened. */
function dividesByItself({ show = [], where = [], by = [] }: Form, subject: Subject): boolean {
  const splits = fieldsSplitBy(subject, show);
  return [...where.flatMap(({ field, not }) => (not ? [] : field)), ...by].some((name) => splits.includes(name));
}
