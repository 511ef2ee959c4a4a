// Reads a message as a form. It tries each subject, and gives a form only if exactly one subject explains every word.
import { findFault, type Subject } from '#libs/forms';
import { Form, type Condition } from '#libs/messages';
import { arrange } from './arrange.ts';
import { withoutAsides } from './asides.ts';
import { complete } from './complete.ts';
import { gather, hasLoose, isSame, type Draft } from './draft.ts';
import { editForm, startsAfresh } from './follow-up.ts';
import { asksOfThePast, mayBeOrder } from './doubts.ts';
import { applyRules } from './rules/index.ts';
import { senseOf, type Parts } from './grammar/sense.ts';
import { createLexicon, type Lexicon } from './words/lexicon.ts';
import { findMatches, splitTerms, type Match, type Split } from './words/terms.ts';
import { findValues, liftLiterals, tokensOf, type Lifted, type Stretch, type Token } from './words/tokens.ts';
import { correctTypo } from './words/typos.ts';

/** A longer message is no everyday question. */
export const MAX_QUESTION_CHARS = 1_000;

/** What the conversation has been about. */
export interface Thread {
  /** The form that answered the last question. */
  form?: Form;
  /** Set when the last question was answered some other way, so that a fragment has nothing known to build on. */
  isOpaque?: boolean;
  /** Set when the grammar of the message suggests an order, in words that are not known. */
  isDoubtful?: boolean;
  /** The zone under discussion. */
  scope?: string[];
}

export interface Reading {
  /** Set when the message has exactly one reading. */
  form?: Form;
  /** Whether `form` is an edit of the thread's form. */
  isEdit?: boolean;
  /** Without a form: the readings that are left when unknown words are passed over, best first. They are guesses. */
  nearest: Form[];
}

export type FormParser = (message: string, thread?: Thread) => Reading;

interface Words {
  text: string;
  tokens: Token[];
  values: Stretch[];
  matches: Match[];
}

interface Candidate {
  form: Form;
  isEdit: boolean;
  /** Lower is better. Two candidates with the same rank and cost leave the message ambiguous. */
  rank: number;
  cost: number;
}

export function createFormParser(subjects: Subject[]): FormParser {
  let lexicon: Lexicon | undefined;
  return (message, thread = {}) => {
    if (message.length > MAX_QUESTION_CHARS || subjects.length === 0) return { nearest: [] };
    lexicon ??= createLexicon(subjects);
    const lifted = liftLiterals(message);
    const words = lookUp({ ...lifted, text: withoutAsides(lifted.text) }, lexicon);
    const touched = new Set(
      words.matches.flatMap(({ entries }) =>
        entries.flatMap(({ subject, sense }) => (sense.kind === 'filler' ? [] : (subject ?? []))),
      ),
    );
    const splits = subjects
      .filter((subject) => touched.has(subject) || subject.implied === true || subject.name === thread.form?.of)
      .map((subject) => ({ subject, ...splitTerms(words.tokens, words.values, words.matches, subject) }));

    const candidates = best(
      splits
        .filter(({ unknown }) => unknown.length <= MAX_UNKNOWN)
        .flatMap((split) => candidateOf(split, words.text, thread) ?? []),
    );
    const [first, second] = candidates;
    if (first && !(second?.rank === first.rank && Math.abs(second.cost - first.cost) < 0.5))
      return { form: first.form, isEdit: first.isEdit, nearest: [] };
    const guesses = first
      ? candidates
      : best(splits.flatMap((split) => candidateOf(withoutUnknown(split), words.text, thread) ?? []));
    return { nearest: guesses.slice(0, MAX_NEAREST).map(({ form }) => form) };
  };
}

const MAX_UNKNOWN = 3;
const MAX_NEAREST = 3;

function best(candidates: Candidate[]): Candidate[] {
  return candidates.toSorted((a, b) => a.rank - b.rank || a.cost - b.cost);
}

function withoutUnknown<Found extends Split>(split: Found): Found {
  return { ...split, terms: split.terms.filter(({ senses }) => senses.length > 0 && senses[0]?.kind !== 'unknown') };
}

