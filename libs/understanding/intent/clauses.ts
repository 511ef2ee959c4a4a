// The second step of matching (see ../index.ts). It cuts the terms into clauses, and gives each clause a mood, such as
// question or order.
import { ASKING, isPast, mayOrder, OBSERVED, SETTINGS, type Word } from './doubts.ts';
import { BREAKS, VERBS } from '../vocabulary/index.ts';
import { hasAll, hasAny, isAny, type Term } from '../phrasing/term.ts';

/**
 * What one clause does. An `order` asks for a change. A `doubt` may be asking for one, in words that the rules do not
 * know. A `subject` names something to see, without a question. A `remark` says nothing about the intent.
 */
type Mood = 'order' | 'doubt' | 'question' | 'subject' | 'remark';

export interface Clause {
  mood: Mood;
  terms: Word[];
}

/**
 * Whether a clause has a question mark (`queried`), a word such as "please" (`requested`), a question word (`asking`),
 * or a word of measuring such as "top" (`observing`).
 */
type Tone = Record<'queried' | 'requested' | 'asking' | 'observing', boolean>;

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
  // Drop a clause that ends in "말고" ("instead of"), because it names what the asker does not want.
  const kept = clauses.filter((clause) => !hasAny(clause, 'instead') && !clause.every((term) => isAny(term, BREAKS)));
  return kept.map((terms) => ({ mood: clauseMood(terms), terms }));
}

/** Whether the message is surely a read: some clause asks to see something, and no clause could be an order. */
export function onlyAsks(clauses: Clause[]): boolean {
  const moods = new Set(clauses.map(({ mood }) => mood));
  const unclear = clauses.filter(({ mood, terms }) => mood === 'remark' && hasAny(terms, `unknown not ${SETTINGS}`));
  if (moods.has('doubt') || givesCorrection(clauses.flatMap(({ terms }) => terms))) return false;
  if (moods.has('question')) return unclear.every(isBackground);
  // A clause that only names a subject is a request to see it. After a complaint, though, the next clause is often a
  // fix that the asker wants, so the test is stricter.
  const complains = clauses.some(({ terms }) => hasAny(terms, 'symptom'));
  const corrects = clauses.some(({ mood, terms }) => mood === 'remark' && hasAll(terms, 'that host|zone|figure'));
  return moods.has('subject') && (complains ? unclear.length === 0 && !corrects : unclear.every(isBackground));
}

/**
 * Whether the message reports a mistake and then gives the right value: "MX 틀렸어요 mx2.example.net" ("the MX is
 * wrong, mx2.example.net").
 */
function givesCorrection(terms: Word[]): boolean {
  const at = terms.findIndex((term) => isAny(term, 'mistaken'));
  return at >= 0 && !hasAny(terms, 'which what show') && hasAny(terms.slice(at), 'ip host figure value quote');
}

/**
 * Whether a clause only gives the background of a question: its subject, such as "https://example.com/a", or what led
 * to it, such as "we moved it last night".
 */
function isBackground({ terms }: Clause): boolean {
  if (!hasAny(terms, 'not value article arrow to') && !terms.some(isLoose)) return true;
  const [first] = terms;
  const hasSubject = first?.lead !== undefined || isAny(first, 'the ours supposing');
  if (hasSubject && !hasAny(terms, 'value arrow to')) return true;
  return hasAny(terms, 'is changed calendar reported purpose') || terms.some(isPast);
}

function clauseMood(clause: Word[]): Mood {
  const terms = clause.filter((term) => !isAny(term, BREAKS));
  const tone: Tone = {
    queried: hasAny(clause, 'query'),
    requested: hasAny(terms, 'request want'),
    asking: hasAny(terms, ASKING) || isAny(terms[0], 'is'),
    observing: hasAny(terms, 'recent hours top by count measure'),
  };
  const moods = terms.map((term, at) => (isAny(term, VERBS) ? verbMood(terms, at, tone) : 'remark'));
  if (moods.includes('order')) return 'order';
  if (moods.includes('doubt') || mayOrder(terms, tone.queried)) return 'doubt';
  if (tone.asking || (tone.queried && hasAny(terms, 'changed'))) return 'question';
  return namesSubject(terms) ? 'subject' : 'remark';
}

