// How a source takes part in a conversation beyond its recipes. The source supplies the commands and the
// wording. The ingest service runs the commands, because only that service keeps earlier answers and shows buttons.
import type { Phrase } from '#libs/base';
import type { RecipeCall, Reply, Triage } from '#libs/messages';
import type { CommandWords, SlotValues } from '#libs/understanding';

export interface ConversationHooks {
  commands: SourceCommand[];
  /** Needed by a source that has a recipe with a `triage`. */
  triage?: TriageWording;
  files?: FileHooks;
}

/** How a source takes a file. The file's text reaches the change recipe of `order`, as the parameter `file`. */
interface FileHooks {
  /** The words that ask for the file to be used. Its slots are the recipe's other parameters. */
  order: Omit<CommandWords, 'intent'>;
  /** Finds a file that was pasted in a message, whether or not the message asks for it to be used. */
  findPaste(message: string): Paste | undefined;
  /** The reply to a file that comes with any other words. */
  unasked: Phrase;
}

/** A message in two parts: what was pasted, and the person's own words. */
export interface Paste {
  text: string;
  words: string;
}

/**
 * A message that asks for one of the source's recipes, whose name is the command's `name`. A change is planned and
 * approved like any other.
 */
export interface SourceCommand<Values extends SlotValues = SlotValues> extends Omit<CommandWords<Values>, 'intent'> {
  /** Set when the recipe is not a change. */
  intent?: 'read';
  /** Returns the recipe's parameters. If it throws an `OpsError`, the error becomes the reply. */
  params(values: Partial<Values>, conversation: CommandConversation): Promise<RecipeCall['params']>;
}

/** What a source's command can learn about the conversation that it was typed in. */
export interface CommandConversation {
  /**
   * Returns the latest answer, skipping earlier attempts at the same command. Throws if that answer was sent by direct
   * message.
   */
  lastAnswer: () => Promise<LastAnswer>;
  plainText: (reply: Reply) => string;
}

export type LastAnswer =
  /** Personal data in the reply's `answer` and `evidence` has been replaced by tokens. The reply has no `data`. */
  | { kind: 'found'; reply: Reply }
  /** The last reply has expired, was not an answer, or was about a change. */
  | { kind: 'none' }
  /** The answer drew on these sources, which the asker is not granted. */
  | { kind: 'not_granted'; sources: string[] };

/**
 * The wording of a triage in Slack, in which a person goes through items one by one. `closing` holds the numbers of the
 * items that are marked to be closed.
 */
export interface TriageWording {
  /** Shown under each item. `position` counts from 1. */
  progress: (state: { position: number; total: number; closing: number[] }) => Phrase;
  /** Shown when the triage is over. */
  summary: (state: { kept: number; unseen: number; closing: number[] }) => Phrase;
  /** The message that asks for the marked items to be closed. One of `commands` must match it. */
  closeCommand: (triage: Triage, closing: number[]) => Phrase;
}
