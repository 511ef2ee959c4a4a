// Reads a message as a form. It tries each subject, and gives a form only if exactly one subject explains every word.
import type { Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import { narrows } from './aside-check.ts';
import { candidateOf, WEAKEST_RANK, type Candidate } from './candidate.ts';
import { isWorthOffering, loosened } from './nearest.ts';
import type { Thread } from './new-form.ts';
import { splitAsides, withoutOpening } from './words/asides.ts';
import { lexiconOf } from './words/lexicon.ts';
import { lookUp, subjectsTouched, type Words } from './words/look-up.ts';
import { splitTerms, type Split } from './words/terms.ts';
import { liftLiterals } from './words/tidy.ts';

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
  /** Without a form: the readings that are left when unknown words are passed over, best first. They are guesses. */
  nearest: Form[];
}

export type FormParser = (message: string, thread?: Thread) => Reading;

export function createFormParser(subjects: Subject[]): FormParser {
  function splitsOf(words: Words, thread: Thread): Split[] {
    const touched = subjectsTouched(words);
    return subjects
      .filter(
        (subject) =>
          touched.has(subject) ||
          words.tokens.some(({ typed }) => subject.nameEndings?.some((ending) => typed.endsWith(ending))) ||
          subject.implied === true ||
          subject.name === thread.form?.of,
      )
      .map((subject) => splitTerms(words, subject));
  }

  return (message, given = {}) => {
    if (message.length > MAX_QUESTION_CHARS) return { nearest: [] };
    const lexicon = lexiconOf(subjects);
    const thread = {
      ...given,
      subject: subjects.find(({ name }) => name === given.form?.of),
    };
    const { text, literals } = liftLiterals(message);
    const said = withoutOpening(text);
    const ranked = (splits: Split[], words: Words): Candidate[] =>
      splits
        .flatMap((split) => candidateOf(split, words.text, thread) ?? [])
        .filter((candidate) => !isSecondBest(candidate, splits))
        .sort((a, b) => a.rank - b.rank || a.cost - b.cost);
    const explained = (splits: Split[]): Split[] =>
      splits.filter(({ unknown, terms }) => unknown.length <= MAX_UNKNOWN && terms.length <= MAX_TERMS);

    let words = lookUp({ text: said, literals }, lexicon);
    let splits = splitsOf(words, thread);
    let candidates = ranked(explained(splits), words);
    const clauses = candidates.length === 0 ? splitAsides(said) : undefined;
    if (clauses) {
      const aside = lookUp({ text: clauses.asides, literals }, lexicon);
      words = lookUp({ text: clauses.question, literals }, lexicon);
      splits = splitsOf(words, thread);
      candidates = ranked(explained(splits), words).filter((candidate) => !narrows(aside, words, candidate));
    }

    const [first, second] = preferringLists(candidates);
    if (first && !isTie(first, second)) return { form: first.form, isEdit: first.isEdit, nearest: [] };
    const guesses = first ? candidates : ranked(splits.flatMap(loosened), words).filter(isWorthOffering);
    return { nearest: guesses.slice(0, MAX_NEAREST).map(({ form }) => form) };
  };
}

/**
 * A subject that is neither named nor implied must be the only one to know the words. If the usual subject for them
 * knows them all and was turned down, this one would only be answering a different question.
 */
function isSecondBest({ subject, form, rank, cost }: Candidate, splits: Split[]): boolean {
  const hasOwnFigure =
    form.show !== undefined && splits.some((split) => split.subject === subject && split.hasDistinctWord);
  const hasOwnThing = !subject.scope && form.where?.some(({ field }) => field === subject.key) === true;
  const knowsAll = ({ unknown, terms, ...split }: Split): boolean =>
    split.subject.implied === true &&
    split.cost <= cost + 0.5 &&
    unknown.length === 0 &&
    terms.every(({ senses }) => senses.length > 0);
  return (
    rank === WEAKEST_RANK && !(subject.kind === 'dataset' && hasOwnFigure) && !hasOwnThing && splits.some(knowsAll)
  );
}

/** "Rate limit rules, as a list" asks for the rules, and not for events grouped by rule. */
function preferringLists(candidates: Candidate[]): Candidate[] {
  const [first] = candidates;
  const list = candidates.find(
    ({ subject, rank }) => subject.kind === 'resource' && !subject.time && rank === first?.rank,
  );
  const { by, window, order, top, show } = first?.form ?? {};
  return list && first?.subject.kind === 'dataset' && first.asksForList && by && !(window ?? order ?? top ?? show)
    ? [list]
    : candidates;
}

/** What is measured can often be listed too. The same words mean the figure, which is declared first. */
function isTie(first: Candidate, second: Candidate | undefined): boolean {
  if (!second || second.rank !== first.rank || second.cost - first.cost >= 0.5) return false;
  return !(
    first.subject.kind === 'dataset' &&
    second.subject.kind === 'resource' &&
    (second.subject.time !== undefined || second.subject.keyNames?.join() === (first.subject.keyNames ?? ['']).join())
  );
}
