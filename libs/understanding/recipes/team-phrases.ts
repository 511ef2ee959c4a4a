// Matches the recipes that a team has written. These have no vocabulary, only literal phrases with parameters, so the
// message must hold a phrase's words in order, with nothing but polite words and filler around them.
import type { RecipeCall } from '#libs/messages';
import { splitLiterals } from '../terms/literals.ts';
import { isAny, type Term } from '../phrasing/term.ts';
import { isLongerThan } from '../terms/plain-text.ts';
import { unwrapMarkup } from '../terms/slack-markup.ts';
import { isAsTyped, squash, valueReader, type ReadTerms, type ReadValue, type TeamParam } from './team-values.ts';

/** A team's own recipe, asked for in phrases such as "room {code}" and "{code} 방 상태". */
export interface TeamPhrases {
  name: string;
  phrases: string[];
  params: Record<string, TeamParam>;
}

/** A word of a phrase, or the place of a parameter. */
interface Part {
  param?: string;
  read: ReadValue;
}

type Params = RecipeCall['params'];

/**
 * The longest message that is tried. A phrase and its polite words fit in this length, and the limit bounds the work.
 */
const MAX_CHARS = 300;
const MAX_PIECES_IN_GAP = 20;
const MAX_PIECES_IN_PART = 16;
/** One piece of a message: a quotation, a Hangul syllable, or a word with any punctuation that an id may contain. */
const PIECE = /["“`][^"”`]+["”`]|(?<!\w)['‘][^'’]+['’]|[가-힣]|(?:(?![가-힣])[\p{L}\d_]|[.:@/+-](?=\w)(?<=\w.))+/gu;
/** The concepts that may surround a phrase's words, as in "could you show me … please". */
const MANNERS = 'filler the ours show trying what ask want request polite greeting thanks also pause stop query';
const PARTICLE = /(?<=[가-힣])[은는이가을를의에]$/;
const HOUR_UNIT = /^(?:h|hrs?|hours?|시간)/i;

/** Creates a matcher that returns every distinct call of a team recipe that a message could mean. */
export function createTeamMatcher(recipes: TeamPhrases[], readTerms: ReadTerms): (text: string) => RecipeCall[] {
  // Cache the terms of each stretch of the message, because every phrase looks at the same stretches.
  const stretches = new Map<string, Term[]>();
  function read(text: string): Term[] {
    const terms = stretches.get(text) ?? readTerms(text);
    stretches.set(text, terms);
    return terms;
  }

  // Whether the text between a phrase's words can be ignored. A `~` is put in front of that text, because a Korean
  // particle is not recognized at the start of a word.
  const isIdle = (gap: string): boolean => read(`~${gap}`).every((term) => isAny(term, MANNERS));
  const phrases = recipes.flatMap(({ name, phrases, params }) =>
    phrases.map((phrase) => ({ name, params, ...compile(phrase, params, read, isIdle) })),
  );

  return (message) => {
    if (isLongerThan(MAX_CHARS, message)) return [];
    const text = unwrapMarkup(message).normalize('NFKC');
    const squashed = squash(text);
    const calls = phrases
      .filter(({ words }) => words.every((word) => squashed.includes(word)))
      .flatMap(({ name, params: declared, parts }) =>
        fits(parts, text, isIdle)
          .filter((params) => areAsTyped(params, declared, message))
          .map((params) => ({ name, params })),
      );
    stretches.clear();
    return distinct(calls);
  };
}

/** Compiles a phrase into parts. It drops the phrase's polite words and particles, so the asker may leave them out. */
function compile(
  phrase: string,
  params: TeamPhrases['params'],
  read: ReadTerms,
  isIdle: (gap: string) => boolean,
): { words: string[]; parts: Part[] } {
  const chunks = phrase.normalize('NFKC').match(/\{\w+\}|[\p{L}\d][\p{L}\d_.:/-]*(?<![.:])/gu) ?? [];
  const paramOf = (chunk = ''): TeamParam | undefined =>
    chunk.startsWith('{') ? params[chunk.slice(1, -1)] : undefined;
  const spoken = chunks
    .map((chunk, at) => (paramOf(chunks[at - 1])?.type === 'hours' ? chunk.replace(HOUR_UNIT, '') : chunk))
    .filter(Boolean);
  const telling = spoken.filter((chunk) => paramOf(chunk) ?? !isIdle(chunk));
  const kept = telling.every((chunk) => paramOf(chunk)) ? spoken : telling;
  const wordOf = (chunk: string): string => squash(chunk.replace(PARTICLE, ''));
  const parts = kept.map((chunk): Part => {
    const param = paramOf(chunk);
    if (param) return { param: chunk.slice(1, -1), read: valueReader(param, read) };
    return { read: (typed) => (squash(typed) === wordOf(chunk) ? typed : undefined) };
  });
  return { words: kept.filter((chunk) => !paramOf(chunk)).map(wordOf), parts };
}

/**
 * Finds the ways to match the parts in order, with only polite words and filler between them. It keeps at most two
 * readings for each position, which is enough to show that a message is ambiguous.
 */
function fits(parts: Part[], text: string, isIdle: (gap: string) => boolean): Params[] {
  const pieces = [...text.matchAll(PIECE)].map(({ index, 0: piece }) => ({ start: index, end: index + piece.length }));
  // The parameters read so far, keyed by the position where the last part ended.
  let readings = new Map<number, Params[]>([[0, [{}]]]);
  for (const { param, read } of parts) {
    const next = new Map<number, Params[]>();
    for (const [from, sofar] of readings) {
      const first = pieces.findIndex(({ start }) => start >= from);
      for (const [at, { start }] of pieces.entries()) {
        if (first < 0 || at < first || at > first + MAX_PIECES_IN_GAP || !isIdle(text.slice(from, start))) continue;
        for (const { end } of pieces.slice(at, at + MAX_PIECES_IN_PART)) {
          const value = read(text.slice(start, end));
          if (value === undefined) continue;
          const extended = sofar.map((params) => (param ? { ...params, [param]: value } : params));
          next.set(end, distinct([...(next.get(end) ?? []), ...extended]).slice(0, 2));
        }
      }
    }
    readings = next;
  }
  return [...readings].flatMap(([from, sofar]) => (parts.length > 0 && isIdle(text.slice(from)) ? sofar : []));
}

function areAsTyped(params: Params, declared: TeamPhrases['params'], message: string): boolean {
  const spans = splitLiterals(message);
  return Object.entries(declared).every(([name, param]) => !(name in params) || isAsTyped(params[name], param, spans));
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
