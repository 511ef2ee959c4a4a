// The usual ways to fill a recipe's parameter from the words of an order. A source may also write its own.
import { parseConcepts, type Concepts } from '../phrasing/term.ts';
import type { Said, Slot, Word } from '../phrasing/order-words.ts';

export function saidOf(words: Word[], taken = new Set<Word>()): Said {
  const find: Said['find'] = (concepts, roles) =>
    words.filter(
      ({ concept, role = 'none' }) =>
        parseConcepts(concepts).includes(concept) && (roles ? parseConcepts(roles).includes(role) : role !== 'former'),
    );
  const take: Said['take'] = (word) => {
    if (word) taken.add(word);
    return word?.value;
  };
  return {
    words,
    find,
    has: (concepts) => find(concepts).length > 0,
    take,
    takeTyped(word) {
      take(word);
      return word.typed;
    },
    takeAll: (concepts) => find(concepts).map(take).length > 0,
  };
}

/** Takes these words if they all have the same value. */
export function takeOne(said: Said, words: Word[]): Word['value'] {
  return new Set(words.map(({ value }) => value)).size === 1 ? words.map(said.take)[0] : undefined;
}

/** Takes these words if they make one list. In "block A on X and B on Y" they do not, since A is not meant for Y. */
export function takeList(said: Said, words: Word[]): Word[] | undefined {
  const places = words.map((word) => said.words.indexOf(word));
  const between = said.words.slice(places[0], places.at(-1)).filter((word) => !words.includes(word));
  if (words.length === 0 || between.some(({ value, isVerb }) => value !== undefined || isVerb)) return undefined;
  words.forEach(said.take);
  return [...new Map(words.map((word) => [word.value ?? word.typed, word])).values()];
}

export const fixed =
  (value: unknown): Slot =>
  () =>
    value;

export const one =
  (concepts: Concepts, roles?: string): Slot =>
  (said) =>
    takeOne(said, said.find(concepts, roles));

export const list =
  (concepts: Concepts, roles?: string): Slot =>
  (said) =>
    takeList(said, said.find(concepts, roles))?.map(({ value }) => value);

/** How long a change lasts, in minutes. "For a while" leaves it to the recipe, whose card says how long. */
export const lifetime: Slot = (said) => {
  const spans = said.find('span', 'none for to target with');
  if (spans.length > 0 || !said.has('forever')) said.takeAll('awhile');
  if (spans.length > 0) return Number(takeOne(said, spans)) / 60;
  return said.takeAll('forever') ? 'none' : undefined;
};
