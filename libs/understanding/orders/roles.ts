// Reduces the clauses of an order to the words that carry meaning. A preposition or a particle becomes the role of its
// value, and politeness shows how firmly the order is given.
import { declared } from '../phrasing/term.ts';
import type { Role, Word } from '../phrasing/order-words.ts';
import { hasStray, isBreak, STRONG } from './strays.ts';

const { isAny, hasAny } = declared;

export interface Sentence {
  words: Word[];
  /**
   * `firm` is an imperative, or a verb with a "please". `likely` is a verb that could also be a noun, as in "중국 차단"
   * (China block). `asked` has only the "please", and `bare` has neither.
   */
  force: 'firm' | 'likely' | 'asked' | 'bare';
  /** Whether it adds to the last order, as "too" does, or corrects it, as "actually" does. */
  refers: 'also' | 'correction' | undefined;
}

const SILENT = 'request want urge filler manner also correction article pause stop query before after';
const isContent = (word: Word): boolean => !isAny(word, SILENT) && !isBreak(word);

/** Returns nothing for a question. */
export function readSentence(given: Word[][]): Sentence | undefined {
  const clauses = withOpeningNo(given);
  const all = clauses.flat();
  if (hasAny(all, 'query') && !hasAny(all, 'request want modal')) return undefined;
  if (hasStray(all)) return undefined;
  const words = withRoles(clauses.flatMap(withoutManners));
  const refers = hasAny(all, 'also') ? 'also' : hasAny(all, 'correction') ? 'correction' : undefined;
  const force = forceOf(all, words);
  return force && { words, force, refers };
}

/** A "no" that stands alone before the rest corrects the last order. Anywhere else it denies. */
function withOpeningNo(clauses: Word[][]): Word[][] {
  const [[no, comma, ...more] = [], next = []] = clauses;
  const isAlone = no && /^no(?:pe)?$/i.test(no.typed) && isBreak(comma) && more.length === 0;
  // "No, block it" answers something, and need not take anything back.
  return isAlone && (hasAny(next, 'correction') || !next.some(({ isVerb }) => isVerb))
    ? clauses.with(0, [{ ...no, concept: 'correction' }])
    : clauses;
}

function withoutManners(clause: Word[]): Word[] {
  const [first, last] = [clause.findIndex(isContent), clause.findLastIndex(isContent)];
  return clause.flatMap((word, at): Word[] => {
    const before = clause[at - 1];
    // An article that leads nowhere may be a name, or the end of a value.
    if (isAny(word, 'article') && at > last) return [{ ...word, concept: 'stray' }];
    if (before?.value === 'called' && isAny(before, 'before') && !word.isKorean && /^[a-z\d][\w-]*$/i.test(word.typed))
      return /^is$/i.test(word.typed) ? [] : [{ ...word, concept: 'name', value: word.typed, isVerb: false }];
    // In "the DR box 192.0.2.7", the unknown word only describes the address.
    const describes =
      isAny(before, 'article') &&
      /^[a-z]+$/i.test(word.typed) &&
      isAny(clause[at + 1], 'server address culprit') &&
      isAny(clause[at + 2], 'ip');
    if (isAny(word, 'unknown') && describes && !/^(?:other|wrong|same|previous)$/i.test(word.typed)) return [];
    if (!isAny(word, 'manner')) return [word];
    if (word.isKorean) return [];
    const isInside = (at > first && at < last) || (isAny(before, 'before') && before?.value !== 'on');
    return isInside ? [{ ...word, concept: 'stray' }] : [];
  });
}

