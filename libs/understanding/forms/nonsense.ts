// Some valid forms have an answer that is the same whatever happened. Nobody means to ask those.
import { isIP } from 'node:net';
import type { Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { fieldsSplitBy, usualFigure } from './subjects/traits.ts';

export function findNonsense(form: Form, subject: Subject): string | undefined {
  if (contradicts(form.where)) return 'A field cannot have two values at once.';
  if (asksForAbsent(form, subject)) return 'Only zones can be listed for having no events.';
  if (groupsOneZone(form, subject)) return 'One zone cannot be grouped by zone.';
  if (lacksKeyByZone(form, subject)) return 'A zone with no Worker has no route that lacks one.';
  if (subject.kind === 'resource' && subject.isSampled && (form.count ?? form.by)) return 'A sample gives no count.';
  if (sharesOfOthers(form)) return 'Events with one value have no share of another.';
  if (groupsOneClient(form, subject)) return 'One address cannot be grouped by address.';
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

function lacksKeyByZone({ where = [], by = [] }: Form, { key, scope = '' }: Subject): boolean {
  return by.includes(scope) && where.some(({ field, op, not }) => field === key && op === 'set' && not);
}

/** "The ratio of 4xx to 5xx" is no share. That of 404s among 4xx is. */
function sharesOfOthers({ where = [], share = [] }: Form): boolean {
  const isIn = (value: string, wider: string): boolean => value.startsWith(wider.replace(/x+$/, ''));
  const excludes = (filter: Condition, { field, op, values, not }: Condition): boolean =>
    [filter.op, op].every((each) => each === 'is') &&
    filter.field === field &&
    !filter.not &&
    !not &&
    !values.some((value) => filter.values.some((wider) => isIn(String(value), String(wider))));
  return where.some((filter) => share.some((shared) => excludes(filter, shared)));
}

/** In "who blocked 192.0.2.1?", the "who" is not a client. */
function groupsOneClient({ where = [], by = [] }: Form, subject: Subject): boolean {
  const isOneAddress = ({ op, values, not }: Condition): boolean => op === 'is' && !not && isIP(values.join()) > 0;
  return subject.kind === 'dataset' && where.some((each) => isOneAddress(each) && by.includes(each.field));
}

/** An error rate among 502s, or for each status, is 0% or 100% whatever happened. */
function dividesByItself({ show = [], where = [], by = [] }: Form, subject: Subject): boolean {
  const splits = fieldsSplitBy(subject, show);
  return [...where.flatMap(({ field, not }) => (not ? [] : field)), ...by].some((name) => splits.includes(name));
}
