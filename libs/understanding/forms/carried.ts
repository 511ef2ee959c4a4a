// When a conversation moves to another subject, it is often still about the same things: "requests from 203.0.113.7",
// and then "how many were blocked?". Dropping the address would answer another question.
import { findFault, label, type Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import type { Draft } from './draft.ts';
import { senseOf } from './grammar/sense.ts';
import { fieldFor } from './subjects/traits.ts';
import { findLiterals } from './words/literals.ts';
import { keyOf, spellingsOf } from './words/spellings.ts';

export interface Earlier {
  form: Form;
  subject: Subject;
}

/**
 * Returns the conditions that a question with no scope of its own takes over from the last one. Undefined means that
 * it leans on something that its subject cannot express.
 */
export function carriedConditions(draft: Draft, earlier: Earlier): Condition[] | undefined {
  const { subject, parts, hints, isNamed } = draft;
  const { where = [], scope } = earlier.form;
  if (namesOwnThing(draft)) return [];
  const crossesLists =
    earlier.subject !== subject && [subject, earlier.subject].some(({ kind }) => kind === 'resource');
  if (crossesLists && hints.has('only')) return undefined;

  const things = sharedThings(earlier, draft);
  if (things.length === 0 && isHistoryOf(earlier, draft)) return historyConditions(earlier, subject);
  const refers = hints.has('pronoun') || hints.has('only') || (subject.kind === 'dataset' && !isNamed && !parts.show);
  if (refers) return translated(where, things, subject);
  if (crossesLists && !isNamed && !subject.implied && things.length === 0) return undefined;

  // A literal, such as an address or a path, is what the conversation is about. It stays wherever it fits.
  const literals =
    earlier.subject === subject ? [] : where.filter((condition) => things.includes(condition) || shapeOf(condition));
  const carried = translated(literals, things, subject);
  if (carried?.length) return carried;
  const leans = hints.has('it') || hints.has('also');
  if (!carried && leans) return undefined;
  // With no zone to share, a bare "any records left?" can only be about the things that were just listed.
  const standsAlone =
    Array.isArray(scope) ||
    where.length === 0 ||
    (!leans && (parts.where ?? parts.by ?? parts.having) !== undefined) ||
    (!leans && earlier.subject === subject) ||
    (!leans && isPlural(draft));
  return standsAlone ? [] : undefined;
}

function namesOwnThing({ subject, parts }: Draft): boolean {
  return !subject.scope && parts.where?.some(({ field }) => field === subject.key) === true;
}

export function isPlural({ loose }: Draft): boolean {
  return loose.some((term) => senseOf(term, 'subject')?.isPlural === true || senseOf(term, 'list'));
}

/** The bucket whose size was asked for is the bucket whose CORS rules are asked for next. */
export function sharedThings({ form, subject: other }: Earlier, draft: Draft): Condition[] {
  const { subject, parts } = draft;
  const isOfMany = parts.by?.includes(subject.key ?? '') === true || (other === subject && isPlural(draft));
  return sharesKind(subject, other) && !isOfMany ? (form.where ?? []).filter(({ field }) => field === other.key) : [];
}

export function sharesKind(subject: Subject, other: Subject | undefined): boolean {
  return subject.keyNames?.some((kind) => other?.keyNames?.includes(kind)) === true;
}

function shapeOf({ values: [value = ''] }: Condition): Parameters<typeof fieldFor>[1] | undefined {
  return findLiterals(String(value))[0]?.literals[0]?.shape;
}

function translated(conditions: Condition[], things: Condition[], subject: Subject): Condition[] | undefined {
  const where = conditions.map((condition) => {
    const shape = shapeOf(condition);
    const counterpart = things.includes(condition)
      ? subject.key
      : shape && !(condition.field in subject.fields)
        ? fieldFor(subject, shape)
        : undefined;
    return { ...condition, field: counterpart ?? condition.field };
  });
  return findFault({ of: subject.name, where }, subject) ? undefined : where;
}

/** "Who turned it on?" is about the things that were just listed, unless it says what it is about. */
function isHistoryOf({ form, subject: other }: Earlier, { subject, parts, text }: Draft): boolean {
  const isLog = subject.kind === 'resource' && subject.time !== undefined;
  const isAboutSome = other.kind === 'resource' && other !== subject && (form.show ?? form.where) !== undefined;
  const { where = [] } = parts;
  return (
    isLog &&
    isAboutSome &&
    /\bwh(?:o|en)\b|누[가구]|언제/i.test(text) &&
    !parts.window &&
    where.length < 2 &&
    where[0]?.field !== subject.key
  );
}

/** The log knows a setting by the same words as the list does. */
function historyConditions(
  { form: { show = [], where = [] }, subject: other }: Earlier,
  { phrases = [] }: Subject,
): Condition[] | undefined {
  const [setting, ...others] = show.flatMap((name) => other.fields[name] ?? []);
  const key =
    setting && others.length === 0 && where.length === 0 && other.scope === 'self'
      ? keyOf(label(setting, 'en'))
      : undefined;
  return phrases.find(({ en }) => spellingsOf(en).some((spelling) => spelling.key === key))?.means.where;
}
