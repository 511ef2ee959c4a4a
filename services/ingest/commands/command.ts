import type { RecipeCall, ReplyBody, Request, Turn } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { ChangeIndex } from '../results/change-index.ts';
import type { Results } from '../results/results.ts';
import type { Reviews } from '../reviews/reviews.ts';

/** The stores and services that commands read and change. */
export interface CommandContext extends Pick<
  Service,
  'redis' | 'policy' | 'bus' | 'trail' | 'concealer' | 'tokenizer'
> {
  results: Pick<Results, 'read'>;
  changeIndex: Pick<ChangeIndex, 'list'>;
  reviews: Reviews;
}

/** A reply to send, a change recipe for the query service to plan, or the id of a request to undo. */
export type CommandResult = ReplyBody | { change: RecipeCall } | { undo: string };

/** The named groups of the phrase that matched. */
export type Groups = Record<string, string | undefined>;

export interface Command {
  /** These patterns are matched against the whole message, after `normalizeCommand` has tidied it. */
  phrases: RegExp[];
  /** Returns undefined when the message turns out to be about something else. It then goes to the classifier. */
  run: (
    context: CommandContext,
    request: Request,
    groups: Groups,
    history: Turn[],
  ) => Promise<CommandResult | undefined>;
}

/** Only full-width ASCII is normalized. With all of NFKC, "#1²" would become "#12". */
const FULL_WIDTH = /[！-～]/g;
const OPENING = /^(?:please|pls) /i;
const CLOSING = /(?:[\s,.!?~]|(?<=[ ,])(?:please|pls|now)\b|좀|(?:보여|알려|해) ?(?:줘|주세요))+$/i;

/** Takes out polite words, closing punctuation and extra spaces, so that a command's phrases need not list them. */
export function normalizeCommand(text: string): string {
  return text
    .normalize('NFC')
    .replace(FULL_WIDTH, (sign) => sign.normalize('NFKC'))
    .replaceAll(/\s+/g, ' ')
    .trim()
    .replace(OPENING, '')
    .replace(CLOSING, '');
}
