import type { Phrase } from '#libs/base';

/** How people talk about one source. */
export interface Phrasing {
  vocabulary: Vocabulary;
  /** The concepts that put a message under each knowledge sheet. `appTrouble` is any symptom of the application. */
  topics: Record<string, Concepts>;
  /** Concepts that place a message with this source. When it touches no sheet in particular, it gets them all. */
  marks?: Concepts;
  /** The recipe parameters that a conversation stays about, each with the concepts that give it a value. */
  scope?: Record<string, Concepts>;
  /** Concepts whose meaning can be asked without asking about anything in the source. */
  jargon?: Concepts;
  /** By recipe name: the ways to ask for it. */
  patterns: Record<string, Pattern[]>;
  /** The recipes that count every event. None of them can go on from a question about some events only. */
  unfiltered?: string[];
  /** What else to suggest for a message that `needs` fits, such as a complaint that names nothing to look at. */
  suggestions?: { needs: Concepts; recipes: string[] }[];
  /** What an order asks for. The first rule that fits decides. */
  changes: ChangeRule[];
  /** By the name of a change recipe: how to read its parameters from an order. */
  orders?: Record<string, OrderPattern>;
}

/**
 * From a meaning to its phrases, separated by commas.
 *
 * A meaning is one or more concepts: `top country`. `recordType=MX` gives a concept a value; `name*` gives it the
 * value of the phrase's placeholder, and `hours*24` a multiple of that.
 *
 * In a phrase, spaces do not count, `(a|b|)` is a choice, and a leading `-` marks a Korean ending, which cannot begin a
 * word. The placeholders are `{number}`, `{host}`, `{ip}`, and `{word}` for a Latin word that no vocabulary has.
 */
export type Vocabulary = Record<string, string>;

/** Concept names, separated by spaces. Where all are needed, `a|b` is met by either. */
export type Concepts = string;

/** Fits a message that has all it `needs`, and nothing but what it needs, `allows` or `takes`. */
export interface Pattern {
  needs: Concepts;
  allows?: Concepts;
  /** From a parameter to the concept whose value it gets. */
  takes?: Record<string, string>;
  /** With no zone named it covers the account, so the zone of an earlier question does not carry over. */
  accountWide?: boolean;
}

/**
 * An action alone is a write. A refusal with an action is one that the configuration can opt in to. `unless` looks at
 * the order, and `unlessBeside` at the clauses around it.
 */
export type ChangeRule = { needs: Concepts; unless?: Concepts; unlessBeside?: Concepts } & (
  | { action: string; refusal?: undefined }
  | { action?: string; refusal: Phrase }
);

/** Fits an order for `action` whose every term is one that it `allows`, or a value that `read` finds a place for. */
export interface OrderPattern {
  action: string;
  allows: Concepts;
  /** How its values must be given, for an asker whose order could not be read. */
  usage: Phrase;
  /** Whether a hyphenated word is a name, even one made of known words. */
  joinsHyphens?: boolean;
  read: (values: Value[]) => Record<string, unknown> | undefined;
}

/** A term with the concepts on either side, which tell what it is the value of. */
export interface Value extends Term {
  before: string[];
  after: string[];
  /** Whether the message has Korean in it, where a Latin word stands out as a name. */
  amidKorean: boolean;
}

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

/** The same few hundred strings, all from the vocabulary's own data, are read for every message. */
function remembered<Parsed>(parse: (concepts: Concepts) => Parsed): (concepts?: Concepts) => Parsed {
  const known = new Map<Concepts, Parsed>();
  return (concepts = '') => {
    const parsed = known.get(concepts) ?? parse(concepts);
    known.set(concepts, parsed);
    return parsed;
  };
}

export const listed = remembered((concepts): readonly string[] => concepts.match(/[^\s|]+/g) ?? []);

export const needsOf = remembered((needs): readonly (readonly string[])[] =>
  needs
    .trim()
    .split(/\s+/)
    .map((choices) => listed(choices)),
);

export function hasAny(terms: Term[], concepts?: Concepts): boolean {
  const wanted = listed(concepts);
  return terms.some(({ concept }) => wanted.includes(concept));
}

export function hasAll(terms: Term[], needs: Concepts): boolean {
  return needsOf(needs).every((choices) => terms.some(({ concept }) => choices.includes(concept)));
}

export function isAny(term: Term | undefined, concepts: Concepts): boolean {
  return term !== undefined && listed(concepts).includes(term.concept);
}
