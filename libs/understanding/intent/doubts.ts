// Spots a clause that may ask for a change although it has no known verb. Such a message is left to a model, and is
// never answered as a read.
import { FUNCTION_WORDS, VERBS } from '../vocabulary/index.ts';
import { hasAll, hasAny, isAny, type Term } from '../phrasing/term.ts';

/**
 * A term of a clause. `lead` is the filler word just before the term, which shows how it is joined to the term before.
 */
export interface Word extends Term {
  lead?: string;
}

export const ASKING = 'ask which what show';
/** Concepts that people ask about, and never set. */
export const OBSERVED = 'symptom count top recent list by share summary timeline total';
/** The concepts that describe a new setting, as in "www.example.com A 192.0.2.1" or "proxy off". */
export const SETTINGS = 'value article changed ip url wildcard email quote pair arrow to';

const DETERMINERS = 'the article that all ours';
const PLACES = 'zone zones host ip url path wildcard email';
const SECOND_MEANINGS = 'measure listable metric';
/** The concepts that ask opsgate to show something, without changing anything. */
const LOOKING = 'show list summary report count by top share total timeline';
/** Matches the endings of inflected English words. An order uses a bare verb, so such a word cannot give an order. */
const INFLECTED = /(?:[^e]ed|...ing|..[^aeiou]in|[^su]s|..(?:[^gtv]est|[^p]ly|tion|ous|ful|able|ness|ical))$/i;

/**
 * Whether a clause may be asking for a change in words that no vocabulary has. No list of verbs could be complete, so
 * this looks at the positions where a verb would stand, and at the shape of a request.
 */
export function mayOrder(words: Word[], queried: boolean): boolean {
  // A message may ask who used a secret, or when. Any other mention of a secret is not treated as a read.
  if (hasAny(words, 'secret') && !hasAny(words, 'who when')) return true;
  if (hasAny(words, 'wish') || endsInVerb(words, queried)) return true;
  if (assigns(words) || wantsOutcome(words) || looksAndMore(words) || wantsThing(words)) return true;
  const firstAsk = words.findIndex((word, at) => isAny(word, 'ask which what') || (at === 0 && isAny(word, 'is')));
  return words.some((word, at) =>
    word.korean ? isKoreanVerb(words, at) : isEnglishVerb(words, at, firstAsk >= 0 && firstAsk < at),
  );
}

/**
 * Whether a clause puts a value beside a setting, without asking about it: "ssl → strict", "how about flexible", "ttl
 * 300".
 */
function assigns(words: Word[]): boolean {
  const target = words.some((word, at) => isAny(word, 'to') && isAny(words[at + 1], 'ip host'));
  if (!target && !hasAny(words, 'value arrow ttl')) return false;
  if (words.at(-1)?.korean && isAny(words.at(-1), 'listable')) return false;
  if (hasAny(words, 'value') && hasAny(words, 'unknown') && isAny(words[0], 'show is')) return true;
  if (hasAny(words, 'how') && hasAny(words, 'value')) return true;
  return !hasAny(words, `${ASKING} count top list hours changed or`) && !isAny(words[0], 'is');
}

/**
 * Whether a clause asks for an outcome: "have the top IPs blocked", "I would like to see it on strict", "find them and
 * get them out".
 */
function wantsOutcome(words: Word[]): boolean {
  const at = words.findIndex((word) => isAny(word, 'want'));
  if (at < 0) return false;
  if (isAny(words[at - 1], 'and') && !isAny(words[at + 1], 'show')) return true;
  const outcome = words.findLast((word) => !word.korean && !isAny(word, `request ${SECOND_MEANINGS}`));
  return outcome !== undefined && !isAny(words[0], 'which is') && (isPast(outcome) || isAny(outcome, 'value'));
}

/**
 * Whether a clause has a verb such as "see" or "show", but asks for more than a look: "I never want to see it", "see it
 * out", "퍼지 후 알려줘" ("tell me after purging").
 */
function looksAndMore(words: Word[]): boolean {
  if (hasAny(words, 'not') && hasAny(words, 'show want') && !isAny(words[0], `${ASKING} is list request`)) return true;
  if (hasAll(words, 'afterwards show')) return true;
  const at = words.findLastIndex((word) => isAny(word, 'show') && !word.korean);
  return at >= 0 && isAny(words[at + 1], 'that') && isAny(words[at + 2], 'unknown value');
}

