// A message can fit a subject by chance: many lists have a "status". This decides whether it is really about one.
import { isComparison } from '../rules/values.ts';
import { isZoneName } from '../subjects/hosts.ts';
import { hasRayId, isInventory, isLog, takesShape } from '../subjects/traits.ts';
import type { Evidence } from '../words/terms.ts';
import { asks } from './doubts.ts';
import { hasLoose, looseOf, namesScopeField, type Draft } from './draft.ts';

const EXISTS =
  /\b(?:exists?|is there|(?:is|was|has) .*(?:set ?up|configured|registered|there yet|in place))\b|존재|(?:등록|세팅|설정|생성) ?(?:돼|되어|됐|여부)|만들어져/i;

export function showsSubject(draft: Draft, evidence: Evidence): boolean {
  const { ownWords, hasDistinctWord, hasOwnVerb } = evidence;
  const { subject, parts, isNamed } = draft;
  if (isNamed || hasOwnEnding(draft) || asksIfHostExists(draft) || hasRayId(subject, parts.where)) return true;
  // "Is example.com OK?" names no report, but it has one's word and something that the word is about.
  if (subject.kind === 'report') return asksOfSomething(draft);
  const hasOwnWords = hasDistinctWord || ownWords >= 2;
  // "Order-api" could be the name of anything, so the message has to say what it names.
  if (hasBareName(draft) && !hasOwnWords && !isFigureOfName(draft)) return false;
  // "Dev mode off" fits the audit log too, but only "who" or "when" asks for history.
  if (isLog(subject) && !(parts.show ?? parts.window ?? parts.order)) return false;
  // Nor does "what is the challenge time?", which is in the present tense.
  if (
    isLog(subject) &&
    subject.kind === 'resource' &&
    parts.show?.join() === subject.time &&
    /^what(?:s| is)\b/i.test(draft.text)
  )
    return false;
  if (subject.implied) return showsImplied(draft, evidence);
  // "What is routed to Workers?" is not about the mail that can be.
  if (isInventory(subject) && evidence.namesOtherSubject) return false;
  // A host belongs to every product, so one word beside it is too little: "how many connections does example.com have?".
  if (isInventory(subject) && ownWords < 2 && isOfHostAlone(draft)) return false;

  const isArranged = hasDistinctWord && (parts.by ?? parts.having) !== undefined;
  if (subject.kind === 'dataset' && (parts.show || isArranged)) return true;
  // "Which rules did 203.0.113.7 trip?" has only a verb of the firewall's.
  const countsEvents =
    subject.kind === 'dataset' && ownWords > 0 && !!parts.window && hasLoose(draft, 'count') && !parts.by;
  return (
    parts.where !== undefined &&
    (hasOwnWords || countsEvents || (hasOwnVerb && (parts.by ?? parts.window) !== undefined))
  );
}

function asksOfSomething(draft: Draft): boolean {
  const { scope, show, window } = draft.parts;
  const words = looseOf(draft, 'phrase').length;
  const isOfSomething = words > 1 || (scope ?? show ?? window) !== undefined || draft.hints.has('pronoun');
  return words > 0 && isOfSomething && asks(draft);
}

/** An implied subject, such as traffic, needs only to be asked something. */
function showsImplied(draft: Draft, { ownWords, hasDistinctWord, hasOwnVerb }: Evidence): boolean {
  const { subject, parts, hints } = draft;
  // One common word, as in "show code" or "was edited", could be about anything.
  const isLoneWord =
    ownWords === 1 && !hasDistinctWord && draft.loose.length === 1 && draft.loose[0]?.sense.kind === 'field';
  if (isLoneWord && !hints.has('which') && !draft.text.includes('?')) return false;
  // So could a bare bound: "larger than 1 MB", "zones over 21".
  if (subject.kind === 'resource' && ownWords === 0 && parts.where?.some(({ op }) => isComparison(op))) return false;
  // And so could a date: "anything modified since Monday?".
  if (isInventory(subject) && parts.where?.every(({ op }) => op === 'within') && ownWords < 2) return false;
  if (parts.show ?? parts.where ?? parts.share ?? (parts.grain && parts.order)) return true;
  if (parts.having) return ownWords > 1 || hasOwnVerb || (ownWords > 0 && parts.window !== undefined);
  // "example.com today, how many?".
  if (subject.kind === 'dataset' && parts.scope && parts.window && (parts.compare ?? hasLoose(draft, 'count')))
    return true;
  // "Is anything hitting example.com?".
  if (hasOwnVerb && parts.scope && (parts.window || hints.has('which'))) return true;
  // "Zones and their status" could be traffic by zone and by status, but nothing in it speaks of traffic.
  const isRanked = hasLoose(draft, 'top') || looseOf(draft, 'rank').some(({ of }) => of === undefined);
  return parts.by !== undefined && (isRanked || !namesScopeField(draft));
}

/** "office_ips" ends as the name of a list does. */
function hasOwnEnding({ subject: { key, nameEndings = [] }, parts: { where = [] } }: Draft): boolean {
  return where.some(({ field, values }) => field === key && nameEndings.some((end) => String(values[0]).endsWith(end)));
}

/** "Is summit.example.com set up yet?" asks whether the name has a record. */
function asksIfHostExists(draft: Draft): boolean {
  const { subject, parts, loose, text } = draft;
  const isOneHost = loose.length === 1 && Array.isArray(parts.scope) && !parts.scope.some(isZoneName);
  return subject.kind === 'resource' && subject.holdsHosts === true && isOneHost && EXISTS.test(text) && asks(draft);
}

/** Names such as "prod-db" and "web-01" are those of machines. */
const MACHINE = /\b(?:db|pg|redis|k8s|node|pod|server|service|svc)\b|-\d+$/i;

function isFigureOfName({ subject, parts: { show, where = [] } }: Draft): boolean {
  return (
    subject.takesBareNames === true && show !== undefined && !where.some(({ values }) => MACHINE.test(values.join()))
  );
}

function isOfHostAlone({ subject, parts: { scope, where = [] } }: Draft): boolean {
  if (where.some(({ field }) => takesShape(subject.fields[field], 'path'))) return false;
  return (
    Array.isArray(scope) ||
    where.some(({ field }) => field !== subject.key && takesShape(subject.fields[field], 'host'))
  );
}

function hasBareName({ subject, loose }: Draft): boolean {
  return loose.some(
    ({ sense, typed }) =>
      sense.kind === 'condition' && sense.condition.field === subject.key && sense.condition.values.includes(typed),
  );
}
