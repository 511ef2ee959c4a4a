// Commands are messages that ingest handles itself, because they are about opsgate or about an earlier answer: "freeze
// changes", "show code", "undo". A command must match the whole message. Anything else goes to the classifier.
import { OpsError } from '#libs/base';
import { failure, type Request, type Turn } from '#libs/messages';
import type { Catalog } from '#libs/sources/kit';
import { createCommandMatcher } from '#libs/understanding';
import { approvalCommands } from './approvals.ts';
import { budgetCommands } from './budget.ts';
import type { Command, CommandContext, CommandResult, Pointers, WatchCommands } from './command.ts';
import { earlierChangeCommands } from './earlier-changes/index.ts';
import { exportCommand } from './export.ts';
import { noteListing } from './last-answer.ts';
import { reviewCommands } from './reviews.ts';
import { sourceCommands } from './sources.ts';

export type { CommandResult, Pointers };

/** Returns undefined for a request that is not a command. */
export type RunCommand = (request: Request, history: Turn[], pointers?: Pointers) => Promise<CommandResult | undefined>;

/** The first command that matches is run. The loosest phrases, those about earlier changes, come last. */
export function allCommands(catalogs: Pick<Catalog, 'conversation' | 'changes'>[]): Command[] {
  return [
    ...approvalCommands,
    ...budgetCommands,
    ...reviewCommands,
    exportCommand,
    ...sourceCommands(catalogs),
    ...earlierChangeCommands(catalogs),
  ];
}

export function createCommands(
  context: CommandContext & { keeping: WatchCommands },
  catalogs: Pick<Catalog, 'conversation' | 'changes'>[],
): RunCommand {
  const matchCommand = createCommandMatcher(allCommands(catalogs));
  const { keeping } = context;

  async function run(request: Request, history: Turn[], pointers?: Pointers): Promise<CommandResult | undefined> {
    if (!('text' in request.input)) return undefined;
    const match = matchCommand(request.input.text);
    const message = keeping.read(request.input.text, history);
    // "Remove it" is about the watch that was just made, though those words can also ask for an undo.
    const result =
      message && 'target' in message ? undefined : await match?.command.run(context, request, match.values, history);
    return result ?? (message && keeping.run(message, request, history, pointers));
  }

  return async (request, history, pointers) => {
    const result = await run(request, history, pointers).catch((error: unknown) => {
      if (error instanceof OpsError) return failure(error, request);
      throw error;
    });
    if (result && 'answer' in result) await noteListing(context, request, result);
    return result;
  };
}
