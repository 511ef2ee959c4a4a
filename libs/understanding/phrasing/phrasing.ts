// The types in which a source tells the matcher its words, and the patterns that lead to its recipes.
import type { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { Concepts, Term } from './term.ts';

/** What the matcher needs to know of a source: its words, and the recipes that they can lead to. */
export interface SourceWords {
  /** Its vocabulary, and the patterns that match a message to a recipe or a change. */
  phrasing: Phrasing;
  /** Puts quotation marks around the free words of a search, so that a pattern can take them as one value. */
  quote?: (message: string) => string;
  recipes: ReadSignature[];
  changes?: { recipes: RecipeSignature[] };
}

/** A recipe is chosen only when the values in the message pass its `params`. */
export interface RecipeSignature {
  name: string;
  params: z.ZodType;
}

export interface ReadSignature extends RecipeSignature {
  topics: string[];
}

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
  /** The recipes that count every event. They cannot follow up on a filtered question, whose filter they would drop. */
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
 * Says what an order, which is a request for a change, asks for. With only an `action` it is a write. With a `refusal`
 * it is forbidden, and an `action` beside that is one that the policy can allow. `unless` looks at the order itself,
 * and `unlessBeside` at the clauses around it.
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
  read: (values: OrderValue[]) => Record<string, unknown> | undefined;
}

/** A term with the concepts on either side, which tell what it is the value of. */
export interface OrderValue extends Term {
  before: string[];
  after: string[];
  /** Whether the message has Korean in it, where a Latin word stands out as a name. */
  amidKorean: boolean;
}
