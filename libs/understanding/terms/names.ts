import { BREAKS } from '../vocabulary/index.ts';
import { isAny, isFunctionWord, type Term } from '../phrasing/term.ts';

const PLACES = 'zone host';
const SECOND_MEANINGS = 'measure listable metric parent named to homePage';
/** Concepts that a recipe may ignore, but whose words can also be the name of a path, a record or a bucket. */
const IDLE = 'filler vague show greeting thanks data';
const PREPOSITION = /^(?:of|to|in|on|at|for|under)$/i;
const NO_NAME = /^(?:of|to|in|on|at|for|with|as|during|over|within|across|me|you|.+(?:[^e]ed|ing|ly)|.*\W.*)$/i;
/** The concepts that can come before "bucket" without being the name of a bucket. */
const BEFORE_BUCKET = `r2 cloudflare name the ours that all article which what is ask count by list ${BREAKS}`;

/**
 * Finds ordinary words that stand where a name would: "the data bucket", "requests for / on example.com", "the
 * example.com feed". Each becomes a name, a path or `unknown`, so that no recipe can ignore it.
 */
export function withNames(terms: Term[]): Term[] {
  const words = terms.filter((term, at) => !isAny(term, SECOND_MEANINGS) && !isAny(terms[at + 1], 'data'));
  const senses = new Map<Term, Term>();
  for (const [at, word] of words.entries()) {
    const concept = conceptByPosition(words, at);
    if (concept) senses.set(word, { ...word, concept, value: word.typed?.toLowerCase() });
  }
  // A word that has become a name loses all its other meanings.
  const renamed = new Set([...senses.values()].flatMap((term) => (isAny(term, 'name') ? term.typed : [])));
  const requestsAt = terms.findIndex((term) => isAny(term, 'requests'));
  return terms.flatMap((term, at) => {
    // A pasted address stands for its zone, but not in "requests for https://example.com/".
    if (isAny(term, 'homePage') && requestsAt >= 0 && requestsAt < at) return { ...term, concept: 'path' };
    return senses.get(term) ?? (term.typed && renamed.has(term.typed) ? [] : term);
  });
}

function conceptByPosition(words: Term[], at: number): string | undefined {
  const word = words[at];
  if (!word) return undefined;
  if (word.typed === '/') return isRootPath(words, at) ? 'path' : undefined;
  const canName = !word.korean && word.typed !== undefined && !NO_NAME.test(word.typed);
  if (canName && namesBucket(words, at)) return isAny(word, 'vague data log system') ? 'name' : 'unknown';
  if (canName && (namesPage(words, at) || (isAny(word, IDLE) && standsAsName(words, at)))) return 'unknown';
  if (isAny(word, 'vague')) return addsNothing(words, at) ? 'filler' : 'unknown';
  return undefined;
}

/**
 * Whether a lone slash is the root path. Between words, a slash is only a separator: "ssl / tls", "example.com /
 * traffic / 24h".
 */
function isRootPath(words: Term[], at: number): boolean {
  const [before, after] = [words[at - 1], words[at + 1]];
  if (!before || isPreposition(before) || isAny(before, 'the page') || isAny(after, `filler page ${BREAKS}`))
    return true;
  return (isAny(before, `${PLACES} filler`) || isAny(after, PLACES)) && words.filter(isSlash).length === 1;
}

function namesBucket(words: Term[], at: number): boolean {
  const [before, word] = [words[at - 1], words[at]];
  if (isAny(word, `${BEFORE_BUCKET} bucket`)) return false;
  const next = words.slice(at + 1, at + 3).find((other) => !isAny(other, 'r2'));
  if (isAny(next, 'bucket'))
    return next?.korean === true || isAny(word, 'vague data') || isAny(before, 'the ours') || isPreposition(before);
  return isAny(before, 'bucket') && isPreposition(words[at - 2]) && isAny(word, `${IDLE} log system`);
}

/** Whether the word names a page of a site, as "search" does in "to the example.com search". */
function namesPage(words: Term[], at: number): boolean {
  const [lead, article, place] = at < 3 ? [] : words.slice(at - 3, at);
  const isPlaced = /^(?:to|for)$/i.test(lead?.typed ?? '') && isAny(article, 'the') && isAny(place, PLACES);
  return isPlaced && endsPhrase(words[at + 1]) && !isAny(words[at], 'site request thanks');
}

function standsAsName(words: Term[], at: number): boolean {
  const [before, word, after] = [words[at - 1], words[at], words[at + 1]];
  if (isAny(before, 'the'))
    return isAny(after, 'record recordType rule') || (isPreposition(words[at - 2]) && endsPhrase(after));
  if (isPreposition(before)) return isPreposition(after) || isAny(after, `${PLACES} ${BREAKS}`);
  // In "example.com search 트래픽" ("example.com search traffic"), "search" is a name and not a verb.
  return isAny(before, PLACES) && isAny(word, 'show') && after?.korean === true && !isFunctionWord(after);
}

/**
 * Whether a vague noun adds no meaning where it stands, as in "DNS info", "details on the certificates" or "hi team".
 */
function addsNothing(words: Term[], at: number): boolean {
  const isUnspoken = (word: Term): boolean => isAny(word, 'filler') && !/[a-z]/i.test(word.typed ?? '');
  const before = words.slice(Math.max(0, at - 4), at).findLast((word) => !isUnspoken(word));
  const after = words[at + 1];
  if (before && !isFunctionWord(before) && !isAny(before, `${PLACES} ip name`)) return true;
  if (isAny(before, 'greeting thanks request list count limit by top summary total share figures vague')) return true;
  if (before && !isAny(before, `show want the all ${BREAKS}`) && before.typed !== 'me') return false;
  return isAny(after, BREAKS) || /^(?:on|about|for|of)$/i.test(after?.typed ?? '');
}

function endsPhrase(next: Term | undefined): boolean {
  return isPreposition(next) || isAny(next, `${BREAKS} recent hours`);
}

function isPreposition(word: Term | undefined): boolean {
  return PREPOSITION.test(word?.typed ?? '');
}

function isSlash({ typed }: Term): boolean {
  return typed === '/';
}
