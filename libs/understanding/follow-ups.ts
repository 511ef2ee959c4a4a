import type { RecipeCall } from '#libs/messages';
import { SILENT } from './general/index.ts';
import { hasAny, isAny, listed, type Term } from './phrasing.ts';
import type { Candidate } from './recipe-call.ts';
import type { PreviousTurn } from './classification.ts';

/** Parameters that say where, when and how many. Any other narrows what is counted or listed. */
const NO_FILTER = new Set(['zone', 'zones', 'hours', 'top']);
const NARROWING = /^(?:only|just|만)$/i;

/**
 * The parameters of a question that goes on from an earlier one, with that one's window. Undefined when it would lose a
 * filter or a window on the way. `before` is how the earlier question was read, if a built-in recipe answered it.
 */
export function carriedOn(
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

/** Whether a message leans on the conversation: it leaves out its zone or its subject, or says that it goes on. */
function isFragment(terms: Term[], candidate: Candidate): boolean {
  const { takes = {}, accountWide } = candidate;
  if ('zone' in takes && !accountWide && !hasAny(terms, 'zone zones host')) return true;
  const opening = terms.find((term) => !isAny(term, SILENT));
  const goesOn = isAny(opening, 'and') || hasAny(terms, 'also that');
  return goesOn || terms.some(({ typed = '' }) => NARROWING.test(typed)) || onlySplits(terms, candidate);
}

/** "By path" does not say what is to be split. */
function onlySplits(terms: Term[], { unfiltered, needs }: Candidate): boolean {
  return unfiltered && listed(needs).includes('by') && !hasAny(terms, 'top traffic requests visitors');
}

/** Whether it reads a window that ends now. */
function looksBack({ takes = {}, allows }: Candidate): boolean {
  return 'hours' in takes && !listed(allows).includes('ahead');
}
