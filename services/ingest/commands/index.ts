import { OpsError } from '#libs/errors';
import { failure, type Request, type Turn } from '#libs/messages';
import { approvalCommands } from './approvals.ts';
import type { Obeyed, Records } from './command.ts';
import { issueCommands } from './issues.ts';
import { reviewCommands } from './reviews.ts';

export { closingWords } from './issues.ts';
export type { Obeyed, Records };

const COMMANDS = [...approvalCommands, ...reviewCommands, ...issueCommands];
const MAX_COMMAND_CHARS = 1_000;
const OPENING = /^(?:please|pls) /i;
const CLOSING = /(?:[\s,.!?~]|\b(?:please|pls|now)\b|좀|(?:보여|알려|해) ?(?:줘|주세요))+$/i;

/** Answers the few messages that are about opsgate itself. Undefined for any other. */
export async function obey(records: Records, request: Request, history: Turn[]): Promise<Obeyed | undefined> {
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
