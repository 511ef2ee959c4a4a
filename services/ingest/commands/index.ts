// Commands are messages that ingest handles itself, because they are about opsgate or about an earlier answer: "freeze
// changes", "show code", "undo". A command must match the whole message. Anything else goes to the classifier.
import { OpsError } from '#libs/base';
import { failure, type Request, type Turn } from '#libs/messages';
import type { Catalog } from '#libs/sources/kit';
import { createCommandMatcher } from '#libs/understanding';
import { approvalCommands } from './approvals.ts';
import { budgetCommands } from './budget.ts';
import type { Command, CommandContext, CommandResult } from './command.ts';
import { earlierChangeCommands } from './earlier-changes/index.ts';
import { exportCommand } from './export.ts';
import { noteListing } from './last-answer.ts';
import { reviewCommands } from './reviews.ts';
import { sourceCommands } from './sources.ts';

export type { CommandResult };

/** Returns undefined for a request that is not a command. */
export type RunCommand = (request: Request, history: Turn[]) => Promise<CommandResult | undefined>;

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
  context: CommandContext,
  catalogs: Pick<Catalog, 'conversation' | 'changes'>[],
): RunCommand {
  const matchCommand = createCommandMatcher(allCommands(catalogs));
  return async (request, history) => {
    const match = 'text' in request.input ? matchCommand(request.input.text) : undefined;
    const result = await match?.command.run(context, request, match.values, history).catch((error: unknown) => {
      if (error instanceof OpsError) return failure(error, request);
      throw error;
    });
    if (result && 'answer' in result) await noteListing(context, request, result);
    return result;
  };
}
