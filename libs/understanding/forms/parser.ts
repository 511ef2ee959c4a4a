// Reads a message as a form. It tries each subject, and gives a form only if exactly one subject explains every word.
import type { Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import { narrows } from './aside-check.ts';
import type { Candidate } from './candidate.ts';
import { clearWinner, rankedCandidates } from './choice.ts';
import { isSame } from './draft/draft.ts';
import { canBe } from './grammar/sense.ts';
import { isWorthALook, isWorthOffering, loosened, placeAlone } from './nearest.ts';
import { explainsTrouble, isInventory, isLog, sharesKind } from './subjects/traits.ts';
import { withoutRemarks } from './thread/remarks.ts';
import { withWholeAddresses } from './thread/short-addresses.ts';
import { fieldFor } from './subjects/traits.ts';
import type { Thread } from './thread/thread.ts';
import { splitAsides } from './words/asides.ts';
import { lexiconOf } from './words/lexicon.ts';
import { afterForm, lookUp, subjectsTouched, type Words } from './words/look-up.ts';
import { withoutOpening } from './words/opening.ts';
import { splitTerms, type Split } from './words/terms.ts';
import { liftLiterals, type Lifted } from './words/tidy.ts';

/** A longer message is no everyday question. */
export const MAX_QUESTION_CHARS = 1_000;
/** A word that nothing declares can still be a name, but a message has few of those. */
const MAX_UNKNOWN = 3;
/** The rules take time with the square of the terms. A form with every part has fewer than this. */
const MAX_TERMS = 120;
const MAX_NEAREST = 3;

export interface Reading {
  /** Set when the message has exactly one reading. */
  form?: Form;
  /** Whether `form` is an edit of the thread's form. */
  isEdit?: boolean;
  /** Whether it is a new question that has taken conditions from the thread's form. */
  carries?: boolean;
  /** Without a form: the readings that are left when unknown words are passed over, best first. They are guesses. */
  nearest: Form[];
  /** Without a form: the first look that a model's answer can start from. */
  startsFrom?: Form | undefined;
}

export type FormParser = (message: string, thread?: Thread) => Reading;

/** What each subject makes of one text. */
interface Attempt {
  words: Words;
  splits: Split[];
  candidates: Candidate[];
}

export function createFormParser(subjects: Subject[]): FormParser {
  return (message, given = {}) => {
    if (message.length > MAX_QUESTION_CHARS) return { nearest: [] };
    const { text, literals } = liftLiterals(withWholeAddresses(message, given.form));
    const said = { text: withoutOpening(text), literals };
    const after = (form: Form | undefined): Thread => ({
      ...given,
      form,
      subject: subjects.find(({ name }) => name === form?.of),
    });
    const [thread, finding] = [after(given.form), after(findingOf(given))];
    const reading = read(said, subjects, thread);
    // After a first look, "by country" divides the events that it found unusual, and not all events.
    const hasFinding = thread.subject?.kind === 'report' && finding.subject?.kind === 'dataset';
    if (hasFinding && reading.form?.of !== thread.subject?.name) return read(said, subjects, finding);
    return reading.form ? reading : (pastHistory(said, subjects, thread, after(given.earlier?.[0])) ?? reading);
  };
}

/** "Who changed it?" is a side step. What the log cannot answer, such as "where else is it on?", is about the thing. */
function pastHistory(said: Lifted, subjects: Subject[], last: Thread, before: Thread): Reading | undefined {
  if (!last.subject || !isLog(last.subject) || !before.form || !before.subject || !isInventory(before.subject))
    return undefined;
  const linked = last.subject.sameThings?.(before.form, []);
  const isItsHistory = linked?.every((condition) => last.form?.where?.some((own) => isSame(own, condition)));
  const reading = isItsHistory ? read(said, subjects, { ...before, rows: [] }) : undefined;
  return reading?.isEdit ? reading : undefined;
}

/** What a report is about: the events that it found unusual, or else the question that led to it. */
function findingOf({ offered, earlier: [before] = [] }: Thread): Form | undefined {
  return offered?.by ? offered : before;
}

function read(said: Lifted, subjects: Subject[], thread: Thread): Reading {
  const whole = attempt(said, subjects, thread);
  const last =
    whole.candidates.length > 0
      ? whole
      : (attemptWithoutRemarks(said, subjects, thread) ?? attemptWithoutAsides(said, subjects, thread) ?? whole);
  const winner = clearWinner(last.candidates);
  if (winner) return { form: winner.form, isEdit: winner.isEdit, carries: winner.carries, nearest: [] };
  const startsFrom = firstLookFor(whole, thread);
  const guessed = guesses(last, thread).flatMap(({ form }) => (form.of === startsFrom?.of ? [] : form));
  return { nearest: [...(startsFrom ? [startsFrom] : []), ...guessed].slice(0, MAX_NEAREST), startsFrom };
}

function attempt(lifted: Lifted, subjects: Subject[], thread: Thread): Attempt {
  const words = afterForm(lookUp(lifted, lexiconOf(subjects)), thread.form);
  const splits = possibleSubjects(words, subjects, thread).map((subject) => splitTerms(words, subject));
  const explained = splits.filter(({ unknown, terms }) => unknown.length <= MAX_UNKNOWN && terms.length <= MAX_TERMS);
  return { words, splits, candidates: rankedCandidates(explained, words.text, thread) };
}

function attemptWithoutRemarks(said: Lifted, subjects: Subject[], thread: Thread): Attempt | undefined {
  const hasValue = (text: string): boolean =>
    lookUp({ ...said, text }, lexiconOf(subjects)).matches.some(({ from, to, entries }) =>
      entries.some(
        ({ sense, subject, words, exact }) =>
          sense.kind === 'value' &&
          subject === thread.subject &&
          (words.length > 0 ? !exact && words.join('').length > 2 : to - from > 1),
      ),
    );
  const text = thread.form ? withoutRemarks(said.text, hasValue) : said.text;
  if (text === said.text) return undefined;
  const plain = attempt({ ...said, text }, subjects, thread);
  const candidates = plain.candidates.filter(({ isEdit, carries }) => isEdit || carries);
  return candidates.length > 0 ? { ...plain, candidates } : undefined;
}

function attemptWithoutAsides(said: Lifted, subjects: Subject[], thread: Thread): Attempt | undefined {
  const { literals } = said;
  const clauses = splitAsides(said);
  if (!clauses) return undefined;
  const aside = afterForm(lookUp({ text: clauses.asides, literals }, lexiconOf(subjects)), thread.form);
  const { words, splits, candidates } = attempt({ text: clauses.question, literals }, subjects, thread);
  return { words, splits, candidates: candidates.filter((candidate) => !narrows(aside, words, candidate)) };
}

/** A subject is tried if it knows a word, a name's ending or a Ray ID, if it needs no naming, or if it was the last one. */
function possibleSubjects(words: Words, subjects: Subject[], thread: Thread): Subject[] {
  const touched = subjectsTouched(words);
  const knowsEnding = ({ nameEndings = [] }: Subject): boolean =>
    nameEndings.some((ending) => words.tokens.some(({ typed }) => typed.endsWith(ending)));
  const hasRayId = words.values.some(({ senses }) =>
    senses.some((sense) => sense.kind === 'literal' && sense.shape === 'ray'),
  );
  const knowsShape = (subject: Subject): boolean => hasRayId && fieldFor(subject, 'ray') !== undefined;
  return subjects.filter(
    (each) =>
      touched.has(each) ||
      knowsEnding(each) ||
      knowsShape(each) ||
      each.implied === true ||
      each === thread.subject ||
      sharesKind(each, thread.subject),
  );
}

/** A message that speaks of trouble has a first look to start from, whatever else it says. */
function firstLookFor({ words, splits }: Attempt, thread: Thread): Form | undefined {
  const looks = splits.filter((split) => explainsTrouble(split.subject) && isWorthALook(split));
  const best = (tried: Split[]): Form | undefined => rankedCandidates(tried, words.text, thread)[0]?.form;
  const found = best(looks.flatMap(loosened)) ?? best(looks.flatMap(placeAlone));
  // "Why are there so many DNS records?" names no symptom, and is about how things are set up.
  const form = found?.show || !splits.some(namesThings) ? found : undefined;
  return form ?? (thread.subject && explainsTrouble(thread.subject) ? thread.form : undefined);
}

function namesThings({ subject, terms }: Split): boolean {
  return isInventory(subject) && subject.scope !== 'self' && terms.some((term) => canBe(term, 'subject'));
}

/** The candidates that tied, or else those that are left when unknown words are passed over. */
function guesses({ words, splits, candidates }: Attempt, thread: Thread): Candidate[] {
  if (candidates.length > 0) return candidates;
  return rankedCandidates(splits.flatMap(loosened), words.text, thread).filter(isWorthOffering);
}
