// The second step of matching (see ../index.ts). It cuts the terms into clauses, and gives each clause a mood, such as
// question or order.
import { hasAll, hasAny, isAny, type Term } from '../phrasing/term.ts';
import { BREAKS, SETTINGS, VERBS } from '../vocabulary/index.ts';
import { firstFit, type Place, type Word } from './conditions.ts';
import { BACKGROUND, moodOf, type Mood } from './moods.ts';

export interface Clause extends Place {
  mood: Mood;
}

const JOINING = /^(?:of|to|in|on|at|for|with|within|during|over|across|about|as|behind|i|he|she|several|해|고)$/i;

export function splitClauses(terms: Term[]): Clause[] {
  const clauses: Word[][] = [[]];
  let lead: string | undefined;
  for (const term of terms) {
    const isFiller = isAny(term, 'filler');
    if (!isFiller && !isAny(term, 'greeting thanks also polite')) clauses.at(-1)?.push({ ...term, lead });
    // Filler is dropped. A preposition or a Korean ending is kept as the `lead` of the next word, because it shows how
    // that word is joined to the word before.
    lead = isFiller ? (JOINING.exec(term.typed ?? '')?.[0].toLowerCase() ?? lead) : undefined;
    if (isAny(term, `${BREAKS} instead`)) clauses.push([]);
  }

  return clauses.flatMap((clause) => {
    const words = clause.filter((term) => !isAny(term, BREAKS));
    const place = { words, concepts: new Set(clause.map(({ concept }) => concept)), at: 0 };
    // A clause that ends in "말고" ("instead of") names what the asker does not want.
    return words.length === 0 || hasAny(words, 'instead') ? [] : { ...place, mood: moodOf(place) };
  });
}

/** Whether the message is surely a read: some clause asks to see something, and no clause could be an order. */
export function onlyAsks(clauses: Clause[]): boolean {
  const moods = new Set(clauses.map(({ mood }) => mood));
  const unclear = clauses.filter(({ mood, words }) => mood === 'remark' && hasAny(words, `unknown not ${SETTINGS}`));
  const isClear = unclear.every((clause) => firstFit(BACKGROUND, clause));
  if (moods.has('doubt') || givesCorrection(clauses.flatMap(({ words }) => words))) return false;
  if (moods.has('question')) return isClear;
  // A clause that only names a subject is a request to see it. After a complaint, though, the next clause is often a
  // fix that the asker wants, so the test is stricter.
  const complains = clauses.some(({ words }) => hasAny(words, 'symptom'));
  const corrects = clauses.some(({ mood, words }) => mood === 'remark' && hasAll(words, 'that host|zone|figure'));
  return moods.has('subject') && (complains ? unclear.length === 0 && !corrects : isClear);
}

/**
 * People tell of trouble in words that the rules do not know, and then ask about it. Such a message is a read if it asks
 * an open question and names no change and no value.
 */
export function asksAfterAccount(clauses: Clause[]): boolean {
  const words = clauses.flatMap((clause) => clause.words);
  const isOpen = clauses.some((clause) => clause.mood === 'question' && hasAny(clause.words, 'why which what who'));
  return isOpen && !hasAny(words, `${VERBS} value ip url arrow want`) && !givesCorrection(words);
}

/**
 * Whether the message reports a mistake and then gives the right value: "MX 틀렸어요 mx2.example.net" ("the MX is
 * wrong, mx2.example.net").
 */
function givesCorrection(terms: Word[]): boolean {
  const at = terms.findIndex((term) => isAny(term, 'mistaken'));
  return at >= 0 && !hasAny(terms, 'which what show') && hasAny(terms.slice(at), 'ip host figure value quote');
}
