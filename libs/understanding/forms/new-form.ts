// A new question still takes its place and its period from the conversation.
import { findFault, type Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { hasLoose, looseOf, type Draft } from './draft.ts';
import { senseOf } from './grammar/sense.ts';
import { fieldFor } from './rules/values.ts';
import { findLiterals } from './words/literals.ts';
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
  if (hasLoose(draft, 'separator')) return form;
  const sharesThing =
    thread.form?.where?.some(({ field }) => field === thread.subject?.key) === true &&
    subject.keyNames?.some((kind) => thread.subject?.keyNames?.includes(kind));
  if (!showsSubject(draft, split) && !(sharesThing && split.ownWords > 0)) return undefined;
  const { form: earlier } = thread;
  const leansOnThread = !parts.scope && !hints.has('anew');

  const carried = leansOnThread ? carriedConditions(draft, thread) : [];
  if (!carried) return undefined;
  if (carried.length > 0) form.where = [...carried, ...(parts.where ?? [])];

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
  const hasOwnEnding = (parts.where ?? []).some(
    ({ field, values }) =>
      field === subject.key && subject.nameEndings?.some((ending) => String(values[0]).endsWith(ending)),
  );
  if (hasOwnEnding) return true;
  if (hasBareName && !isShown) return false;
  // "Dev mode off" fits the audit log too, but only "who" or "when" asks for history.
  if (subject.kind === 'resource' && subject.time && !parts.show && !parts.window && !parts.order) return false;
  if (subject.kind === 'dataset' && parts.show) return true;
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

/**
 * "Only those from Korea" narrows the last answer, so it cannot be read without that answer's conditions. Undefined
 * means that the message leans on something that is not known, or that this subject cannot express.
 */
function carriedConditions(
  { subject, parts, hints, isNamed, loose }: Draft,
  { form: earlier, subject: other, isOpaque }: Thread,
): Condition[] | undefined {
  const isFragment = !isNamed && !parts.show && (subject.kind === 'dataset' || !earlier);
  const narrows = hints.has('pronoun') || isFragment || (hints.has('only') && earlier !== undefined);
  if (!earlier || !other) return narrows && (isOpaque === true || hints.has('pronoun')) ? undefined : [];
  if (parts.where?.some(({ field }) => field === subject.key) && !subject.scope) return [];

  const { where = [] } = earlier;
  const sharesKey = subject.keyNames?.some((kind) => other.keyNames?.includes(kind)) === true;
  const isOfMany =
    parts.by?.includes(subject.key ?? '') === true ||
    loose.some((term) => senseOf(term, 'subject')?.isPlural && other === subject);
  const thing = sharesKey && !isOfMany ? where.filter(({ field }) => field === other.key) : [];
  const isOtherList = other !== subject && (subject.kind === 'resource' || other.kind === 'resource');
  const isUnshown = !isNamed && !subject.implied && thing.length === 0 && !hints.has('pronoun') && !hints.has('it');
  if (isOtherList && (hints.has('only') || isUnshown)) return undefined;

  // "It" and "too" carry over the thing that was named, such as an address.
  const named = where.filter(({ values }) => values.some((value) => /[-_.:/@]/.test(String(value))));
  const wanted = narrows ? where : [...new Set([...thing, ...(hints.has('it') || hints.has('also') ? named : [])])];
  const carried = wanted.map((condition) => ({
    ...condition,
    field: (thing.includes(condition) ? subject.key : counterpart(condition, subject)) ?? condition.field,
  }));
  return findFault({ of: subject.name, where: carried }, subject) ? undefined : carried;
}

/** The field of this subject that holds what another subject's condition is about. */
function counterpart({ field, values }: Condition, subject: Subject): string | undefined {
  const [shape] = findLiterals(String(values[0] ?? '')).flatMap(({ literals }) =>
    literals.map((literal) => literal.shape),
  );
  return field in subject.fields || !shape ? field : fieldFor(subject, shape);
}
