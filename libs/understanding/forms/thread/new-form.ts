// A new question still takes its place and its period from the conversation.
import { refinePeriod, takesWindow, USUAL_WINDOW, type Field, type Report } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { asks } from '../draft/doubts.ts';
import { hasHint, hasLoose, isPlural, namesScopeField, type Draft } from '../draft/draft.ts';
import { showsSubject } from '../draft/evidence.ts';
import { isInventory, isLog, namesOwnThing, sharesKind } from '../subjects/traits.ts';
import type { Evidence } from '../words/terms.ts';
import { PLACEHOLDER } from '../words/tidy.ts';
import { carriedConditions, sharedThings, type Earlier } from './carried.ts';
import { hasCondition } from './conditions.ts';
import { picksMoment, pointsAtZone } from './leaning.ts';
import { linkedConditions } from './links.ts';
import type { Thread } from './thread.ts';

export function newForm(draft: Draft, thread: Thread, evidence: Evidence): Form | undefined {
  const { subject, parts, hints } = draft;
  const form: Form = { of: subject.name, ...parts };
  if (draft.isSpelledOut) return form;
  const earlier = thread.form && thread.subject && { form: thread.form, subject: thread.subject };
  const linked = linkedConditions(draft, thread);
  const isShown = showsSubject(draft, evidence) || (earlier && goesOnFrom(earlier, draft, evidence, linked));
  if (!isShown || (!linked && onlyMovesLastQuestion(draft, thread))) return undefined;

  const leansOnThread = !parts.scope && !hints.has('anew');
  const unlinked = leansOnThread && !measuresListed(thread, draft) ? partsFrom(thread, earlier, draft) : {};
  const carried: Pick<Form, 'where' | 'show'> | undefined = linked ? { where: linked } : unlinked;
  if (!carried) return undefined;
  const kept = (carried.where ?? []).filter(({ field }) => !hasCondition(field, parts.where));
  if (kept.length > 0) form.where = [...kept, ...(parts.where ?? [])];
  if (carried.show) form.show ??= carried.show;
  if (subject.kind === 'dataset' && hasLoose(draft, 'chart') && !form.by) form.grain ??= 'auto';
  if (measuresListed(thread, draft) && subject.key && !form.grain) form.by ??= [subject.key];

  const { scope = thread.scope, window } = earlier?.form ?? {};
  const isOfThatZone = !parts.scope && pointsAtZone(draft) && hints.has('that');
  if (isOfThatZone && !Array.isArray(scope) && (earlier ?? thread.isOpaque)) return undefined;
  if ((leansOnThread || isOfThatZone) && subject.scope && scope && !spansZones(draft)) form.scope = scope;
  // After the zones that were added this quarter, "who added them?" is about this quarter.
  const dated = linked && isLog(subject) ? earlier?.form.where?.find(({ op }) => op === 'within') : undefined;
  if (dated) form.window ??= String(dated.values[0]);
  if (linked) withLinkedZones(form, draft);
  // The events behind a count are those of its period.
  if (linked && earlier?.subject.kind === 'dataset' && window && isLog(subject)) form.window ??= window;
  // A short name, such as "www", is taken from the conversation, and so may the period be.
  const isShort = parts.scope !== undefined && parts.scope !== 'all' && !PLACEHOLDER.test(draft.text);
  if (isShort && thread.hasHiddenLimits && !form.window && !isInventory(subject)) return undefined;
  if (hints.has('then') && earlier && picksMoment(earlier.form) && !parts.window) return undefined;
  if (hints.has('then') && !(window ?? form.window)) return undefined;
  if (window && keepsWindow(draft, window, leansOnThread || isShort))
    form.window = form.window ? refinePeriod(window, form.window) : window;
  return form;
}

/** The zones that were listed are where to look, and each gets its figure. */
function withLinkedZones(form: Form, { subject }: Draft): void {
  const zones = form.where?.find(({ field }) => field === subject.scope);
  if (!zones) return;
  form.scope = zones.values.map(String);
  form.where = form.where?.filter((condition) => condition !== zones);
  if (form.where?.length === 0) delete form.where;
  if (zones.values.length > 1) form.by ??= [zones.field];
}

