// Finds every run of tokens that the lexicon knows. The runs overlap, and terms.ts chooses among them.
import { VERB_ENDING } from '../grammar/index.ts';
import type { Entry, Lexicon } from './lexicon.ts';
import { inOneScript } from './loanwords.ts';
import { bySound, isJoiningForm } from './spellings.ts';
import type { Span, Token } from './tokens.ts';

export interface Match extends Span {
  entries: Entry[];
}

const MAX_KEY_CHARS = 48;
const MIN_RESPELLED_CHARS = 3;
const MAX_RESPELLED_CHARS = 20;
const MAX_ENDING_SYLLABLES = 6;

/** The one-syllable words that other syllables follow with no space, as in 거만 (only those) and 몇개 (how many). */
const LEADING_SYLLABLE = /[거것걸건게꺼곳뭐좀몇안총각쪽때적데수값표날별탑큰켠끈뺀싹쭉왜]/;
/** These are words only where a word begins. In 걸어 (put on), 어 is no "uh". */
const LONE_SYLLABLE = /[아어음오참네넵헐았엇었약제나그저잘등얘]/;
/** In capitals, "IT" is a country and "A" a type of record. */
const SHORT_CODE = /^(?!I$|CF|R2)[A-Z]{1,2}$/;

export function findMatches(tokens: Token[], lexicon: Lexicon): Match[] {
  const matches: Match[] = [];
  for (const [from, first] of tokens.entries()) {
    if (first.key === '') continue;
    let key = '';
    for (let to = from + 1; to <= tokens.length && key.length < MAX_KEY_CHARS; to++) {
      const added = tokens[to - 1]?.key;
      if (!added) continue;
      key += added;
      const entries = entriesFor(key, lexicon)?.filter(
        (entry) => fits(entry, tokens.slice(from, to)) && !isPartOfWord(entry, tokens, { from, to }),
      );
      if (!entries?.length || completesOrder(key, tokens[from - 1])) continue;
      matches.push({ from, to, entries });
      const verbs = entries.filter(({ isVerb }) => isVerb);
      if (verbs.length > 0) matches.push(...endings(tokens, to).map((end) => ({ from, to: end, entries: verbs })));
    }
  }
  return matches;
}

/** A Korean word that is not known as it is typed is tried by its sound, and then in one script. */
function entriesFor(key: string, { entries }: Lexicon): Entry[] | undefined {
  const known = entries.get(key);
  if (known || key.length < MIN_RESPELLED_CHARS || key.length > MAX_RESPELLED_CHARS || !/[가-힣]/.test(key))
    return known;
  return [bySound(key), ...inOneScript(key)].map((other) => entries.get(other)).find(Boolean);
}

/** A key has no case and no spaces. This checks the ones that do count. */
function fits({ exact, isSuffix, words, sense }: Entry, tokens: Token[]): boolean {
  const isCode = tokens.length === 1 && SHORT_CODE.test(tokens[0]?.typed ?? '') && !words.includes('ok');
  if (sense.kind === 'filler' && isCode && !exact) return false;
  // A particle has no space inside it.
  if (isSuffix && tokens.slice(1).some(({ isAttached }) => !isAttached)) return false;
  if (exact !== undefined && exact !== tokens.map(({ typed }) => typed.replace(/[_-]/g, '')).join('')) return false;
  // "a re" must not be read as "are", nor "is p" as "ISP".
  const typed = tokens.filter(({ kind }) => kind === 'word');
  const isBrokenUp = typed.length > 1 && typed.length > words.length;
  return !isBrokenUp || typed.every(({ key }) => key.length > 2 || words.includes(key));
}

/** Most syllables of the grammar also begin other words. 중지 (stop) is not 중 (among) with an ending. */
function isPartOfWord({ subject, isSuffix, isVerb }: Entry, tokens: Token[], { from, to }: Span): boolean {
  const [token, next] = [tokens[from], tokens[to]];
  if (subject || isSuffix || isVerb || to - from > 1 || token?.kind !== 'syllable') return false;
  const isFollowed = next?.kind === 'syllable' && next.isAttached;
  return (token.isAttached && LONE_SYLLABLE.test(token.key)) || (isFollowed && !LEADING_SYLLABLE.test(token.key));
}

/** 줘 (give) asks for a list after a noun. After a verb's joining form it makes an order: "꺼 줘" (turn it off). */
function completesOrder(key: string, before: Token | undefined): boolean {
  return /^(?:줘|주세|줄(?![었어])|주실)/.test(key) && before?.kind === 'syllable' && isJoiningForm(before.key);
}

/** Returns each place where the ending of a Korean verb could stop, given where its stem stops. */
function endings(tokens: Token[], stemEnd: number): number[] {
  const ends: number[] = [];
  let ending = '';
  for (const { kind, isAttached, key } of tokens.slice(stemEnd, stemEnd + MAX_ENDING_SYLLABLES)) {
    if (kind !== 'syllable' || !isAttached) break;
    ending += key;
    if (VERB_ENDING.test(ending)) ends.push(stemEnd + ending.length);
  }
  return ends;
}
