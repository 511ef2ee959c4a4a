import { createHash } from 'node:crypto';
import type { EndpointSettings } from './settings.ts';

const TEMPERATURE = 0.1;
/** Models that get no temperature by default. They accept a low one, but Google warns that it can make them loop. */
const KEEP_OWN_TEMPERATURE = /gemini-(?![12]\b)/i;
/** Workers AI refuses a seed of 0, and some servers read a signed 32-bit number. */
const MAX_SEED = 2 ** 31 - 1;

/** The optional request parameters that one model accepts. None of them works with every provider. */
export interface Dialect {
  limit: 'max_tokens' | 'max_completion_tokens';
  temperature: number | undefined;
  reasoningEffort: string | undefined;
  seed: boolean;
}

/** The parameters that a model is sent at first. `adapt` changes them if the model refuses one. */
export function firstDialect(model: string, { temperature, reasoningEffort }: EndpointSettings): Dialect {
  const usual = KEEP_OWN_TEMPERATURE.test(model) ? undefined : TEMPERATURE;
  return { limit: 'max_tokens', temperature: temperature ?? usual, reasoningEffort, seed: true };
}

export function requestParameters(dialect: Dialect, maxTokens: number, seed: string): Record<string, unknown> {
  return {
    [dialect.limit]: maxTokens,
    temperature: dialect.temperature,
    reasoning_effort: dialect.reasoningEffort,
    ...(dialect.seed && { seed: (createHash('sha256').update(seed).digest().readUInt32BE() % MAX_SEED) + 1 }),
  };
}

/**
 * Returns the dialect with the refused parameter dropped or renamed. Returns undefined when the refusal names no
 * parameter that can be changed.
 */
export function adapt(dialect: Dialect, refusal: string): Dialect | undefined {
  if (dialect.seed && /\bseed\b/i.test(refusal)) return { ...dialect, seed: false };
  if (dialect.temperature !== undefined && /\btemperature\b/i.test(refusal))
    return { ...dialect, temperature: undefined };
  if (dialect.reasoningEffort && /reasoning[_.]effort|support thinking/i.test(refusal))
    return { ...dialect, reasoningEffort: undefined };
  // A complaint that `max_tokens` is too large is no reason to rename it: a server may ignore the other name.
  const refusesName = /unsupported|not supported|unknown|unrecognized|not (?:permitted|allowed)|instead/i.test(refusal);
  if (dialect.limit === 'max_tokens' && /\bmax_tokens\b/.test(refusal) && refusesName) {
    return { ...dialect, limit: 'max_completion_tokens' };
  }
  return undefined;
}
