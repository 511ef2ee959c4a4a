import { BREAKS, VERBS } from './general/index.ts';
import { hasAny, isAny, type Term } from './phrasing.ts';

/**
 * What one clause does. A `doubt` may be asking for a change in words that the rules do not know. A `subject` names
 * something to see without asking. A `remark` is evidence of nothing.
 */
export type Mood = 'order' | 'doubt' | 'question' | 'subject' | 'remark';

export interface Clause {
  mood: Mood;
  terms: Term[];
}

type Tone = Record<'queried' | 'requested' | 'asking' | 'observing', boolean>;

const ASKING = 'ask which what show';
/** Asked about, never set. */
const OBSERVED = 'symptom measure count top recent list by share summary timeline';
/** What a change is made of: "www.example.com A 192.0.2.1", "proxy off". */
const SETTINGS = 'value article changed ip url wildcard email quote pair arrow to';
const OBJECTS = 'the article that all ours zone host ip url email';

export function clausesOf(terms: Term[]): Clause[] {
  const clauses: Term[][] = [[]];
  for (const term of terms) {
    if (!isAny(term, 'filler greeting thanks also')) clauses.at(-1)?.push(term);
    if (isAny(term, `${BREAKS} instead`)) clauses.push([]);
  }
  // What comes before "말고" is what the asker does not want.
  const kept = clauses.filter((clause) => !hasAny(clause, 'instead') && !clause.every((term) => isAny(term, BREAKS)));
  return kept.map((terms) => ({ mood: moodOf(terms), terms }));
}

export function isUnclear({ mood, terms }: Clause): boolean {
  return mood === 'remark' && hasAny(terms, `unknown not ${SETTINGS}`);
}

function moodOf(clause: Term[]): Mood {
  const terms = clause.filter((term) => !isAny(term, BREAKS));
  const tone: Tone = {
    queried: hasAny(clause, 'query'),
    requested: hasAny(terms, 'request want'),
    asking: hasAny(terms, ASKING) || isAny(terms[0], 'is'),
    observing: hasAny(terms, 'recent hours top by count measure'),
  };
  const moods = terms.map((term, at) =>
    isAny(term, VERBS) ? verbMood(terms, at, tone) : isUnknownOrder(terms, at) ? 'doubt' : 'remark',
  );
  if (moods.includes('order')) return 'order';
  if (moods.includes('doubt') || hasAny(terms, 'wish secret')) return 'doubt';
  if (tone.requested && !hasAny(terms, 'show') && !isAny(terms[0], 'is') && wantsChange(terms)) return 'doubt';
  if (tone.asking || (tone.queried && hasAny(terms, 'changed'))) return 'question';
  return namesSubject(terms) ? 'subject' : 'remark';
}

/** A request with no verb: "a CNAME for docs please", "strict로 부탁해요". */
function wantsChange(terms: Term[]): boolean {
  return (
    hasAny(terms, `value article changed access ${VERBS}`) ||
    (hasAny(terms, `unknown ${SETTINGS}`) && !hasAny(terms, OBSERVED))
  );
}

/** A symptom, or something to measure or to list: "grey-cloud records on example.org", "호스트별 4xx". */
function namesSubject(terms: Term[]): boolean {
  const words = terms.filter((term) => !isAny(term, 'request want'));
  const last = words.at(-1);
  // An unknown word in the verb's place may be one, and "…로" leaves "change it" unsaid.
  const opensOddly = isAny(words[0], 'not unknown cause') && !isAny(words[1], 'is');
  if (last?.korean ? isAny(last, 'unknown to') : opensOddly && !words[0]?.korean) return false;
  if (hasAny(words, OBSERVED)) return !hasAny(words, 'value') || hasAny(words, 'count list');
  if (!hasAny(words, 'listable')) return false;
  if (last?.korean && isAny(last, 'listable')) return true;
  return !hasAny(words, 'is') && (hasAny(words, 'filter under changed') || !hasAny(words, SETTINGS));
}

/** A verb of change is an order only where its language puts one: first in English, last in Korean. */
function verbMood(terms: Term[], at: number, { queried, requested, asking, observing }: Tone): Mood {
  const before = terms[at - 1];
  const after = terms.slice(at + 1, at + 4).find((term) => !isAny(term, `${VERBS} blocked`));
  if (terms[at]?.korean) {
    if (isAny(after, 'request')) return 'order';
    if (isAny(after, 'symptom count who why when error log')) return 'remark';
    return !after && !asking && !observing && !queried ? 'order' : 'doubt';
  }
  if (isAny(before, 'request')) return 'order';
  if (isAny(before, 'the article supposing recent') || (asking && isAny(before, 'that ours'))) return 'remark';
  // "Update failed", but "delete failed jobs".
  if (isAny(after, 'symptom') && terms.at(-1) === after) return 'remark';
  if (!before || isAny(before, 'and')) return (queried && !requested) || (before && asking) ? 'doubt' : 'order';
  return isAny(terms[0], 'which what past') && !requested ? 'remark' : 'doubt';
}

/** An unknown word where a verb would stand: "axe the old ones", "can you sunset it", "치워줘". */
function isUnknownOrder(terms: Term[], at: number): boolean {
  const [before, term, after] = [terms[at - 1], terms[at], terms[at + 1]];
  const beforeRequest = after?.korean === true && after.concept === 'request';
  if (term?.korean) return beforeRequest && isAny(term, 'unknown symptom flow filter');
  if (term?.concept !== 'unknown') return false;
  if (isAny(before, 'request') && !before?.korean) return true;
  return (!before || isAny(before, 'and')) && isAny(after, OBJECTS) && !after?.korean;
}
