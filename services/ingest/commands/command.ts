import type { Words } from '#libs/forms';
import type { RecipeCall, ReplyBody, Request, Revisit, Turn } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { CommandWords, SlotValues, WatchMessage } from '#libs/understanding';
import type { ListActive } from '../results/active-changes.ts';
import type { ChangeIndex } from '../results/change-index.ts';
import type { Results } from '../results/results.ts';
import type { Reviews } from '../reviews/reviews.ts';

/** The stores and services that commands read and change. */
export interface CommandContext extends Pick<
  Service,
  'redis' | 'policy' | 'bus' | 'trail' | 'concealer' | 'tokenizer'
> {
  results: Pick<Results, 'read' | 'summary'>;
  changeIndex: Pick<ChangeIndex, 'list'>;
  listActive: ListActive;
  reviews: Reviews;
}

/** A reply to send, a recipe for the query service to read or to plan, or an earlier change to undo or extend. */
export type CommandResult =
  | ReplyBody
  | { read: RecipeCall }
  | { change: RecipeCall; file?: string }
  | { revisit: Revisit };

/** What an interface knows of a message besides its words. */
export interface Pointers {
  /** The id of each channel that the message links to, by its name. */
  channels?: Record<string, string> | undefined;
  /** The id of the answer under which Keep was clicked. The caller has checked that the clicker may see it. */
  keeps?: string | undefined;
}

/** Messages about watches have no fixed wording, and so a reader of their own. */
export interface WatchCommands {
  /** Returns undefined for a message that is not about a watch. */
  read(text: string, history: Turn[]): WatchMessage | undefined;
  run(message: WatchMessage, request: Request, history: Turn[], pointers?: Pointers): Promise<ReplyBody>;
}

/** A command's words, and what it does. To add one, declare it and list it in index.ts. */
export interface Command<Values extends SlotValues = SlotValues> extends CommandWords<Values> {
  /**
   * Whether the words alone do not make a message this command, as "delete the record" is an undo only after one was added.
   * `run` then returns undefined for a message about something else, which goes to the classifier.
   */
  isTentative?(this: void, values: Partial<Values>): boolean;
  run(
    context: CommandContext,
    request: Request,
    values: Partial<Values>,
    history: Turn[],
  ): Promise<CommandResult | undefined>;
}

/** Declares a command that has slots, so that `run` gets their values with the right types. */
export function command<Values extends SlotValues>(declaration: Command<Values>): Command<Values> {
  return declaration;
}

/** The words that may begin or end a command that shows something. */
export const SHOW: Words = { en: '((list|show) (me|) (the|)|)', ko: '(보여|알려|)' };