/**
 * Whether a clause names a symptom, or something to measure or to list: "grey-cloud records on example.org", "호스트별
 * 4xx" ("4xx by host").
 */
function namesSubject(terms: Word[]): boolean {
  const words = terms.filter((term) => !isAny(term, 'request want'));
  const last = words.at(-1);
  // A clause that opens like "Send…" may be an order. A Korean clause that ends in "…로" ("to…") implies "change it".
  const opensOddly = isAny(words[0], 'not') || (isAny(words[0], 'cause') && !hasAny(words, 'top'));
  if (last?.korean ? isAny(last, 'to flow') : opensOddly && !words[0]?.korean) return false;
  if (hasAny(words, 'value') && !hasAny(words, 'count list')) return false;
  if (hasAny(words, OBSERVED)) return true;
  // The asker may want to create a thing that is only named: "a captcha for bots", "public access".
  if (hasAll(words, 'system measure') && !hasAny(terms, 'want article')) return true;
  const narrows = (word: Word): boolean => word.lead === 'with' && hasAny(words, 'filter');
  if (
    words.some((word) => isAny(word, 'article') && !narrows(word)) ||
    (words.some(isLoose) && !isAny(last, 'listable measure calendar') && !hasAll(words, 'measure hours'))
  )
    return false;
  if (hasAny(words, 'measure')) return !hasAny(terms, 'want is');
  if (!hasAny(words, 'listable')) return false;
  if (last?.korean && isAny(last, 'listable')) return true;
  return !hasAny(words, 'is') && (hasAny(words, 'filter under changed') || !hasAny(words, SETTINGS));
}

/** Whether a word is unknown, and nothing before it marks it as a name or a qualifier. */
function isLoose(word: Word, at: number, words: Word[]): boolean {
  return isAny(word, 'unknown') && word.lead === undefined && !isAny(words[at - 1], 'the that filter from by');
}

/**
 * Returns the mood that a verb of change gives its clause. The verb is an order only where its language puts a command:
 * first in English, and last in Korean.
 */
function verbMood(terms: Word[], at: number, { queried, requested, asking, observing }: Tone): Mood {
  const before = terms[at - 1];
  const after = terms.slice(at + 1, at + 4).find((term) => !isAny(term, `${VERBS} blocked`));
  if (terms[at]?.korean) {
    if (isAny(after, 'request')) return 'order';
    if (isAny(after, 'symptom count who why when error log')) return 'remark';
    // Before a noun, the verb acts as a noun too: "방 생성 트레이스 비중" ("share of room creation traces").
    const qualifies = after?.lead === undefined && !isAny(after, `and unknown calendar top ${SETTINGS} zone host name`);
    const measures =
      isAny(terms.at(-1), `${OBSERVED} limit hours measure`) || (asking && hasAny(terms, 'count amount'));
    if (after && qualifies && !requested && measures) return 'remark';
    return !after && !asking && !observing && !queried ? 'order' : 'doubt';
  }
  if (isAny(before, 'request')) return 'order';
  if (isAny(before, 'the article supposing recent') || (asking && isAny(before, 'that ours'))) return 'remark';
  // "Update failed" is a remark, but "delete failed jobs" is an order.
  if (isAny(after, 'symptom') && terms.at(-1) === after) return 'remark';
  if (!before || isAny(before, 'and')) return (queried && !requested) || (before && asking) ? 'doubt' : 'order';
  return terms.slice(0, 2).some((term) => isAny(term, 'which what count past')) && !requested ? 'remark' : 'doubt';
}