function lookUp(lifted: Lifted, lexicon: Lexicon, mayCorrect = true): Words {
  const { text } = lifted;
  const tokens = tokensOf(text);
  const words = { text, tokens, values: findValues(lifted, tokens), matches: findMatches(tokens, lexicon) };
  const known = [...words.values, ...words.matches];
  const corrected = tokens.reduceRight((fixed, { kind, typed, start }, at) => {
    const isUnknown = mayCorrect && kind === 'word' && !known.some(({ from, to }) => from <= at && at < to);
    const word = isUnknown ? correctTypo(typed, lexicon.words) : undefined;
    return word === undefined ? fixed : fixed.slice(0, start) + word + fixed.slice(start + typed.length);
  }, text);
  return corrected === text ? words : lookUp({ ...lifted, text: corrected }, lexicon, false);
}

function candidateOf(
  { subject, terms, hints, cost }: Split & { subject: Subject },
  text: string,
  thread: Thread,
): Candidate | undefined {
  const earlier = hints.has('anew') ? undefined : thread.form;
  const previous = earlier?.of === subject.name ? earlier : undefined;
  const nearby: Form = previous ?? { of: subject.name, scope: earlier?.scope ?? thread.scope };
  const draft = gather(applyRules({ subject, previous: nearby, hints, terms }), subject, hints, text);
  const parts = draft && arrange(draft, previous);
  if (!draft || !parts || mayBeOrder(draft, parts, thread.isDoubtful) || asksOfThePast(draft, parts)) return undefined;

  const isEdit = previous !== undefined && !startsAfresh(draft, parts);
  const built = isEdit ? editForm(previous, parts, draft) : newForm(draft, parts, earlier, thread);
  const form = built && complete(built, draft);
  if (!form || (isEdit && isSame(form, previous)) || !Form.safeParse(form).success || findFault(form, subject))
    return undefined;
  if (contradicts(form.where) && !hasLoose(draft, 'separator')) return undefined;
  const rank = isEdit ? 0 : draft.isNamed ? 1 : subject.implied ? 2 : 3;
  return { form, isEdit, rank, cost };
}

/** Two values of one field that were not listed together are a misreading: nothing has two names. */
function contradicts(where: Condition[] = []): boolean {
  const fields = where.filter(({ op, not }) => op === 'is' && !not).map(({ field }) => field);
  return new Set(fields).size < fields.length;
}

/** A new question still takes its place, and its period, from the conversation. */
function newForm(draft: Draft, parts: Parts, earlier: Form | undefined, thread: Thread): Form | undefined {
  const { subject, isNamed, hints, loose } = draft;
  const form: Form = { of: subject.name, ...parts };
  if (hasLoose(draft, 'separator')) return form;
  const hasTopic = isNamed || [parts.show, parts.where, parts.by, parts.share, parts.having].some(Boolean);
  const isMeasured = subject.kind === 'dataset' && parts.show !== undefined;
  if (!hasTopic || (!isNamed && !subject.implied && !isMeasured)) return undefined;
  // "Zones and their status" could be read as traffic by zone and by status, but nothing in it speaks of traffic.
  const isOnlyGrouped = !isNamed && !parts.show && !parts.where && !parts.share && !parts.having;
  if (isOnlyGrouped && loose.some((term) => senseOf(term, 'field')?.name === subject.scope) && !hasLoose(draft, 'top'))
    return undefined;
  // "Only those from Korea" and "by path" narrow a question that is not known here.
  const isFragment = !isNamed && !parts.scope && (!parts.show || subject.kind === 'resource');
  if (
    hints.has('pronoun') &&
    !parts.scope &&
    (earlier ? earlier.where !== undefined || earlier.by !== undefined : true)
  )
    return undefined;
  if (
    isFragment &&
    (thread.isOpaque ||
      (earlier && !parts.show && earlier.of !== subject.name && subject.kind === 'dataset' && !parts.where))
  )
    return undefined;

  const spansZones =
    parts.by?.includes(subject.scope ?? '') === true ||
    loose.some((term) => senseOf(term, 'field')?.name === subject.scope) ||
    (subject.scope === 'self' && isNamed);
  const scope = earlier?.scope ?? thread.scope;
  if (!parts.scope && subject.scope && scope && !spansZones && !hints.has('anew')) form.scope = scope;
  const takesWindow = subject.kind === 'dataset' || subject.time !== undefined;
  const goesOn = !parts.scope || hints.has('back') || hints.has('also');
  if (!parts.window && takesWindow && earlier?.window && goesOn) form.window = earlier.window;
  return form;
}
