// Parses the command line, runs the command, and reports its failure.
import { inspect } from 'node:util';
import { Command } from 'commander';
import { messageOf, OpsError } from '#libs/base';
import { installProxy, readProxySettings } from '#libs/runtime';
import { loadEnvironment } from '../environment/env-file.ts';
import { requireValidEnvFile } from '../environment/mistakes.ts';
import { defineCommands } from './definitions.ts';

/** Builds the parser, with the checks that come before every command. */
function createProgram(): Command {
  const opsgate = new Command('opsgate').description('Ask your infrastructure a question, in Korean or English.');
  opsgate.showHelpAfterError('Add --help for usage.');
  opsgate.hook('preAction', async (_, action) => {
    // These two commands report mistakes in `.env` themselves, together with everything else that they find.
    if (!['compose', 'doctor'].includes(action.name())) await requireValidEnvFile();
    // These two commands must work even when the proxy settings are wrong. `doctor` turns the proxy on itself.
    if (!['init', 'doctor'].includes(action.name())) await installProxy(readProxySettings(loadEnvironment()));
  });

  defineCommands(opsgate);
  return opsgate;
}

export async function runCommand(argv: string[]): Promise<void> {
  // Exit quietly when a reader such as `head` closes the pipe early.
  process.stdout.on('error', () => process.exit());
  process.on('uncaughtException', (error) => {
    // A started service has its own listener. That one logs a crash without the message, which can quote a question.
    if (process.listenerCount('uncaughtException') === 1) fail(error);
  });
  await createProgram().parseAsync(argv).catch(fail);
}

/** Prints why a command failed, and ends it. Only someone who asks for details is shown a stack trace. */
function fail(error: unknown): never {
  if (error instanceof OpsError) console.error(error.message);
  else if (process.env.OPSGATE_LOG_LEVEL === 'debug') console.error(inspect(error));
  else
    console.error(`opsgate failed: ${describeCause(error)}\nFor details, run it again with OPSGATE_LOG_LEVEL=debug.`);
  return process.exit(1);
}

/** An error that wraps others has no useful message of its own, so the inner one is described. */
function describeCause(error: unknown): string {
  if (error instanceof SuppressedError) return describeCause(error.suppressed);
  return error instanceof AggregateError ? describeCause(error.errors[0]) : messageOf(error);
}
