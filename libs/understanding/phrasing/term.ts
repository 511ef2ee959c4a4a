// A message is read as a list of terms. This file defines a term, and the tests on terms that every rule uses.

/** Concept names, separated by spaces. In a list where every concept is required, `a|b` requires either `a` or `b`. */
export type Concepts = string;

/** One concept of a message. A word that no vocabulary explains is the concept `unknown`. */
export interface Term {
  concept: string;
  value?: string | number;
  /** The text as the asker typed it. It is set when the term comes from a single word or literal. */
  typed?: string;
  /**
   * In an order, whether `typed` is a literal exactly as it was typed, with no adjacent text that could belong to it.
   */
  exact?: boolean;
  /**
   * Whether the term was written in Korean. This matters because Korean puts the verb last, and English puts it first.
   */
  korean?: boolean;
}

/** The rules pass the same few hundred strings for every message, so each is parsed only once. */
function memoized<Parsed>(parse: (concepts: Concepts) => Parsed): (concepts?: Concepts) => Parsed {
  const known = new Map<Concepts, Parsed>();
  return (concepts = '') => {
    const parsed = known.get(concepts) ?? parse(concepts);
    known.set(concepts, parsed);
    return parsed;
  };
}

export const parseConcepts = memoized((concepts): readonly string[] => concepts.match(/[^\s|]+/g) ?? []);

export const parseNeeds = memoized((needs): readonly (readonly string[])[] =>
  needs
    .trim()
    .split(/\s+/)
    .map((choices) => parseConcepts(choices)),
);

export function hasAny(terms: Term[], concepts?: Concepts): boolean {
  const wanted = parseConcepts(concepts);
  return terms.some(({ concept }) => wanted.includes(concept));
}

export function hasAll(terms: Term[], needs: Concepts): boolean {
  return parseNeeds(needs).every((choices) => terms.some(({ concept }) => choices.includes(concept)));
}

export function isAny(term: Term | undefined, concepts: Concepts): boolean {
  return term !== undefined && parseConcepts(concepts).includes(term.concept);
}
