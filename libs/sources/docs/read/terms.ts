import { LRUCache } from 'lru-cache';
import { stemmer } from 'stemmer';
import { bigrams } from '#libs/base';

const MAX_WORD_CHARS = 40;

/**
 * Matches a word: a run of Korean, Chinese or Japanese characters, or a run of Latin or Cyrillic letters and digits.
 * "redis가" is two words.
 */
const WORD = /[가-힣\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]+|[\p{Script=Latin}\p{Script=Cyrillic}\d]+/gu;
const HUMP = /(?<=\p{Ll})(?=\p{Lu}\p{Ll})/u;
const SPACED = /^[\p{Script=Latin}\p{Script=Cyrillic}\d]/u;

/** Matches Korean particles, and the endings of Korean verbs that are made from nouns. */
const ENDING =
  /(?:들?(?:에서|에게|한테|으로|부터|까지|처럼|보다|마다|이나|이랑|[에로와과랑])?[은는이가을를의도만]?|[하되]?(?:[았었였겠했됐]?습니다|나요|는데요?|[았었했됐]?어요)|[합됩입]니다|[해돼]요|[하되한된했됐][다고면지기며])$/;

/** Words that are too common to search for. */
const STOP_WORDS = new Set(
  `a an and any are as at be been but by can do does for from has have how i if in is it its me my of on or our s should
   so t that the their then there they this to was we were what when where which who why will with you
   은 는 이 가 을 를 의 에 도 로 와 과 그 저 것 거 수 때 좀 왜 안 있 없 할 한 하 해 에서 으로 어떻게`.split(/\s+/),
);

/**
 * The terms of each word, cached because words repeat. Korean syllables are split into their letters, because the
 * index is a prefix tree, and is slow when a node has thousands of branches.
 */
const known = new LRUCache<string, string[]>({
  maxSize: 500_000,
  sizeCalculation: (_, word) => word.length,
  memoMethod: (word) =>
    SPACED.test(word) ? spacedTerms(word) : unspacedTerms(word).map((term) => term.normalize('NFD')),
});

/**
 * The index's terms for a text. Korean is cut into pairs of syllables, which need no dictionary and match whatever the
 * spacing: 데드레터 and 데드 레터 share 데드 and 레터.
 */
export function searchTerms(text: string): string[] {
  const words = text.normalize('NFKC').match(WORD) ?? [];
  const terms: string[] = [];
  for (const word of words) for (const term of known.memo(word)) terms.push(term);
  return terms;
}

function spacedTerms(word: string): string[] {
  if (word.length > MAX_WORD_CHARS) return [];
  const parts = word.split(HUMP);
  const lower = (parts.length > 1 ? [word, ...parts] : parts).map((part) => part.toLowerCase());
  return lower.filter((part) => !STOP_WORDS.has(part)).map(stemmer);
}

function unspacedTerms(word: string): string[] {
  const stem = word.charAt(0) + word.slice(1).replace(ENDING, '');
  if (STOP_WORDS.has(word) || (stem.length > 1 && STOP_WORDS.has(stem))) return [];
  // The removed ending may have been part of the word, so keep both forms. 방이 is 방 plus a particle, but 결과 is one
  // word.
  if (stem.length === 1) return [...new Set([stem, word.slice(0, 2)])].filter((term) => !STOP_WORDS.has(term));
  // A Korean verb's forms differ from the second syllable's vowel onward, so add the part before that vowel as a
  // term. 멈춰, 멈춘 and 멈췄 all give 멈ㅊ.
  return [...bigrams(stem), stem.charAt(0) + stem.charAt(1).normalize('NFD').charAt(0)];
}
