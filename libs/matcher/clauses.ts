import { VERBS } from './general/index.ts';
import { hasAny, isAny, type Term } from './phrasing.ts';

/**
 * What one clause does. A `doubt` may be asking for a change in words that the rules do not know; a `subject` is a
 * noun phrase with every word known; a `remark` is evidence of nothing.
 */
export type Mood = 'order' | 'doubt' | 'question' | 'subject' | 'remark';

export interface Clause {
  mood: Mood;
  terms: Term[];
}

const ASKING = 'ask which what show';
/** Asked about, never set. */
const OBSERVED = 'measure count top recent list by';
/** What a change is made of: "www.example.com A 192.0.2.1", "proxy off". */
const SETTINGS = 'unknown value article changed ip figure url wildcard email quote name to';
const OBJECTS = 'the article that all ours zone host ip url name email';

export function clausesOf(terms: Term[]): Clause[] {
  const clauses: Term[][] = [[]];
  for (const term of terms) {
    if (!isAny(term, 'filler greeting thanks also')) clauses.at(-1)?.push(term);
    if (isAny(term, 'pause stop query instead')) clauses.push([]);
  }
  // What comes before "말고" is what the asker does not want.
  return clauses.filter((clause) => !hasAny(clause, 'instead')).map((terms) => ({ mood: moodOf(terms), terms }));
}

function moodOf(clause: Term[]): Mood {
  const queried = hasAny(clause, 'query');
  const terms = clause.filter((term) => !isAny(term, 'pause stop query'));
  const requested = hasAny(terms, 'request want');
  const asking = hasAny(terms, ASKING) || isAny(terms[0], 'is');
  const sounds = { queried, requested, asking, observing: hasAny(terms, 'recent hours top by count') };
  const moods = terms.map((term, at) =>
    isAny(term, VERBS) ? verbMood(terms, at, sounds) : isUnknownOrder(terms, at) ? 'doubt' : 'remark',
  );
  if (moods.includes('order')) return 'order';
  if (moods.includes('doubt') || hasAny(terms, 'wish secret')) return 'doubt';
  if (asking) return 'question';

  const setting = hasAny(terms, `value changed ${VERBS}`);
  if (requested && (setting || (hasAny(terms, SETTINGS) && !hasAny(terms, OBSERVED)))) return 'doubt';
  if (hasAny(terms, 'symptom') || (queried && hasAny(terms, 'changed'))) return 'question';
  if (hasAny(terms, 'value')) return hasAny(terms, 'count list which filter') ? 'question' : 'remark';
  if (hasAny(terms, OBSERVED)) return 'question';
  const named = terms.filter((term) => isAny(term, 'zone host')).length;
  return hasAny(terms, SETTINGS) || (named > 1 && !hasAny(terms, 'and')) ? 'remark' : 'subject';
}

/** A verb of change is an order only where its language puts one: first in English, last in Korean. */
function verbMood(
  terms: Term[],
  at: number,
  { queried, requested, asking, observing }: Record<'queried' | 'requested' | 'asking' | 'observing', boolean>,
): Mood {
  const before = terms[at - 1];
  const after = terms.slice(at + 1, at + 4).find((term) => !isAny(term, `${VERBS} blocked`));
  if (terms[at]?.korean) {
    if (isAny(after, 'request')) return 'order';
    if (isAny(after, 'symptom')) return 'remark';
    return !after && !asking && !observing && !queried ? 'order' : 'doubt';
  }
  if (isAny(before, 'request')) return 'order';
  if (isAny(before, 'the article supposing recent') || isAny(after, 'symptom')) return 'remark';
  if (!before || isAny(before, 'and')) return (queried && !requested) || (before && asking) ? 'doubt' : 'order';
  return isAny(terms[0], 'which what') && !requested ? 'remark' : 'doubt';
}

/** An unknown word where a verb would stand: "axe the old ones", "can you sunset it", "치워줘". */
function isUnknownOrder(terms: Term[], at: number): boolean {
  const [before, term, after] = [terms[at - 1], terms[at], terms[at + 1]];
  if (term?.concept !== 'unknown') return false;
  if (term.korean) return isAny(after, 'request') && after?.korean === true;
  if (isAny(before, 'request') && !before?.korean) return true;
  return (!before || isAny(before, 'and')) && isAny(after, OBJECTS) && !after?.korean;
}
