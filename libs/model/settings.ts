import { z } from 'zod';
import { OpsError } from '#libs/base';
import type { Environment } from '#libs/config';

export type Purpose = 'classify' | 'answer';

export interface EndpointSettings {
  /** The prefix of this endpoint's environment variables, so that an error can name the variable to fix. */
  prefix: (typeof PREFIXES)[number];
  baseUrl: string;
  apiKey: string | undefined;
  headers: Record<string, string>;
  models: Record<Purpose, string>;
  timeoutMs: number;
  temperature: number | undefined;
  reasoningEffort: string | undefined;
  /** The tokens added to a reasoning model's reply limit, because its thinking counts against that limit. */
  thinkingTokens: number;
}

export interface ModelSettings {
  primary: EndpointSettings;
  fallback: EndpointSettings | undefined;
}

const PREFIXES = ['LLM_', 'LLM_FALLBACK_'] as const;
const DEFAULT_TIMEOUT_SECONDS = 60;
const DEFAULT_THINKING_TOKENS = 4_096;
const HEADER = /^([\w-]+)\s*[:=]\s*([ -~]+)$/;

const Variables = z.object({
  BASE_URL: z
    .url({
      protocol: /^https?$/,
      abort: true,
      error: 'must be the address of an OpenAI-compatible API, such as http://localhost:11434/v1',
    })
    .refine((url) => !/api-version=|\/openai\/deployments\//.test(url), {
      abort: true,
      error:
        "must be Azure's v1 address, https://<resource>.openai.azure.com/openai/v1, with the deployment's name as the model",
    })
    .refine((url) => !/\/\/[^/]*@|[?#]/.test(url), 'must hold no credentials and no query')
    .transform((url) => url.replace(/\/+$/, '').replace(/\/chat\/completions$/, '')),
  API_KEY: z
    .string()
    .transform((key) => key.replace(/^bearer\s+/i, ''))
    .refine((key) => /^[!-~]+$/.test(key), 'must be the key alone, with no spaces or line breaks')
    .optional(),
  MODEL: z.string('must name the model to use'),
  CLASSIFIER_MODEL: z.string().optional(),
  HEADERS: z
    .string()
    .transform((list) => list.split(/[,\n]/).map((header) => header.trim()))
    .pipe(z.array(z.string().regex(HEADER, 'must look like "name: value, name: value"')))
    .default([]),
  TIMEOUT_SECONDS: z.coerce
    .number('must be a number of seconds')
    .positive('must be above 0')
    .max(300, 'must be at most 300')
    .default(DEFAULT_TIMEOUT_SECONDS),
  TEMPERATURE: z.coerce.number('must be a number').min(0, 'must be at least 0').max(2, 'must be at most 2').optional(),
  REASONING_EFFORT: z
    .string()
    .regex(/^[a-z]{1,20}$/, 'must be one word in lower case, such as low')
    .optional(),
  THINKING_TOKENS: z.coerce
    .number('must be a number of tokens')
    .int('must be a whole number')
    .positive('must be above 0')
    .max(100_000, 'must be at most 100000')
    .default(DEFAULT_THINKING_TOKENS),
});
const SUFFIXES = Object.keys(Variables.shape);
export const MODEL_VARIABLES = PREFIXES.flatMap((prefix) => SUFFIXES.map((suffix) => prefix + suffix));

/** Reads the LLM_ variables. Returns undefined when no model is configured, and throws when some are missing. */
export function readModelSettings(env: Environment): ModelSettings | undefined {
  const primary = readVariables(env, 'LLM_');
  const fallback = readVariables(env, 'LLM_FALLBACK_');
  const hasFallback = Object.keys(fallback).length > 0;
  if (Object.keys(primary).length === 0 && !hasFallback) return undefined;

  // A fallback with no address is another model at the primary's endpoint. A fallback with its own address inherits
  // nothing, so the primary's API key is never sent there.
  const inherited: Environment = fallback.BASE_URL ? {} : { ...primary, MODEL: undefined, CLASSIFIER_MODEL: undefined };
  if (fallback.API_KEY && !fallback.BASE_URL) inherited.BASE_URL = undefined;
  return {
    primary: parseEndpoint('LLM_', primary),
    fallback: hasFallback ? parseEndpoint('LLM_FALLBACK_', { ...inherited, ...fallback }) : undefined,
  };
}

/** Reads the variables with this prefix. A blank one, as a template or a compose file may leave, counts as unset. */
function readVariables(env: Environment, prefix: string): Environment {
  const entries = SUFFIXES.map((suffix) => [suffix, env[prefix + suffix]?.trim()] as const);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

function parseEndpoint(prefix: EndpointSettings['prefix'], variables: Environment): EndpointSettings {
  const { data, error } = Variables.safeParse(variables);
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${prefix}${String(path[0])} ${message}.`);
    throw new OpsError(`${problems.join(' ')} To run without a model, leave every LLM_ variable unset.`, {
      code: 'model_settings',
    });
  }
  const headers = data.HEADERS.map((header) => [header.replace(HEADER, '$1'), header.replace(HEADER, '$2')] as const);
  return {
    prefix,
    baseUrl: data.BASE_URL,
    apiKey: data.API_KEY,
    headers: Object.fromEntries(headers),
    models: { answer: data.MODEL, classify: data.CLASSIFIER_MODEL ?? data.MODEL },
    timeoutMs: Math.ceil(data.TIMEOUT_SECONDS * 1000),
    temperature: data.TEMPERATURE,
    reasoningEffort: data.REASONING_EFFORT,
    thinkingTokens: data.THINKING_TOKENS,
  };
}
