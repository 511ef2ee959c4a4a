import type { Phrase } from '#libs/language';
import type { Intent, RecipeCall } from '#libs/messages';

export type Courtesy = 'help' | 'greeting' | 'thanks';

/** What the rules make of one message. */
export interface Ruling {
  /** `unsure` unless the words give positive evidence. */
  intent: Intent | 'unsure';
  /** Only when every content word is accounted for. */
  recipe?: RecipeCall;
  /** The knowledge sheets that the message touches. */
  topics: string[];
  /** With no recipe: the zone that the message names, if it names just one. */
  zone?: string;
  /** Up to three recipes to suggest. */
  nearest: string[];
  /** The action asked for. With `forbidden`, one that the configuration can opt in to. */
  action?: string;
  /** With `forbidden`: the reason and the nearest allowed alternative. */
  refusal?: Phrase;
  courtesy?: Courtesy;
}

/** `previous` is the recipe that answered the conversation's last question. */
export type Matcher = (text: string, previous?: RecipeCall) => Ruling;
