import { createHash } from 'node:crypto';

const TEMPERATURE = 0.1;
/** Workers AI refuses a seed of 0, and some servers read a signed 32-bit number. */
const MAX_SEED = 2 ** 31 - 1;

/** The optional parameters that one model takes. None of them is portable. */
export interface Dialect {
  limit: 'max_tokens' | 'max_completion_tokens';
  temperature: boolean;
  seed: boolean;
}

export const COMMON_DIALECT: Dialect = { limit: 'max_tokens', temperature: true, seed: true };

export function parametersOf(dialect: Dialect, maxTokens: number, seed: string): Record<string, number> {
  return {
    [dialect.limit]: maxTokens,
    ...(dialect.temperature && { temperature: TEMPERATURE }),
    ...(dialect.seed && { seed: (createHash('sha256').update(seed).digest().readUInt32BE() % MAX_SEED) + 1 }),
  };
}

/** The dialect without what a refusal names; undefined when it names nothing that we can give up. */
export function adapt(dialect: Dialect, refusal: string): Dialect | undefined {
  if (dialect.seed && /\bseed\b/i.test(refusal)) return { ...dialect, seed: false };
  if (dialect.temperature && /\btemperature\b/i.test(refusal)) return { ...dialect, temperature: false };
  // A complaint about the limit's size is no reason to rename it: a server may ignore the other name.
  const refusesName = /unsupported|not supported|unknown|unrecognized|not (?:permitted|allowed)|instead/i.test(refusal);
  if (dialect.limit === 'max_tokens' && /\bmax_tokens\b/.test(refusal) && refusesName) {
    return { ...dialect, limit: 'max_completion_tokens' };
  }
  return undefined;
}
