import { OpsError } from '#libs/base';

/** The error for a command that was given wrong arguments, or was run in the wrong place. */
export const usage = (message: string, cause?: unknown): OpsError => new OpsError(message, { code: 'usage', cause });
