import type { RecipeCall, ReplyBody, Request, Turn } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Ledger } from '../ledger.ts';
import type { Results } from '../results.ts';
import type { Reviews } from '../reviews.ts';
import type { Desk } from '../surface.ts';

/** What ingest keeps, and so can answer from. */
export interface Records {
  service: Service;
  results: Results;
  ledger: Ledger;
  reviews: Reviews;
  desk: Desk;
}

/** A reply, a change recipe for query to plan, or the id of a request to undo. */
export type Obeyed = ReplyBody | { change: RecipeCall } | { undo: string };

/** A message about opsgate itself, or about what it has answered. */
export interface Command {
  /** Matched against the whole message, once its polite words and closing punctuation are taken out. */
  phrases: RegExp[];
  /** Undefined when the message turns out to be about something else. */
  obey: (
    records: Records,
    request: Request,
    words: Record<string, string | undefined>,
    history: Turn[],
  ) => Promise<Obeyed | undefined>;
}

/** Other look-alikes stay, or the issue "#1²" would be issue 12. */
const FULL_WIDTH = /[！-～]/g;
const OPENING = /^(?:please|pls) /i;
const CLOSING = /(?:[\s,.!?~]|(?<=[ ,])(?:please|pls|now)\b|좀|(?:보여|알려|해) ?(?:줘|주세요))+$/i;

/** A message as a command's phrases are matched against it. */
export function bareWords(text: string): string {
  return text
    .normalize('NFC')
    .replace(FULL_WIDTH, (sign) => sign.normalize('NFKC'))
    .replaceAll(/\s+/g, ' ')
    .trim()
    .replace(OPENING, '')
    .replace(CLOSING, '');
}
