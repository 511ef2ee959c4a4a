// A new question still takes its place and its period from the conversation.
import type { Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import { carriedConditions, isPlural, sharedThings } from './carried.ts';
import { hasLoose, looseOf, type Draft } from './draft.ts';
import { senseOf } from './grammar/sense.ts';
import type { Split } from './words/terms.ts';

/** What the conversation has been about. */
export interface Thread {
  /** The form that answered the last question. */
  form?: Form;
  /** Set when the last question was answered some other way, so that a fragment has nothing known to build on. */
  isOpaque?: boolean;
  /** Set when the grammar of the message suggests an order, in words that are not known. */
  isDoubtful?: boolean;
  /** The subject of `form`. */
  subject?: Subject;
  /** The zone under discussion. */
  scope?: string[];
}

export function newForm(draft: Draft, thread: Thread, split: Split): Form | undefined {
  const { subject, parts, hints } = draft;
  const form: Form = { of: subject.name, ...parts };
  if (draft.isSpelledOut) return form;
  const earlier = thread.form && thread.subject && { form: thread.form, subject: thread.subject };
  const goesOnAbout = earlier !== undefined && split.ownWords > 0 && sharedThings(earlier, draft).length > 0;
  if (!showsSubject(draft, split) && !goesOnAbout) return undefined;

  const leansOnThread = !parts.scope && !hints.has('anew');
  // "Only those from Korea" narrows an answer that is not known here.
  const isFragment =
    hints.has('pronoun') ||
    (thread.isOpaque === true &&
      ((!draft.isNamed && !parts.show) || (!thread.scope && !parts.where && !parts.by && !isPlural(draft))));
  const carried = !leansOnThread ? [] : earlier ? carriedConditions(draft, earlier) : isFragment ? undefined : [];
  if (!carried) return undefined;
  const own = parts.where ?? [];
  if (carried.length > 0)
    form.where = [...carried.filter(({ field }) => !own.some((other) => other.field === field)), ...own];

  const scope = earlier?.form.scope ?? thread.scope;
  if (leansOnThread && subject.scope && scope && !spansZones(draft)) form.scope = scope;
  // A change or a deployment is often older than the events that it explains, so a list keeps its own period.
  const goesOn = leansOnThread || hints.has('back') || hints.has('also');
  if (!parts.window && subject.kind === 'dataset' && earlier?.form.window && goesOn) form.window = earlier.form.window;
  return form;
}

/** Whether the words show that the message is about this subject, and do not merely fit it. */
function showsSubject(draft: Draft, { ownWords, hasDistinctWord, hasOwnVerb }: Split): boolean {
  const { subject, parts, isNamed, loose } = draft;
  if (isNamed) return true;
  // "Order-api" could be the name of anything, so the message has to say what it names.
  const hasBareName = loose.some(
    ({ sense, typed }) =>
      sense.kind === 'condition' && sense.condition.field === subject.key && sense.condition.values.includes(typed),
  );
  const isShown = hasDistinctWord || ownWords >= 2;
  const hasOwnEnding = (parts.where ?? []).some(
    ({ field, values }) =>
      field === subject.key && subject.nameEndings?.some((ending) => String(values[0]).endsWith(ending)),
  );
  // "What did ops@example.com do yesterday?" asks the one log that knows people by their address.
  const isOfPerson =
    subject.kind === 'resource' &&
    subject.fields[parts.where?.[0]?.field ?? '']?.literals?.includes('email') &&
    subject.time &&
    subject.scope &&
    (parts.window ?? draft.hints.has('which'));
  if (hasOwnEnding || isOfPerson) return true;
  if (hasBareName && !isShown) return false;
  // "Dev mode off" fits the audit log too, but only "who" or "when" asks for history.
  if (subject.kind === 'resource' && subject.time && !parts.show && !parts.window && !parts.order) return false;
  if (
    subject.kind === 'dataset' &&
    (parts.show ?? (hasDistinctWord && !subject.implied ? (parts.by ?? parts.having) : undefined))
  )
    return true;
  // "Is anything hitting example.com?", and "which rules did it trip?".
  if (
    hasOwnVerb &&
    (subject.implied
      ? parts.scope !== undefined && (parts.window !== undefined || draft.hints.has('which'))
      : parts.by !== undefined && parts.where !== undefined)
  )
    return true;
  if (!subject.implied) return isShown && parts.where !== undefined;
  if (parts.show ?? parts.where ?? parts.share ?? parts.having ?? (parts.grain && parts.order)) return true;
  // "Zones and their status" could be traffic by zone and by status, but nothing in it speaks of traffic.
  return (
    parts.by !== undefined &&
    (!namesScopeField(draft) || hasLoose(draft, 'top') || looseOf(draft, 'rank').some(({ of }) => of === undefined))
  );
}

function namesScopeField({ loose, subject }: Draft): boolean {
  return loose.some((term) => senseOf(term, 'field')?.name === subject.scope);
}

function spansZones(draft: Draft): boolean {
  const { subject, parts, isNamed } = draft;
  return (
    parts.by?.includes(subject.scope ?? '') === true || namesScopeField(draft) || (subject.scope === 'self' && isNamed)
  );
}
