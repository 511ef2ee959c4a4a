// A new question still takes its place and its period from the conversation.
import { USUAL_WINDOW, type Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { hasHint, hasLoose, isPlural, namesScopeField, type Draft } from '../draft/draft.ts';
import { showsSubject } from '../draft/evidence.ts';
import type { Evidence } from '../words/terms.ts';
import { carriedConditions, sharedThings, type Earlier } from './carried.ts';
import { hasCondition } from './conditions.ts';

/** What the conversation has been about. */
export interface Thread {
  /** The form that answered the last question. */
  form?: Form;
  /** The subject of `form`. */
  subject?: Subject;
  /** The zone under discussion. */
  scope?: string[];
  /** Set when the last question was answered some other way, so that a fragment has nothing known to build on. */
  isOpaque?: boolean;
  /** Set when the grammar of the message suggests an order, in words that are not known. */
  isDoubtful?: boolean;
}

export function newForm(draft: Draft, thread: Thread, evidence: Evidence): Form | undefined {
  const { subject, parts, hints } = draft;
  const form: Form = { of: subject.name, ...parts };
  if (draft.isSpelledOut) return form;
  const earlier = thread.form && thread.subject && { form: thread.form, subject: thread.subject };
  // After a question about one bucket, "and its CORS?" need not say "bucket" again.
  const isOfSameThing = earlier !== undefined && evidence.ownWords > 0 && sharedThings(earlier, draft).length > 0;
  if (!isOfSameThing && !showsSubject(draft, evidence)) return undefined;

  const leansOnThread = !parts.scope && !hints.has('anew');
  const carried = leansOnThread ? conditionsFrom(thread, earlier, draft) : [];
  if (!carried) return undefined;
  if (carried.length > 0)
    form.where = [...carried.filter(({ field }) => !hasCondition(field, parts.where)), ...(parts.where ?? [])];

  const { scope = thread.scope, window } = earlier?.form ?? {};
  if (leansOnThread && subject.scope && scope && !spansZones(draft)) form.scope = scope;
  // A change or a deployment is often older than the events that it explains, so a list keeps its own period.
  const goesOn = leansOnThread || hasHint(draft, 'back', 'also');
  // An answer's form holds the usual window even if nobody asked for it, and each dataset has its own.
  if (goesOn && subject.kind === 'dataset' && window && window !== USUAL_WINDOW) form.window ??= window;
  return form;
}

function conditionsFrom(thread: Thread, earlier: Earlier | undefined, draft: Draft): Condition[] | undefined {
  if (earlier) return carriedConditions(draft, earlier);
  return isFragment(draft, thread) ? undefined : [];
}

/** "Only those from Korea" narrows an answer, and so cannot be read when no form of that answer is known. */
function isFragment(draft: Draft, { isOpaque, scope }: Thread): boolean {
  const { subject, parts, hints, isNamed } = draft;
  if (hints.has('pronoun')) return true;
  if (!isOpaque) return false;
  // "Proxied?" names the records only by one of their states.
  const isLoneCondition = draft.loose.length === 1 && hasLoose(draft, 'condition');
  const saysWhat = (isNamed && !isLoneCondition) || parts.show !== undefined;
  // After a change, "any hits yet?" is about the change, and not about the whole zone.
  const place = subject.kind === 'dataset' && hints.has('which') ? undefined : scope;
  const saysWhich = (place ?? parts.where ?? parts.by) !== undefined || isPlural(draft);
  return hints.has('only') || !saysWhat || !saysWhich;
}

/** "Which zones…" looks beyond the zone under discussion. */
function spansZones(draft: Draft): boolean {
  const { subject, parts, isNamed } = draft;
  const listsZones = subject.scope === 'self' && isNamed;
  return listsZones || parts.by?.includes(subject.scope ?? '') === true || namesScopeField(draft);
}
