import type { Form, RecipeCall, Row } from '#libs/messages';
import { SILENT } from '../vocabulary/index.ts';
import type { Word } from '../phrasing/order-words.ts';
import { hasAny, isAny, parseConcepts, type Term } from '../phrasing/term.ts';
import type { Candidate } from './read-recipe.ts';

/** A message's change recipe and its words, which the next message can complete or correct. */
export interface LastOrder {
  name: string;
  words: Word[];
  /** Set when it was refused for its timing, which its words then leave out. */
  isRefused?: boolean;
}

/**
 * The earlier turn that a message may follow up on. With neither `name` nor `topics`, it holds only the scope under
 * discussion, such as a zone.
 */
export interface PreviousTurn {
  /** The recipe that answered the conversation's last question. */
  name?: string;
  params: RecipeCall['params'];
  /** The topics of the last question, when no recipe answered it. */
  topics?: string[];
  /** Set when the last message asked for a change, and no recipe took it. */
  isOrder?: boolean;
  order?: LastOrder | undefined;
  /** Set when that change has been approved, so that it is too late to correct it. */
  isSettled?: boolean | undefined;
  /** The form that the last answer read, whether a recipe, the rules or a model filled it. */
  form?: Form;
  /** The last question as it was typed. */
  text?: string;
  /** The first rows of the last answer. */
  rows?: Row[];
  /** The forms of the questions before the last, newest first. A question that had none is a gap. */
  earlier?: (Form | undefined)[];
  /** The first form that the last reply offered: a drill-down of `form`, or without one, a reading to confirm. */
  offered?: Form;
  /** The zones or hosts that the conversation's latest form was about. Only a read takes them over. */
  places?: string[];
}

/** The parameters that say where, when and how many. Every other parameter filters what is counted or listed. */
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
  // After an unread question, a bare "all zones" takes that question there, and does not ask for the zones.
  const onlyWidens = terms.length <= 2 && (hasAny(terms, 'all') || terms[0]?.value === 'all');
  if (earlier.topics && !earlier.form && onlyWidens) return undefined;
  const leavesName = 'name' in earlier.params && 'name' in (candidate.takes ?? {}) && !('name' in params);
  if (!leavesName && !isFragment(terms, candidate)) return params;
  const topics = before?.recipe.topics ?? earlier.topics ?? [];
  const isOnTopic = candidate.recipe.topics.some((topic) => topics.includes(topic));
  if (!before) {
    // No built-in recipe answered the earlier question, so its filter and its window are unknown.
    if (narrows(terms) || earlier.form?.where?.length || leansOnUnread(terms, earlier)) return undefined;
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
  return goesOn || narrows(terms) || onlySplits(terms, candidate);
}

/** After a change, or a message that nothing read, "it" is what that was about, and not the zone. */
function leansOnUnread(terms: Term[], { form, isOrder, name, topics }: PreviousTurn): boolean {
  return !form && (isOrder ?? name ?? topics) !== undefined && hasAny(terms, 'that');
}

function narrows(terms: Term[]): boolean {
  return terms.some(({ typed = '' }) => NARROWING.test(typed));
}

/** Whether a message only says how to split a result, as "by path" does, without saying what to split. */
function onlySplits(terms: Term[], { unfiltered, needs }: Candidate): boolean {
  return unfiltered && parseConcepts(needs).includes('by') && !hasAny(terms, 'top traffic requests visitors');
}

/** Whether the candidate's recipe reads a window that ends now. */
function looksBack({ takes = {}, allows }: Candidate): boolean {
  return 'hours' in takes && !parseConcepts(allows).includes('ahead');
}
