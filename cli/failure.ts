import { inspect } from 'node:util';
import { messageOf, OpsError } from '#libs/base';

/** Prints why a command failed, and ends it. Only someone who asks for details is shown a stack trace. */
export function fail(error: unknown): never {
  if (error instanceof OpsError) console.error(error.message);
  else if (process.env.OPSGATE_LOG_LEVEL === 'debug') console.error(inspect(error));
  else console.error(`opsgate failed: ${causeOf(error)}\nFor details, run it again with OPSGATE_LOG_LEVEL=debug.`);
  return process.exit(1);
}

/** Errors that bundle others have no telling message of their own. */
function causeOf(error: unknown): string {
  if (error instanceof SuppressedError) return causeOf(error.suppressed);
  return error instanceof AggregateError ? causeOf(error.errors[0]) : messageOf(error);
}
