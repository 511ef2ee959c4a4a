import type { Phrase } from '#libs/base';
import type { Intent, RecipeCall, Scope } from '#libs/messages';

export type Courtesy = 'help' | 'greeting' | 'thanks';

/** What the rules make of one message. */
export interface Classification {
  /** `unsure` unless the words give positive evidence. */
  intent: Intent | 'unsure';
  /** Only when every content word is accounted for. */
  recipe?: RecipeCall;
  /** The knowledge sheets that the message touches. */
  topics: string[];
  /** With no recipe: what the message is about, where it names just one such thing. */
  scope?: Scope;
  /** Up to three recipes to suggest. */
  nearest: string[];
  /** The action asked for. With `forbidden`, one that the configuration can opt in to. */
  action?: string;
  /** With `forbidden`: the reason and the nearest allowed alternative. */
  refusal?: Phrase;
  courtesy?: Courtesy;
}

/** What a message may go on from. With neither a `name` nor `topics`, it is only the scope under discussion. */
export interface PreviousTurn {
  /** The recipe that answered the conversation's last question. */
  name?: string;
  params: RecipeCall['params'];
  /** What that question was about, when no recipe answered it. */
  topics?: string[];
}

export type Matcher = (text: string, previous?: PreviousTurn) => Classification;
