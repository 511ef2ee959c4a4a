// A message is read as a list of terms. This file defines a term, and the tests on terms that every rule uses.
import type { Phrase } from '#libs/base';
import { FUNCTION_WORDS } from '../vocabulary/index.ts';
import type { Checked, Concept } from './concepts.ts';

/** Concept names, separated by spaces. In a list where every concept is required, `a|b` requires either `a` or `b`. */
export type Concepts = string;

/** One concept of a message. A word that no vocabulary explains is the concept `unknown`. */
export interface Term {
  concept: string;
  value?: string | number;
  /** The text as the asker typed it. It is set when the term comes from a single word or literal. */
  typed?: string;
  /**
   * Whether the term was written in Korean. This matters because Korean puts the verb last, and English puts it first.
   */
  korean?: boolean;
}

/** The rules pass the same few hundred strings for every message, so each is parsed only once. */
function memoized<Parsed>(parse: (concepts: Concepts) => Parsed): (concepts?: Concepts) => Parsed {
  const known = new Map<Concepts, Parsed>();
  return (concepts = '') => {
    let parsed = known.get(concepts);
    if (parsed === undefined) known.set(concepts, (parsed = parse(concepts)));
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

/**
 * Says what an order asks for, when no change recipe reads it. A rule with a `refusal` makes the order forbidden. Any
 * other makes it a write, of its `action` if that is known, and `suggests` names a recipe that comes near. The rule is
 * skipped if the order has a concept in `unless`, or if the clauses around the order have a concept in `unlessBeside`.
 */
export type ChangeRule = Conditions & Verdict & { example: string };
type Conditions<Needs = Concepts, Unless = Concepts, Beside = Concepts> = {
  needs: Needs;
  unless?: Unless;
  unlessBeside?: Beside;
};
type Verdict = { action?: string; suggests?: string; refusal?: Phrase };

/** The functions that take lists of concepts. A list with a name that is not `Known` does not compile. */
interface ConceptChecks<Known extends string> {
  isAny: <List extends string>(term: Term | undefined, concepts?: Checked<List, Known>) => boolean;
  hasAny: <List extends string>(terms: Term[], concepts?: Checked<List, Known>) => boolean;
  hasAll: <List extends string>(terms: Term[], needs: Checked<List, Known>) => boolean;
  /** A test checks that the rule decides its example. */
  changeRule: <Needs extends string, Unless extends string, Beside extends string>(
    example: string,
    rule: Conditions<Checked<Needs, Known>, Checked<Unless, Known>, Checked<Beside, Known>> & Verdict,
  ) => ChangeRule;
}

export function conceptChecks<Known extends string>(): ConceptChecks<Known> {
  return {
    isAny: (term, concepts) => term !== undefined && parseConcepts(concepts).includes(term.concept),
    hasAny(terms, concepts) {
      const wanted = parseConcepts(concepts);
      return terms.some(({ concept }) => wanted.includes(concept));
    },
    hasAll: (terms, needs) =>
      parseNeeds(needs).every((choices) => terms.some(({ concept }) => choices.includes(concept))),
    changeRule: (example, rule) => ({ example, ...rule }),
  };
}

export const { isAny, hasAny, hasAll, changeRule } = conceptChecks<Concept>();
/** For the lists in a source's `Phrasing`, whose names the compiler cannot know here. phrasing.test.ts checks those. */
export const declared = conceptChecks<string>();

export function isFunctionWord(term: Term | undefined): boolean {
  return term !== undefined && FUNCTION_WORDS.has(term.concept);
}
