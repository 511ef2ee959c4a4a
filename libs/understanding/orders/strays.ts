// Finds a sign or a small word that stands where a name could. It would be dropped as grammar, and the change would
// then go to the wrong name, so the order is not read.
import type { Word } from '../phrasing/order-words.ts';
import { declared } from '../phrasing/term.ts';

const { isAny } = declared;

/** The roles that say more than the "to" or "with" that may come with them. */
export const STRONG = new Set<unknown>(['target', 'called', 'under', 'former']);

export const isBreak = (word: Word | undefined): boolean =>
  isAny(word, 'stop query') || /^[,()\n-]$/.test(word?.typed ?? '');
const isPlainPreposition = (word: Word | undefined): boolean => isAny(word, 'before') && !STRONG.has(word?.value);
const isLoneSign = ({ typed, isGlued }: Word): boolean => !isGlued && /^[.!;:=/-]$/.test(typed);

type Stray = (word: Word, before: Word | undefined, next: Word | undefined) => boolean;

/** Each is named by its example. */
const STRAYS: Record<string, Stray> = {
  'a record a to example.com': (word, _, next) =>
    isAny(word, 'article') && (isPlainPreposition(next) || !!next?.isKorean),
  'a record . to example.com': (word, _, next) => isLoneSign(word) && isPlainPreposition(next),
  'named - example.com': (word, before, next) =>
    isLoneSign(word) && word.typed !== ':' && isAny(before, 'before') && !!next,
  'example.com에 . CNAME': (word, before, next) => isLoneSign(word) && isAny(before, 'after') && !!next,
  'example.com에 the CNAME': (word, before, next) =>
    isAny(before, 'after') &&
    isAny(word, 'article new filler before') &&
    /^(?!on$)[a-z]+$/i.test(word.typed) &&
    isAny(next, 'type'),
  '-> 를abc': ({ typed, isGlued }, _, next) =>
    /^[을를가이은는]$/.test(typed) && !isGlued && !!next?.isGlued && !next.isKorean && !isBreak(next),
};

export function hasStray(words: Word[]): boolean {
  return words.some((word, at) => Object.values(STRAYS).some((isStray) => isStray(word, words[at - 1], words[at + 1])));
}
