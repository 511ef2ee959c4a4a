// The types in which a source declares how people ask for its changes.
import type { Phrase } from '#libs/base';
import type { Form, Row } from '#libs/messages';
import type { Concepts } from './term.ts';

/**
 * What a preposition or a Korean particle says of a value. `target` is a "to" that leaves no doubt, such as an arrow.
 * `former` is what the asker takes back, as in "instead of 301".
 */
export type Role = 'on' | 'at' | 'for' | 'from' | 'to' | 'target' | 'with' | 'under' | 'called' | 'former';

/** One unit of meaning in an order: a phrase of the vocabulary, a literal, or a word that is `unknown`. */
export interface Word {
  concept: string;
  /** A literal's value is its text. A `span` is in seconds, and a `rate` is in requests. */
  value?: string | number | undefined;
  typed: string;
  role?: Role | undefined;
  /** The zone that a `host` or a `url` is in. */
  zone?: string;
  /** The period of a `rate`. */
  perSeconds?: number;
  isVerb?: boolean;
  isKorean?: boolean;
  isQuoted?: boolean;
  /** Whether it follows the word before it with no space. */
  isGlued?: boolean;
  /** Whether the punctuation or Hangul that touches its end may be a part of it. */
  isUnclear?: boolean;
  /** Whether it was cut out of something longer, as "min" is out of "20/min". */
  isPart?: boolean;
  /** Whether it comes from a reason or from the last answer, and not from the order itself. */
  isLent?: boolean;
}

/** The words of one order. A slot takes those that it uses, and the order fits only if none is left over. */
export interface Said {
  words: Word[];
  /** The words with one of these concepts. With `roles`, only those that have one of them, where `none` is no role. */
  find(concepts: Concepts, roles?: string): Word[];
  has(concepts: Concepts): boolean;
  /** Marks a word as explained, and returns its value. */
  take: (word: Word | undefined) => Word['value'];
  /** Like `take`, but returns the word as it was typed. */
  takeTyped(word: Word): string;
  /** Takes every word with one of these concepts, and says whether there was one. */
  takeAll(concepts: Concepts): boolean;
}

/** Reads one parameter. It returns undefined if the words do not give it, or give it in two ways. */
export type Slot = (said: Said) => unknown;

/** One way to ask for a change recipe. */
export interface Order {
  recipe: string;
  /** The action that the policy must allow. */
  action: string;
  /** The concepts that must be there. `a|b` is a choice. */
  needs: Concepts;
  /** The concepts that may be there without changing the meaning. Those of `needs` are allowed too, unless they have a value. */
  allows?: Concepts;
  slots: Record<string, Slot>;
  /** The slots that must have a value, besides those that the recipe's schema requires. */
  requires?: string[];
  /** A further test of the words, for what a list of concepts cannot say. */
  when?: (said: Said) => boolean;
  /** What a reason may mention with no bearing on this order. */
  mayMention?: Concepts;
  /** What a reason or the last answer may supply when the order has none of its own. In `a|b`, either will do. */
  borrows?: Concepts;
  /** An order needs a verb, unless a "please" is enough (`asked`), or its values alone are (`bare`). */
  without?: 'asked' | 'bare' | undefined;
  /** Whether the recipe ends the change by itself. Any other order is refused if it has a time limit. */
  isTimed?: boolean;
}

/** A change that opsgate never makes. Words that the rules do not know may stand beside those of `needs`. */
export interface Impossible {
  example: string;
  needs: Concepts;
  unless?: Concepts;
  when?: (said: Said) => boolean;
  refusal: Phrase;
}

/** The last answer, and the rows of it that the message points at. */
export interface Pointed {
  form: Form;
  rows: Row[];
  /** The rows that were picked by their place, as in "the top three". */
  picked: Row[] | undefined;
  /** Whether the pointer is a plural, such as "those". */
  isPlural: boolean;
}

/** Maps each meaning to its phrases, in the notation of `Words` in libs/forms. A leading `-` marks a Korean ending. */
export type OrderVocabulary = Record<string, string>;

export interface OrderWords {
  verbs: OrderVocabulary;
  /** Where a phrase is in two of them, the later decides. */
  words: OrderVocabulary[];
  /** The first that explains every word decides. */
  orders: Order[];
  impossible: Impossible[];
  /** The concepts that stand in for each other in a correction, as a country does for an address. */
  alike: Concepts[];
  /** The list that can be the target of an order, and the concepts of its noun. */
  list: { subject: string; nouns: Concepts };
  /** What a pointer such as "that IP" stands for. `said` is the order that has the pointer. */
  pointedAt(answer: Pointed, said: Said): Word[];
  /** For each recipe, how to give its values. It is shown to an asker whose order could not be read. */
  usage: Record<string, Phrase>;
}
