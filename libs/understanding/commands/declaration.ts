// How a command is declared. A command is a message with fixed wording, such as "freeze changes".
import type { Phrase } from '#libs/base';
import type { Words } from '#libs/forms';
import type { Intent } from '#libs/messages';

/** A place in a phrase for a value. */
export interface Slot<Value> {
  /** What the value looks like. It is tried without regard to case. */
  shape: RegExp;
  read: (typed: string) => Value;
}

export type SlotValues = Record<string, unknown>;

export interface CommandWords<Values extends SlotValues = SlotValues> {
  /** What `opsgate classify` gives as the message's recipe. */
  name: string;
  intent: Intent;
  /**
   * The ways to say the command, each of which must be the whole message. `{name}` stands for a slot, and
   * `(a|b)*` for any of these words in any order.
   *
   * Polite words, punctuation and the particles 을 and 를 are understood, so a phrase leaves them out. There are no
   * stems (`~`), because other forms of a verb give no order: "예산 늘렸어?" asks whether the budget was extended.
   */
  says: Words;
  /** What the message must also have, such as a verb among words that may come in any order. */
  keyword?: RegExp;
  slots?: { [Name in keyof Values]: Slot<Values[Name]> };
  /** A test checks that each is read as this command. */
  example: Phrase;
}
