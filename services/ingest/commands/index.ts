import { OpsError } from '#libs/errors';
import { failure, type ReplyBody, type Request, type Turn } from '#libs/messages';
import { approvalCommands } from './approvals.ts';
import type { Records } from './command.ts';
import { reviewCommands } from './reviews.ts';

export type { Records };

const COMMANDS = [...approvalCommands, ...reviewCommands];
const MAX_COMMAND_CHARS = 300;
const OPENING = /^(?:please|pls) /i;
const CLOSING = /(?:[\s,.!?~]|\b(?:please|pls|now)\b|좀|(?:보여|알려|해) ?(?:줘|주세요))+$/i;

/** Answers the few messages that are about opsgate itself. Undefined for any other. */
export async function obey(records: Records, request: Request, history: Turn[]): Promise<ReplyBody | undefined> {
  if (!('text' in request.input) || request.input.text.length > MAX_COMMAND_CHARS) return undefined;
  const text = request.input.text
    .normalize('NFKC')
    .replaceAll(/\s+/g, ' ')
    .trim()
    .replace(OPENING, '')
    .replace(CLOSING, '');

  for (const command of COMMANDS) {
    const match = command.phrases.map((phrase) => phrase.exec(text)).find((found) => found !== null);
    if (!match) continue;
    return command.obey(records, request, match.groups ?? {}, history).catch((error: unknown) => {
      if (error instanceof OpsError) return failure(error, request);
      throw error;
    });
  }
  return undefined;
}
