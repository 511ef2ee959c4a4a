// Several subjects may each make a form of the same words. This orders them, and picks one only if it clearly wins.
import type { Subject } from '#libs/forms';
import { candidateOf, RANKS, type Candidate } from './candidate.ts';
import { canBe } from './grammar/sense.ts';
import { hasRayId, isInventory, isLog, namesOwnThing } from './subjects/traits.ts';
import type { Thread } from './thread/thread.ts';
import type { Split } from './words/terms.ts';

/** A term costs 1, so a smaller difference than this is only one of filler. */
const CLEAR_LEAD = 0.5;

/** Returns the forms that the splits make, best first. */
export function rankedCandidates(splits: Split[], text: string, thread: Thread): Candidate[] {
  const candidates = splits
    .flatMap((split) => candidateOf(split, text, thread) ?? [])
    .filter((candidate) => !isSecondBest(candidate, splits));
  // A whole question is no edit, even if the last subject has its words too.
  const isNew = candidates.some(({ isWhole }) => isWhole);
  return candidates
    .filter(({ isEdit, subject }) => !(isEdit && isNew) || hasFollowUpWord(subject, splits))
    .sort((a, b) => a.rank - b.rank || a.cost - b.cost);
}

function hasFollowUpWord(subject: Subject, splits: Split[]): boolean {
  return splits.some((split) => split.subject === subject && split.terms.some((term) => canBe(term, 'followUp')));
}

export function clearWinner(candidates: Candidate[]): Candidate | undefined {
  const [first, second] = candidates;
  if (!first) return undefined;
  const list = candidates.find(({ subject, rank }) => isInventory(subject) && rank === first.rank);
  if (list && onlyListsGroups(first)) return list;
  if (!second || !isTie(first, second)) return first;
  const own = [first, second].find(({ winsTie }) => winsTie !== undefined);
  if (own) return own.winsTie ? own : [first, second].find((each) => each !== own);
  // "Were we attacked?" could be answered with a count, but only a report says whether the count is unusual.
  const [report, ...others] = [first, second].filter(({ subject }) => subject.kind === 'report');
  return others.length === 0 ? report : undefined;
}

/**
 * A subject that is neither named nor implied must be the only one to know the words. If the usual subject for them
 * knows them all and was turned down, this one would only be answering a different question.
 */
function isSecondBest({ subject, form, rank, cost }: Candidate, splits: Split[]): boolean {
  if (rank !== RANKS.byItsWords || namesOwnThing(subject, form.where) || hasRayId(subject, form.where)) return false;
  const hasDistinctWord = splits.some((split) => split.subject === subject && split.hasDistinctWord);
  if (subject.kind === 'dataset' && form.show && hasDistinctWord) return false;
  return splits.some((split) => split.subject.implied && split.cost <= cost + CLEAR_LEAD && knowsEveryWord(split));
}

function knowsEveryWord({ unknown, terms }: Split): boolean {
  return unknown.length === 0 && terms.every(({ senses }) => senses.length > 0);
}

/** "Rate limit rules, as a list" asks for the rules, and not for events grouped by rule. */
function onlyListsGroups({ subject, asksForList, form: { by, window, order, top, show } }: Candidate): boolean {
  return subject.kind === 'dataset' && asksForList && by !== undefined && !(window ?? order ?? top ?? show);
}

function isTie(first: Candidate, second: Candidate): boolean {
  return second.rank === first.rank && second.cost - first.cost < CLEAR_LEAD && !isFigureOfList(first, second);
}

/** What is measured can often be listed too. The same words mean the figure, which is declared first. */
function isFigureOfList({ subject: figure }: Candidate, { subject: list }: Candidate): boolean {
  const isOfSameThings = list.keyNames?.join() === (figure.keyNames?.join() ?? '');
  return figure.kind === 'dataset' && list.kind === 'resource' && (isLog(list) || isOfSameThings);
}
