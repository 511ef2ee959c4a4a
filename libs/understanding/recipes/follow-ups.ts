import type { RecipeCall } from '#libs/messages';
import { SILENT } from '../vocabulary/index.ts';
import { hasAny, isAny, parseConcepts, type Term } from '../phrasing/term.ts';
import type { Candidate } from './read-recipe.ts';

/** What a message may go on from. With neither a `name` nor `topics`, it is only the scope under discussion. */
export interface PreviousTurn {
  /** The recipe that answered the conversation's last question. */
  name?: string;
  params: RecipeCall['params'];
  /** What that question was about, when no recipe answered it. */
  topics?: string[];
}

/** Parameters that say where, when and how many. Any other narrows what is counted or listed. */
const NO_FILTER = new Set(['zone', 'zones', 'hours', 'top']);
const NARROWING = /^(?:only|just|만)$/i;

/**
 * The parameters of a follow-up question, with the earlier question's window carried over. Undefined when a filter or a
 * window would be lost, so that a model answers instead. `before` is the earlier question's pattern, if a built-in
 * recipe answered it.
 */
export function carryOverParams(
  terms: Term[],
  candidate: Candidate,
  params: RecipeCall['params'],
  earlier: PreviousTurn,
  before: Candidate | undefined,
): RecipeCall['params'] | undefined {
  const leavesName = 'name' in earlier.params && 'name' in (candidate.takes ?? {}) && !('name' in params);
  if (!leavesName && !isFragment(terms, candidate)) return params;
  const topics = before?.recipe.topics ?? earlier.topics ?? [];
  const isOnTopic = candidate.recipe.topics.some((topic) => topics.includes(topic));
  if (!before) {
    // What the rules could not read may have had any filter and any window.
    const wasQuestion = earlier.name !== undefined || earlier.topics !== undefined;
    return (wasQuestion ? looksBack(candidate) || isOnTopic : onlySplits(terms, candidate)) ? undefined : params;
  }

  const lost = Object.keys(earlier.params).filter((param) => !NO_FILTER.has(param) && !(param in params));
  if (isOnTopic && lost.length > 0 && !hasAny(terms, 'all')) return undefined;
  const wasNarrow = looksBack(before) ? !before.unfiltered : lost.some((param) => param !== 'type');
  if (candidate.unfiltered && wasNarrow) return undefined;
  const { hours } = earlier.params;
  return hours !== undefined && looksBack(before) && looksBack(candidate) ? { hours, ...params } : params;
}

/** Whether a message depends on the conversation: it leaves out its zone or subject, or has a word such as "also". */
function isFragment(terms: Term[], candidate: Candidate): boolean {
  const { takes = {}, accountWide } = candidate;
  if ('zone' in takes && !accountWide && !hasAny(terms, 'zone zones host')) return true;
  const opening = terms.find((term) => !isAny(term, SILENT));
  const goesOn = isAny(opening, 'and') || hasAny(terms, 'also that');
  return goesOn || terms.some(({ typed = '' }) => NARROWING.test(typed)) || onlySplits(terms, candidate);
}

/** "By path" does not say what is to be split. */
function onlySplits(terms: Term[], { unfiltered, needs }: Candidate): boolean {
  return unfiltered && parseConcepts(needs).includes('by') && !hasAny(terms, 'top traffic requests visitors');
}

/** Whether it reads a window that ends now. */
function looksBack({ takes = {}, allows }: Candidate): boolean {
  return 'hours' in takes && !parseConcepts(allows).includes('ahead');
}
