import { OpsError } from '#libs/base';

export const INVALID = 'logql_invalid';

/** The query is at fault, and asking again will not help. */
export function refuse(message: string): never {
  throw new OpsError(message, { code: INVALID });
}
