import { OpsError } from '#libs/base';
import { failure, type Request, type Turn } from '#libs/messages';
import { approvalCommands } from './approvals.ts';
import { budgetCommands } from './budget.ts';
import { bareWords, type Obeyed, type Records } from './command.ts';
import { issueCommands } from './issues.ts';
import { reviewCommands } from './reviews.ts';
import { undoCommands } from './undo.ts';

export { closingWords } from './issues.ts';
export type { Obeyed, Records };

const COMMANDS = [...approvalCommands, ...budgetCommands, ...reviewCommands, ...issueCommands, ...undoCommands];
const MAX_COMMAND_CHARS = 1_000;

/** Answers the few messages that are about opsgate itself. Undefined for any other. */
export async function obey(records: Records, request: Request, history: Turn[]): Promise<Obeyed | undefined> {
  if (!('text' in request.input) || request.input.text.length > MAX_COMMAND_CHARS) return undefined;
  const text = bareWords(request.input.text);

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