/** Whether the last question makes the subject plain, where the words alone would not. */
function goesOnFrom(earlier: Earlier, draft: Draft, evidence: Evidence, linked: Condition[] | undefined): boolean {
  const { subject, parts } = draft;
  if (subject.kind === 'report') return hasLoose(draft, 'phrase') && asks(draft);
  if (linked && subject.kind === 'dataset') return evidence.hasOwnVerb || hasLoose(draft, 'phrase');
  if (linked) return parts.show !== undefined || hasLoose(draft, 'phrase');
  // With a zone under discussion, the name of a setting is a question.
  if (subject.scope === 'self')
    return Array.isArray(earlier.form.scope) && parts.show?.some((name) => isSetting(subject.fields[name])) === true;
  // After a question about one bucket, "and its CORS?" need not say "bucket" again.
  return evidence.ownWords > 0 && isOfSameKind(earlier, draft);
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
  const isOfAll = other !== undefined && isInventory(other) && !form?.where && !parts.where && !parts.scope;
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

/** "Check every zone" and "is there a rule for it on example.com?" take the last question elsewhere. Neither stands alone. */
function onlyMovesLastQuestion(draft: Draft, { form, isOpaque = false }: Thread): boolean {
  const { subject, parts, hints } = draft;
  if (!form && !isOpaque) return false;
  // "By rule" divides the last answer, and does not ask for the rules.
  if (!parts.scope) return subject.kind === 'resource' && !parts.by && /^(?:and )?(?:by|per) /i.test(draft.text);
  const isBareFleet = subject.scope === 'self' && Object.keys(parts).length === 1 && parts.scope === 'all';
  // "example.org by host" leaves out what to count, which an unread question may have said.
  const saysWhat =
    draft.isNamed || (parts.show ?? parts.where ?? parts.window ?? parts.order) !== undefined || hasLoose(draft, 'top');
  if (isOpaque && subject.kind === 'dataset' && !saysWhat) return true;
  return (isBareFleet && !hasLoose(draft, 'list')) || (hints.has('pronoun') && subject.kind !== 'report');
}

function keepsWindow(draft: Draft, window: string, leansOnThread: boolean): boolean {
  const { subject, hints } = draft;
  if (hints.has('then')) return takesWindow(subject);
  // A change or a deployment is often older than the events that it explains, so a list keeps its own period.
  if (!takesWindow(subject) || isLog(subject)) return false;
  // An answer's form holds the usual window even if nobody asked for it, and each subject has its own.
  return window !== USUAL_WINDOW && (leansOnThread || hasHint(draft, 'back', 'also'));
}

function partsFrom(
  thread: Thread,
  earlier: Earlier | undefined,
  draft: Draft,
): Pick<Form, 'where' | 'show'> | undefined {
  const { subject } = draft;
  if (subject.kind === 'report') return reportParts(thread, { ...draft, subject });
  const where: Condition[] | undefined = earlier
    ? carriedConditions(draft, earlier)
    : isFragment(draft, thread)
      ? undefined
      : [];
  return where && { where };
}

/** A bare "why?" is about the last answer, so the report has to cover what that showed. */
function reportParts({ form, isOpaque }: Thread, draft: Draft<Report>): Pick<Form, 'show'> | undefined {
  const { subject, parts } = draft;
  const covered = form && subject.partsFor?.(form);
  if (covered) return { show: covered };
  const standsAlone =
    !subject.partsFor || (parts.show !== undefined && !hasHint(draft, 'pronoun')) || !(form ?? isOpaque);
  return standsAlone ? {} : undefined;
}

/** "Only those from Korea" narrows an answer, and so cannot be read when no form of that answer is known. */
function isFragment(draft: Draft, { isOpaque, hasHiddenLimits, scope }: Thread): boolean {
  const { subject, parts, hints, isNamed } = draft;
  if (hasHint(draft, 'pronoun', 'return')) return true;
  if (!isOpaque) return false;
  if (hasHint(draft, 'only', 'also', 'both', 'again', 'it') || hasLoose(draft, 'removal')) return true;
  // "Any failing?" has words of some subject, but is about whatever was asked.
  if (!isNamed && !subject.implied && !namesOwnThing(subject, parts.where)) return true;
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

/** "Which zones…" looks beyond the zone under discussion. */
function spansZones(draft: Draft): boolean {
  const { subject, parts, isNamed } = draft;
  if (pointsAtZone(draft)) return false;
  const listsZones = subject.scope === 'self' && isNamed;
  return listsZones || parts.by?.includes(subject.scope ?? '') === true || namesScopeField(draft);
}
