// A message is read as a list of terms. Every rule is written with the tests on them that are here.

/** Concept names, separated by spaces. Where all are needed, `a|b` is met by either. */
export type Concepts = string;

/** One concept of a message. A word that no vocabulary explains is the concept `unknown`. */
export interface Term {
  concept: string;
  value?: string | number;
  /** As the asker spelled it, when it is one word or literal. */
  typed?: string;
  /** In an order: `typed` is a literal as it was typed, and nothing touches it that could be a part of it. */
  exact?: boolean;
  /** Korean puts the verb last and English first. */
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