/**
 * Whether a clause asks for a thing, and not for a look at it: "a CNAME for docs please", "strict로 부탁해요" ("to
 * strict, please").
 */
function wantsThing(words: Word[]): boolean {
  if (!hasAny(words, 'request want') || hasAny(words, 'show') || isAny(words[0], 'is')) return false;
  if (hasAny(words, `value changed access ${VERBS}`)) return true;
  if (hasAny(words, 'article') && !hasAny(words, 'count by')) return true;
  return hasAny(words, `unknown filter ${SETTINGS}`) && !hasAny(words, `${LOOKING} recent hours`);
}

/**
 * Whether a Korean clause ends in an unknown word that could give an order, since Korean puts the verb last. Such a
 * word is harmless only in a question or a report.
 */
function endsInVerb(words: Word[], queried: boolean): boolean {
  const last = words.at(-1);
  const isKorean = words.slice(-3).some(({ korean }) => korean);
  if (!last || !isKorean || !isAny(last, 'unknown') || words.slice(-2).some(isPast)) return false;
  if (isNominal(last) && hasAny(words, 'which what count amount symptom')) return false;
  return !hasAny(words, 'why') && !(queried && hasAny(words, 'which what ask is symptom changed'));
}

/**
 * Whether a word ends in ㅁ, which is how Korean chat ends a report or a question: "언제부터 뜸" ("since when does it
 * show").
 */
function isNominal({ typed = '' }: Term): boolean {
  return /[\u1173\u1175]\u11b7$/.test(typed.normalize('NFD')) && typed !== '금';
}

/** Whether a word is in the past tense. English marks it with -ed, and Korean with a syllable that ends in ㅆ. */
export function isPast({ typed = '' }: Term): boolean {
  return /..ed$|^gone$|\u11bb/i.test(typed.normalize('NFD'));
}

/**
 * Whether the word at `at` shows that an unknown Korean verb gives an order: "치워줘" ("clear it away"), "캐싱해 줘"
 * ("cache it"), "치우고 알려줘" ("clear it and tell me").
 */
function isKoreanVerb(words: Word[], at: number): boolean {
  const [before, word] = [words[at - 1], words[at]];
  if (isAny(word, 'show') && isAny(words[at + 1], 'trying'))
    return isAny(before, 'unknown') || (word?.lead === '해' && !isAny(before, LOOKING));
  if (!isAny(word, 'request')) {
    const joins = isAny(word, 'and') || (word?.lead === '고' && !isAny(word, 'ask'));
    return joins && isAny(before, 'unknown') && before?.korean === true;
  }
  if (isAny(before, 'trying')) return false;
  if (word?.lead === '해') return !isAny(before, `${LOOKING} measure`) || isAny(words[at - 2], 'saved cacheDetail');
  return isAny(before, 'unknown symptom flow filter') && before?.korean === true;
}

/**
 * Whether the word at `at` stands where the verb of an English order would: "axe it", "can you sunset the old ones",
 * "find them and prune", "route all traffic".
 */
function isEnglishVerb(words: Word[], at: number, inQuestion: boolean): boolean {
  const [before, word, after] = [words[at - 1], words[at], words[at + 1]];
  if (!word?.typed || !/^[a-z-]+$/i.test(word.typed) || isAny(word, `${FUNCTION_WORDS} ${VERBS}`)) return false;
  if (after?.korean || words.at(-1)?.korean) return false;
  const next = words.slice(at + 1, at + 4).find((other) => other.typed !== word.typed);
  const opens = !before || isAny(before, 'and request');
  const isBare = !INFLECTED.test(word.typed);
  const takes = (objects: string): boolean => next?.lead === undefined && isAny(next, objects);
  if (!isAny(word, 'unknown name')) return opens && isBare && word.lead === undefined && takes(DETERMINERS);
  if (word.lead === 'to' && isBare && isAny(next, `${DETERMINERS} ${PLACES}`) && !isAny(words[0], 'which what count'))
    return true;
  if (!opens) return !inQuestion && isBare && !isAny(before, DETERMINERS) && takes(DETERMINERS);
  if (isAny(before, 'request') || takes(`${DETERMINERS} ${PLACES}`)) return true;
  return isBare && isAny(word, 'unknown') && word.lead === undefined && !isAny(next, 'is want show changed');
}
