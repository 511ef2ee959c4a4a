import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { APIError, OpenAI } from 'openai';
import { boundedFetch, type Logger } from '#libs/base';
import { readCompletion, type ModelReply } from './completion.ts';
import { adapt, firstDialect, requestParameters, type Dialect } from './dialect.ts';
import { classifyFailure, modelFailure, type FailureCode } from './failure.ts';
import type { EndpointSettings } from './settings.ts';

const MAX_REPLY_BYTES = 4_000_000;
const MAX_RETRIES = 2;
const FIRST_RETRY_MS = 300;
/** Someone is waiting. Past this, the fallback or an honest failure serves them better. */
const MAX_RETRY_WAIT_MS = 10_000;
/** The failures that are retried. A timeout is not: the provider may bill for it, and the asker has waited enough. */
const TRANSIENT: FailureCode[] = ['model_unreachable', 'model_unavailable', 'model_rate_limited'];
/** Sends calls that share a system prompt to the Workers AI machine that has it cached. */
const AFFINITY = 'x-session-affinity';

export interface ChatMessage {
  role: 'user' | 'assistant';
  content: string;
}

export interface EndpointCall {
  model: string;
  system: string;
  messages: ChatMessage[];
  promptEstimate: number;
  maxTokens: number;
  seed: string;
  signal: AbortSignal | undefined;
}

export type Endpoint = (call: EndpointCall) => Promise<ModelReply>;

interface CallFault {
  code: FailureCode;
  status?: number | undefined;
  body?: string;
  retryAfterMs?: number;
}

/** The only layer that retries. It also learns which optional parameters each model takes. */
export function createEndpoint(settings: EndpointSettings, log: Logger, firstRetryMs = FIRST_RETRY_MS): Endpoint {
  const client = connect(settings);
  const dialects = new Map<string, Dialect>();

  async function send(call: EndpointCall, dialect: Dialect): Promise<ModelReply | CallFault> {
    const { model, system, messages, maxTokens, seed } = call;
    const openai = await client;
    // The SDK's own timeout ends when the headers arrive; this one covers the body too.
    const timeout = AbortSignal.timeout(settings.timeoutMs);
    const signal = AbortSignal.any(call.signal ? [call.signal, timeout] : [timeout]);
    try {
      const body = await openai.chat.completions.create(
        {
          model,
          messages: [{ role: 'system', content: system }, ...messages],
          ...requestParameters(dialect, maxTokens, seed),
        },
        { signal, headers: { [AFFINITY]: createHash('sha256').update(system).digest('hex').slice(0, 32) } },
      );
      return readCompletion(body, call.promptEstimate) ?? { code: 'model_bad_reply' };
    } catch (error) {
      call.signal?.throwIfAborted();
      return timeout.aborted ? { code: 'model_timeout' } : toCallFault(error);
    }
  }

  return async (call) => {
    const { model } = call;
    let dialect = dialects.get(model) ?? firstDialect(model, settings);
    let retries = 0;
    // Each pass gives up one parameter or uses one retry, so this ends.
    for (;;) {
      const result = await send(call, dialect);
      if (!('code' in result)) return result;
      const { code, status, body = '', retryAfterMs = 0 } = result;
      if (code === 'model_cut_off') return cutOffWhileThinking(call);
      log.warn({ code, status, model }, 'model call failed');

      const adapted = status === 400 || status === 422 ? adapt(dialect, body) : undefined;
      if (adapted) {
        dialect = adapted;
        dialects.set(model, dialect);
        continue;
      }
      const waitMs = Math.max(retryAfterMs, firstRetryMs * 2 ** retries * (1 + Math.random() / 2));
      if (!TRANSIENT.includes(code) || retries++ === MAX_RETRIES || waitMs > MAX_RETRY_WAIT_MS) {
        throw modelFailure(code, { prefix: settings.prefix, model });
      }
      await sleep(waitMs, undefined, { signal: call.signal });
    }
  };
}

/** Some providers send an error when a model thinks up to its limit. This is the cut-off reply that others send. */
function cutOffWhileThinking({ promptEstimate, maxTokens }: EndpointCall): ModelReply {
  return { text: '', tokens: promptEstimate + maxTokens, promptTokens: 0, ending: 'cut_off', reasoned: true };
}

class ReplyTooLarge extends Error {}
const fetchReply = boundedFetch(MAX_REPLY_BYTES, () => new ReplyTooLarge());

async function connect({ baseUrl, apiKey, headers: configured }: EndpointSettings): Promise<OpenAI> {
  const { OpenAI } = await import('openai');
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: 'unused',
    maxRetries: 0,
    logLevel: 'off',
    // The SDK takes headers from OPENAI_* variables, and no option stops all of them. None of its headers is sent.
    fetch(url, init) {
      const headers = new Headers({
        accept: 'application/json',
        'content-type': 'application/json',
        'user-agent': 'opsgate',
        // AI Gateway would answer a retry with the cached reply that we are retrying to get past.
        'cf-aig-skip-cache': 'true',
        [AFFINITY]: new Headers(init?.headers).get(AFFINITY) ?? '',
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      });
      for (const [name, value] of Object.entries(configured)) headers.set(name, value);
      // A redirect would carry the prompt and the configured headers to an address that nobody chose.
      return fetchReply(url, { ...init, headers, redirect: 'manual' });
    },
  });
}

function toCallFault(error: unknown): CallFault {
  const { status, headers, message, cause, error: detail } = error as Partial<APIError>;
  if (error instanceof SyntaxError || cause instanceof ReplyTooLarge) return { code: 'model_bad_reply' };
  if (status === undefined) return { code: 'model_unreachable' };
  const body = `${message} ${JSON.stringify(detail)}`;
  const retryAfter = headers?.get('retry-after') ?? '';
  const retryAfterMs =
    (retryAfter.endsWith('GMT') ? Date.parse(retryAfter) - Date.now() : Number(retryAfter) * 1000) || 0;
  return { code: classifyFailure(status, body), status, body, retryAfterMs };
}
