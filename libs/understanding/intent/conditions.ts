// What the rules of this folder are written in. A rule is a list of conditions on a clause, which must all hold.
import type { Checked } from '../phrasing/concepts.ts';
import { parseConcepts, type Term } from '../phrasing/term.ts';

/** `lead` is the preposition or Korean ending before a word, which shows how it is joined to the word before. */
export interface Word extends Term {
  lead?: string;
}

/** A clause, and the word in it that a condition is about. */
export interface Place {
  words: Word[];
  concepts: Set<string>;
  at: number;
}

export type Condition = (place: Place) => boolean;
/** Rules by their names. A test checks that each rule decides its example. */
export type Rules<Result = unknown> = Record<string, { example: string; when: Condition[] } & Result>;
/** Takes conditions on one word. The first may be a list of concepts, of which the word must be one. */
type OnWord = <List extends string>(first?: Checked<List> | Condition, ...more: Condition[]) => Condition;

export function firstFit<Result>(rules: Rules<Result>, place: Place): Result | undefined {
  return Object.values(rules).find(({ when }) => when.every((holds) => holds(place)));
}

export function all(...conditions: Condition[]): Condition {
  return (place) => conditions.every((holds) => holds(place));
}
export function either(...conditions: Condition[]): Condition {
  return (place) => conditions.some((holds) => holds(place));
}
export function unless(...conditions: Condition[]): Condition {
  const holds = all(...conditions);
  return (place) => !holds(place);
}

/** The clause has one of these concepts. */
export function has<List extends string>(list: Checked<List>): Condition {
  return ({ concepts }) => parseConcepts(list).some((concept) => concepts.has(concept));
}
export const lacks: typeof has = (list) => unless(has(list));

/** Makes conditions on the word that `find` picks. They fail if there is no such word. */
export function wordAt(find: (place: Place) => number): OnWord {
  return (first = all(), ...more) => {
    const holds = all(
      typeof first === 'string' ? word(({ concept }) => parseConcepts(first).includes(concept)) : first,
      ...more,
    );
    return (place) => {
      const at = find(place);
      return place.words[at] !== undefined && holds({ ...place, at });
    };
  };
}
export const is = wordAt(({ at }) => at);
export const before = wordAt(({ at }) => at - 1);
export const after = wordAt(({ at }) => at + 1);
export const first = wordAt(() => 0);
export const last = wordAt(({ words }) => words.length - 1);
export const some: OnWord = (...conditions) => {
  const holds = is(...conditions);
  return (place) => place.words.some((_, at) => holds({ ...place, at }));
};

export function word(test: (word: Word) => boolean): Condition {
  return ({ words, at }) => words[at] !== undefined && test(words[at]);
}
export const ledBy = (lead: string | undefined): Condition => word((it) => it.lead === lead);
export const unled = ledBy(undefined);
export const korean = word((it) => it.korean === true);
/** English marks the past with -ed, and Korean with a syllable that ends in ㅆ. */
export const past = word(({ typed = '' }) => /..ed$|^gone$|\u11bb/i.test(typed.normalize('NFD')));
