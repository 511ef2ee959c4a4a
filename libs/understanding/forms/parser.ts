// Reads a message as a form. It tries each subject, and gives a form only if exactly one subject explains every word.
import { findFault, type Subject } from '#libs/forms';
import { Form, type Condition } from '#libs/messages';
import { arrange } from './arrange.ts';
import { withoutAsides } from './asides.ts';
import { complete } from './complete.ts';
import { gather, hasLoose, isSame } from './draft.ts';
import { editForm, startsAfresh } from './follow-up.ts';
import { meansSomethingElse } from './doubts.ts';
import { senseOf } from './grammar/sense.ts';
import { newForm, type Thread } from './new-form.ts';
import { applyRules } from './rules/index.ts';
import { createLexicon, type Lexicon } from './words/lexicon.ts';
import { findMatches, splitTerms, type Match, type Split } from './words/terms.ts';
import { findValues, liftLiterals, tokensOf, type Lifted, type Stretch, type Token } from './words/tokens.ts';
import { correctTypo } from './words/typos.ts';

/** A longer message is no everyday question. */
export const MAX_QUESTION_CHARS = 1_000;

export interface Reading {
  /** Set when the message has exactly one reading. */
  form?: Form;
  /** Whether `form` is an edit of the thread's form. */
  isEdit?: boolean;
  /** Without a form: the readings that are left when unknown words are passed over, best first. They are guesses. */
  nearest: Form[];
}

export type FormParser = (message: string, thread?: Thread) => Reading;

export interface Words {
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

export function lookUp(lifted: Lifted, lexicon: Lexicon, mayCorrect = true): Words {
  const { text } = lifted;
  const tokens = tokensOf(text, lifted.literals);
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
  if (!draft || !parts || meansSomethingElse(draft, thread.isDoubtful)) return undefined;

  if (hasLoose(draft, 'separator') && !senseOf(draft.loose[0], 'subject')) return undefined;

  const isEdit = previous !== undefined && !startsAfresh(draft, parts);
  const built = isEdit ? editForm(previous, parts, draft) : newForm(draft, { ...thread, form: earlier });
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
