// The types in which a source tells the matcher its words, and the patterns that lead to its recipes.
import type { z } from 'zod';
import type { Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { OrderWords } from './order-words.ts';
import type { ChangeRule, Concepts } from './term.ts';

/** What the matcher needs to know of a source: its words, and the recipes that they can lead to. */
export interface SourceWords {
  /** The source's vocabulary, and the patterns that match a message to a recipe or a change. */
  phrasing: Phrasing;
  /** Puts quotation marks around the free words of a search, so that a pattern can take them as one value. */
  quote?: (message: string) => string;
  /** What the source's forms can be about. */
  subjects?: Subject[];
  recipes: ReadSignature[];
  /** For each recipe that a form can express, that form. A follow-up to the recipe's answer edits it. */
  presets?: Record<string, (params: Record<string, unknown>) => Form | undefined>;
  changes?: { recipes: RecipeSignature[] };
}

/** A recipe's name and parameter schema. The recipe is chosen only when the values in the message pass `params`. */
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
  /**
   * For each knowledge sheet, the concepts that make the sheet relevant to a message. The special concept `appTrouble`
   * stands for any symptom of the application.
   */
  topics: Record<string, Concepts>;
  /**
   * The concepts that show that a message is about this source. If such a message matches no particular knowledge
   * sheet, it gets all the sheets of the source.
   */
  marks?: Concepts;
  /** The recipe parameters that carry over through a conversation, each with the concepts that give it a value. */
  scope?: Record<string, Concepts>;
  /** The concepts of technical terms. A question about what such a term means needs no data from the source. */
  jargon?: Concepts;
  /** For each recipe name, the ways to ask for that recipe. */
  patterns: Record<string, Pattern[]>;
  /**
   * The recipes that count every event. They cannot follow up on a filtered question, as they would drop its filter.
   */
  unfiltered?: string[];
  /**
   * Further recipes to suggest when a message has the concepts in `needs`, such as a complaint that names nothing to
   * look at.
   */
  suggestions?: { needs: Concepts; recipes: string[] }[];
  /** The rules that say which change an order asks for. The first rule that fits decides. */
  changes: ChangeRule[];
  /** How people ask for the source's change recipes. */
  orders?: OrderWords;
}

/**
 * Maps each meaning to its phrases, which are separated by commas.
 *
 * A meaning is one or more concepts, such as `top country`. `recordType=MX` gives a concept a value. `name*` gives a
 * concept the value of the phrase's placeholder, and `hours*24` gives it a multiple of that value.
 *
 * In a phrase, spaces do not count, `(a|b|)` is a choice, and a leading `-` marks a Korean ending, which cannot begin a
 * word. The placeholders are `{number}`, `{host}`, `{ip}`, and `{word}` for a Latin word that no vocabulary has.
 */
export type Vocabulary = Record<string, string>;

/**
 * One way to ask for a recipe. A message fits when it has every concept in `needs`, and no meaningful concept outside
 * `needs`, `allows` and `takes`.
 */
export interface Pattern {
  needs: Concepts;
  allows?: Concepts;
  /** Maps each parameter of the recipe to the concept that supplies its value. */
  takes?: Record<string, string>;
  /**
   * Whether the recipe covers the whole account when no zone is named. If so, the zone of an earlier question does not
   * carry over.
   */
  accountWide?: boolean;
  /** Set when the recipe's form answers these words better. The recipe then gives only `data`, whose shape is released. */
  answeredByForm?: true;
}
