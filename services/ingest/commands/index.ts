// Commands are messages that ingest handles itself, because they are about opsgate or about an earlier answer: "freeze
// changes", "show code", "undo". A command must match the whole message. Anything else goes to the classifier.
import { OpsError } from '#libs/base';
import { failure, type Request, type Turn } from '#libs/messages';
import type { Catalog } from '#libs/sources/kit';
import { approvalCommands } from './approvals.ts';
import { budgetCommands } from './budget.ts';
import { normalizeCommand, type CommandContext, type CommandResult } from './command.ts';
import { reviewCommands } from './reviews.ts';
import { sourceCommands } from './sources.ts';
import { undoCommands } from './undo.ts';

export type { CommandResult };

const MAX_COMMAND_CHARS = 1_000;

/** Returns undefined for a request that is not a command. */
export type RunCommand = (request: Request, history: Turn[]) => Promise<CommandResult | undefined>;

export function createCommands(context: CommandContext, catalogs: Pick<Catalog, 'conversation'>[]): RunCommand {
  // The first match wins. Undo comes last, because its phrases are the loosest.
  const commands = [
    ...approvalCommands,
    ...budgetCommands,
    ...reviewCommands,
    ...sourceCommands(catalogs),
    ...undoCommands,
  ];

  return async (request, history) => {
    if (!('text' in request.input) || request.input.text.length > MAX_COMMAND_CHARS) return undefined;
    const text = normalizeCommand(request.input.text);

    for (const command of commands) {
      const match = command.phrases.map((phrase) => phrase.exec(text)).find((found) => found !== null);
      if (!match) continue;
      return command.run(context, request, match.groups ?? {}, history).catch((error: unknown) => {
        if (error instanceof OpsError) return failure(error, request);
        throw error;
      });
    }
    return undefined;
  };
}
