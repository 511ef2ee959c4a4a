// A new question still takes its place and its period from the conversation.
import { findFault } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { hasLoose, type Draft } from './draft.ts';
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
  /** Whether `form` is of a dataset. */
  isMeasured?: boolean;
  /** The zone under discussion. */
  scope?: string[];
}

export function newForm(draft: Draft, thread: Thread, split: Split): Form | undefined {
  const { subject, parts, hints } = draft;
  const form: Form = { of: subject.name, ...parts };
  if (hasLoose(draft, 'separator')) return form;
  if (!showsSubject(draft, split)) return undefined;
  const { form: earlier } = thread;
  const leansOnThread = !parts.scope && !hints.has('anew');

  // "Only those from Korea" narrows the last answer, so it cannot be read without that answer's conditions.
  const isFragment = leansOnThread && !draft.isNamed && !parts.show;
  const refers = leansOnThread && (hints.has('pronoun') || isFragment || (hints.has('only') && earlier !== undefined));
  if (refers && (thread.isOpaque === true || (hints.has('pronoun') && !earlier))) return undefined;
  // A list has other things than the last one, so "only the WAF ones" cannot narrow that.
  if (
    refers &&
    hints.has('only') &&
    earlier &&
    earlier.of !== subject.name &&
    (subject.kind === 'resource' || !thread.isMeasured)
  )
    return undefined;
  if (refers && earlier?.where) {
    const carried = earlier.where.map((condition) => carriedOver(condition, draft));
    form.where = [...carried, ...(parts.where ?? [])];
    if (findFault(form, subject)) return undefined;
  }

  const scope = earlier?.scope ?? thread.scope;
  if (leansOnThread && subject.scope && scope && !spansZones(draft)) form.scope = scope;
  const takesWindow = subject.kind === 'dataset' || subject.time !== undefined;
  const goesOn = leansOnThread || hints.has('back') || hints.has('also');
  if (!parts.window && takesWindow && earlier?.window && goesOn) form.window = earlier.window;
  return form;
}

/** Whether the words show that the message is about this subject, and do not merely fit it. */
function showsSubject(draft: Draft, { ownWords, hasDistinctWord }: Split): boolean {
  const { subject, parts, isNamed, loose } = draft;
  if (isNamed) return true;
  // "Order-api" could be the name of anything, so the message has to say what it names.
  const hasBareName = loose.some(
    ({ sense, typed }) =>
      sense.kind === 'condition' && sense.condition.field === subject.key && sense.condition.values.includes(typed),
  );
  const isShown = hasDistinctWord || ownWords >= 2;
  if (hasBareName && !isShown) return false;
  if (subject.kind === 'dataset' && parts.show) return true;
  if (!subject.implied) return isShown && parts.where !== undefined;
  if (parts.show ?? parts.where ?? parts.share ?? parts.having) return true;
  // "Zones and their status" could be traffic by zone and by status, but nothing in it speaks of traffic.
  return parts.by !== undefined && (!namesScopeField(draft) || hasLoose(draft, 'top'));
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

/** The bucket whose size was asked about is the bucket that a list of buckets names by its key. */
function carriedOver(condition: Condition, { subject }: Draft): Condition {
  const isKey = subject.name.toLowerCase().startsWith(condition.field.toLowerCase()) && subject.key !== undefined;
  return isKey && !(condition.field in subject.fields) ? { ...condition, field: subject.key ?? '' } : condition;
}