function withRoles(given: Word[]): Word[] {
  const words: Word[] = [];
  let waiting: Word | undefined;
  let role: Role | undefined;

  /** A preposition that leads nowhere may be a name. "On" is then a switch, as in "turn it on for example.com". */
  function settle(): void {
    if (waiting && /^on$/i.test(waiting.typed)) words.push({ concept: 'switch', value: 'on', typed: waiting.typed });
    else if (waiting) words.push({ ...waiting, concept: 'stray' });
    [waiting, role] = [undefined, undefined];
  }

  for (const word of given) {
    if (isAny(word, 'before')) {
      if (waiting && STRONG.has(role) && role !== 'former' && !STRONG.has(word.value)) continue;
      if (!STRONG.has(word.value) || /^on$/i.test(waiting?.typed ?? '')) settle();
      [waiting, role] = [word, word.value as Role];
    } else if (isAny(word, 'after')) {
      settle();
      if (words.length === 0) words.push({ ...word, concept: 'stray' });
      markBack(words, word.value as Role);
    } else if (isBreak(word)) settle();
    else if (isContent(word)) {
      // Korean has no prepositions, so an "on" before Korean is a switch.
      if (word.isKorean && waiting && !waiting.isKorean && !STRONG.has(role)) settle();
      // So is the "on" of "on 30m".
      if (role === 'on' && isAny(word, 'span end forever')) settle();
      const previous = words.findLast((each) => !isAny(each, 'and'));
      const isListed = previous?.concept === word.concept && !STRONG.has(previous.role);
      if (role === 'for' && isListed && words.some(({ typed }) => /^swap/i.test(typed))) role = 'to';
      words.push({ ...word, role: role ?? (isListed ? previous.role : undefined) });
      waiting = undefined;
      if (word.value !== undefined || word.isVerb || isAny(word, 'unknown stray that those there')) role = undefined;
    }
  }
  settle();
  return words;
}

/** A particle marks the nearest value, even across a noun, as in "example.com 존에". */
function markBack(words: Word[], role: Role): void {
  const at = words.findLastIndex((word) => word.value !== undefined || word.isVerb || isAny(word, 'unknown there'));
  const from = at >= 0 && words.length - at <= 2 && !words[at]?.role ? at : words.length - 1;
  for (const word of words.slice(Math.max(from, 0)))
    word.role = STRONG.has(word.role) && role !== 'former' ? word.role : role;
}

function forceOf(all: Word[], words: Word[]): Sentence['force'] | undefined {
  const isRequested = hasAny(all, 'request');
  // 좀 (a little) asks to see a thing as often as to change it.
  const isAsked = all.some(
    (word) => isAny(word, 'request want urge') && (word.typed !== '좀' || words.some(({ role }) => role === 'target')),
  );
  // Korean often ends an order at its new value: "TTL 60으로" (TTL to 60).
  const endsAtValue =
    words.at(-1)?.role === 'target' && all.some((word) => isAny(word, 'after') && word.value === 'target');
  const verb = all.findLast((word) => word.isVerb && word.isKorean) ?? all.find(({ isVerb }) => isVerb);
  if (!verb) return isAsked || endsAtValue ? 'asked' : 'bare';
  const at = all.indexOf(verb);
  const isPlaced = (word: Word): boolean => word.role !== undefined || isAny(word, 'host url');

  if (verb.isKorean) {
    const next = all.slice(at + 1).find(({ typed }) => typed !== verb.typed);
    // In "차단 트래픽" (blocked traffic) and "생성 건" (creations), the verb only describes the noun after it.
    if (/^(?:건|거|것|분|들)$/.test(next?.typed ?? '') || (/^[은는만]$/.test(next?.typed ?? '') && !isRequested))
      return undefined;
    if (next && isContent(next) && next.value === undefined && !isAny(next, 'all forever awhile later new'))
      return undefined;
    return isRequested || all.slice(at).some(({ typed }) => /^(?:ㄱ+|해)$/.test(typed)) ? 'firm' : 'likely';
  }
  if (isAny(all[at - 1], 'article') && (!isAsked || /^the$/i.test(all[at - 1]?.typed ?? ''))) return undefined;
  const before = words.slice(
    0,
    words.findIndex(({ isVerb }) => isVerb),
  );
  const leads = before.every((word) => isPlaced(word) || isAny(word, 'and later awhile forever'));
  return leads || isRequested ? 'firm' : 'likely';
}
