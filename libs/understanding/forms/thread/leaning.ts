// Tells from a message's own words whether it leans on the last question.
import type { Form } from '#libs/messages';
import { hasHint, hasLoose, looseOf, namesScopeField, type Draft } from '../draft/draft.ts';
import { showsSubject } from '../draft/evidence.ts';
import { canBe, senseOf } from '../grammar/sense.ts';
import { zoneOf } from '../subjects/hosts.ts';
import { isInventory, isLog, namesOwnThing } from '../subjects/traits.ts';
import type { Split } from '../words/terms.ts';
import { hasCondition } from './conditions.ts';

/** 분포 is "distribution", and 비율 and 비중 are "share". */
const DIVIDES = /분포|비율|비중|\b(?:distribution|breakdown|share|mix)\b/i;

/** Whether the message asks a new question, and takes no more from the last one than where and when. */
export function startsAfresh(draft: Draft, previous: Form, split: Split): boolean {
  const { subject, parts, hints } = draft;
  if (draft.isSpelledOut) return true;
  if (pointsBack(draft)) return false;
  // "Top offenders" names the subject only by the way. It asks for a grouping of the same events.
  const namesSubject = looseOf(draft, 'subject').some(({ means }) => !means?.by) && !hints.has('it');
  if (hints.has('also')) {
    // "Any zones paused too?" has nothing to add its condition to, and "today's top pages too" lacks nothing.
    const addsToNothing = parts.where?.every(({ field }) => !hasCondition(field, previous.where)) === true;
    return (subject.kind === 'resource' && namesSubject && addsToNothing) || !!(parts.show && parts.by && parts.window);
  }
  // After some changes, a bare "what was changed?" asks about those.
  if (isLog(subject) && Object.keys(parts).length === 0 && !hints.has('all')) return false;
  return namesSubject || isWhole(draft, previous, split);
}

function pointsBack(draft: Draft): boolean {
  return hasHint(draft, 'back', 'pronoun', 'only', 'both', 'return', 'again', 'edit') || hasLoose(draft, 'removal');
}

/** "404s on example.org" says both what and where, so it means the same after any answer as it does alone. */
export function isWhole(draft: Draft, last: Form, split: Split): boolean {
  if (pointsBack(draft) || draft.hints.has('also') || !showsSubject(draft, split)) return false;
  const standsForAnswer = split.terms.some(
    (term) =>
      canBe(term, 'row', 'latest', 'same', 'other', 'elsewhere') || senseOf(term, 'followUp')?.means(last)?.show,
  );
  return !standsForAnswer && saysWhere(draft) && saysWhat(draft, last);
}

function saysWhere(draft: Draft): boolean {
  const { subject, parts, isNamed } = draft;
  if (parts.scope) return true;
  // "Which zones have an MX record?".
  if (isInventory(subject)) return namesScopeField(draft) && !pointsAtZone(draft) && parts.where !== undefined;
  if (isLog(subject)) return isNamed && hasCondition(subject.key ?? '', parts.where);
  return namesOwnThing(subject, parts.where) && parts.window !== undefined;
}

function saysWhat(draft: Draft, last: Form): boolean {
  const { subject, parts, isNamed } = draft;
  if (subject.kind !== 'dataset') return isNamed || isInventory(subject) || !!(parts.window && parts.where);
  const narrows = parts.where?.some(({ field }) => subject.scope !== undefined || field !== subject.key) === true;
  if (isNamed || narrows || (parts.show ?? parts.share)) return true;
  if (!(parts.by ?? parts.grain)) return false;
  // After 5xx by zone, "example.net by host" looks closer at the same errors.
  if (!looksCloser(parts.scope, last.scope))
    return parts.window !== undefined || DIVIDES.test(draft.text) || hasLoose(draft, 'top', 'rank');
  return parts.window !== undefined && !last.by?.some((name) => name === subject.scope || name === 'host');
}

function looksCloser(scope: Form['scope'], earlier: Form['scope']): boolean {
  if (!Array.isArray(scope) || !Array.isArray(earlier)) return true;
  return scope.every((host) => earlier.some((place) => host.endsWith(`.${place}`)));
}

/** "That zone" and "the zone" are the one under discussion. */
export function pointsAtZone({ subject, loose }: Draft): boolean {
  return loose.some((term) => {
    const field = senseOf(term, 'field');
    const noun = subject.scope === 'self' ? senseOf(term, 'subject') : field?.name === subject.scope && field;
    return noun && !noun.isPlural && term.leads.some((lead) => lead === 'the' || lead === 'that');
  });
}

/** After a question about a host, "that zone" is the whole of its zone. */
export function withZoneMeant(form: Form, draft: Draft): Form {
  if (draft.parts.scope || !Array.isArray(form.scope) || !pointsAtZone(draft)) return form;
  return { ...form, scope: [...new Set(form.scope.map((host) => zoneOf(host) ?? host))] };
}

/** After the busiest day, "that day" is a row of the answer, and not the form's period. */
export function picksMoment({ grain, order }: Form): boolean {
  return grain !== undefined && order !== undefined;
}

export function leavesOutPlace({ parts, hints }: Draft): boolean {
  return !parts.scope && !hints.has('anew');
}
