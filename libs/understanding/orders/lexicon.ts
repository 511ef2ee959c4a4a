// Looks the pieces of an order up as phrases. The split that leaves the least unknown, in the fewest phrases, wins.
import { spellingsOf, type Spelling } from '../forms/words/spellings.ts';
import { correctTypo } from '../forms/words/typos.ts';
import type { OrderVocabulary, OrderWords, Word } from '../phrasing/order-words.ts';
import { GRAMMAR, POLITENESS, VERBS } from './grammar.ts';
import { asWanted } from './participles.ts';
import type { Piece } from './pieces.ts';

interface Entry {
  meanings: Pick<Word, 'concept' | 'value' | 'isVerb'>[];
  /** A Korean ending cannot begin a word. */
  isEnding: boolean;
  /** Its English words, in every spelling. A space may not cut one, or "15m on" would hold "mon". */
  words: string[];
}

export interface OrderLexicon {
  /** By their keys, which are in lower case unless case counts, as in the country code "IT". */
  entries: Map<string, Entry>;
  prefixes: Set<string>;
  /** The words in which a slip of the fingers is corrected. A value, such as a country, never is. */
  correctable: Set<string>;
}

const UNKNOWN_COST = 100;

/** A later vocabulary overrides an earlier one, so a source can give a general word a meaning of its own. */
export function createOrderLexicon({ verbs, words }: Pick<OrderWords, 'verbs' | 'words'>): OrderLexicon {
  const lexicon: OrderLexicon = { entries: new Map(), prefixes: new Set(), correctable: new Set() };
  for (const vocabulary of [POLITENESS, GRAMMAR, VERBS, ...words, verbs]) {
    const isVerb = vocabulary === VERBS || vocabulary === verbs;
    for (const { key, exact, meaning, isEnding, words: spelt } of phrasesOf(vocabulary)) {
      const meanings = meaning.split(' ').map((each, at) => ({ ...parseMeaning(each), isVerb: isVerb && at === 0 }));
      const earlier = lexicon.entries.get(exact ?? key)?.words ?? [];
      lexicon.entries.set(exact ?? key, { meanings, isEnding, words: [...new Set([...earlier, ...spelt])] });
      for (let end = 1; end <= key.length; end++) lexicon.prefixes.add(key.slice(0, end));
      if (/^[a-z]{5,}$/.test(key) && (isVerb || (words.includes(vocabulary) && !meaning.includes('='))))
        lexicon.correctable.add(key);
    }
  }
  return lexicon;
}

function phrasesOf(vocabulary: OrderVocabulary): (Spelling & { meaning: string; isEnding: boolean })[] {
  return Object.entries(vocabulary).flatMap(([meaning, list]) =>
    list.split(',').flatMap((phrase) => {
      const isEnding = phrase.trim().startsWith('-');
      return spellingsOf(phrase).map((spelling) => ({ ...spelling, meaning, isEnding }));
    }),
  );
}

function parseMeaning(meaning: string): Pick<Word, 'concept' | 'value'> {
  const [concept = '', value] = meaning.split('=');
  return { concept, value: /^[\d.]+$/.test(value ?? '') ? Number(value) : value };
}

interface Step {
  end: number;
  cost: number;
  entry?: Entry | undefined;
}

export function lookUp(given: Piece[], lexicon: OrderLexicon): Word[] {
  const pieces = given.map((piece, at) => asWanted(given, at) ?? corrected(piece, lexicon));
  const steps: Step[] = [];
  steps[pieces.length] = { end: pieces.length, cost: 0 };
  for (let start = pieces.length - 1; start >= 0; start--) steps[start] = bestStep(start, pieces, steps, lexicon);

  const words: Word[] = [];
  for (let start = 0; start < pieces.length; start = steps[start]?.end ?? pieces.length) {
    const { end, entry } = steps[start] ?? {};
    const span = pieces.slice(start, end);
    const [{ key: _key, ...first } = { concept: 'unknown', typed: '' }] = span;
    const typed = span.map((piece, at) => (at > 0 && !piece.isGlued ? ' ' : '') + piece.typed).join('');
    const isKorean = span.some((piece) => piece.isKorean);
    words.push(...(entry?.meanings ?? [{}]).map((meaning) => ({ ...first, ...meaning, typed, isKorean })));
  }
  return words;
}

function corrected(piece: Piece, { prefixes, correctable }: OrderLexicon): Piece {
  const { key = '', concept } = piece;
  if (concept !== 'unknown' || !/^[a-z]{5,}$/.test(key) || prefixes.has(key)) return piece;
  return { ...piece, key: correctTypo(key, correctable) ?? key };
}

function bestStep(start: number, pieces: Piece[], steps: Step[], { entries, prefixes }: OrderLexicon): Step {
  const continues = (at: number): boolean => !!(pieces[at]?.isKorean && pieces[at].isGlued && pieces[at - 1]?.isKorean);
  const costFrom = (at: number): number => steps[at]?.cost ?? 0;
  // A Korean word is known as a whole or not at all. Otherwise "차단했어" (blocked) would hold the verb "차단" (block).
  let end = start + 1;
  if (!continues(start)) while (continues(end)) end++;
  const alone = continues(start) ? Infinity : pieces[start]?.concept === 'unknown' ? UNKNOWN_COST : 1;
  let best: Step = { end, cost: alone + costFrom(end) };

  // In "BLOCK IT", the capitals do not make a country of "it".
  const before = pieces[start - 1]?.typed ?? '';
  const isShouted =
    /^[A-Z]{3,}$/.test(before) &&
    !!entries.get(before.toLowerCase())?.meanings[0]?.isVerb &&
    pieces[start]?.key !== 'a';
  let [key, typed] = ['', ''];
  for (let at = start; pieces[at]?.key !== undefined; at++) {
    key += pieces[at]?.key;
    typed += pieces[at]?.typed;
    if (!prefixes.has(key)) break;
    const entry = isShouted ? (entries.get(key) ?? entries.get(typed)) : (entries.get(typed) ?? entries.get(key));
    if (!entry || cutsWord(pieces.slice(start, at + 1), entry)) continue;
    if (entry.isEnding && !continues(start) && (pieces[start - 1]?.isKorean ?? start === 0)) continue;
    if (1 + costFrom(at + 1) <= best.cost) best = { end: at + 1, cost: 1 + costFrom(at + 1), entry };
  }
  return best;
}

function cutsWord(span: Piece[], { words }: Entry): boolean {
  const isLatin = (piece: Piece | undefined): boolean => /^[a-z]+$/.test(piece?.key ?? '');
  return span.some(
    (piece, at) => isLatin(piece) && isLatin(span[at - 1]) && !words.some((word) => piece.key?.startsWith(word)),
  );
}

/** The words as they were typed. A phrase with several meanings is several words, and is written once. */
export function textOf(words: Word[]): string {
  const once = words.filter(
    (word, at) => word.typed !== words[at - 1]?.typed || word.concept === words[at - 1]?.concept,
  );
  return once.map(({ typed, isGlued }) => (isGlued ? '' : ' ') + typed).join('');
}
