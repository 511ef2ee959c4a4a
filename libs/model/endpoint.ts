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
/** The longest wait before a retry. Beyond it, the fallback model or an error serves the waiting asker better. */
const MAX_RETRY_WAIT_MS = 10_000;
/** The failures that are retried. A timeout is not: the provider may bill for it, and the asker has waited enough. */
const TRANSIENT: FailureCode[] = ['model_unreachable', 'model_unavailable', 'model_rate_limited'];
/** This header routes calls that share a system prompt to the Workers AI machine that has the prompt cached. */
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

/**
 * Creates the function that sends calls to one endpoint. No other layer retries a failed HTTP request. The function
 * also learns which optional parameters each model accepts.
 */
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
    // Each pass changes one refused parameter or uses up one retry, so the loop always ends.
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

/**
 * Some providers send an error when a model thinks until it reaches its token limit, and others send a cut-off reply.
 * This builds the cut-off reply that stands in for such an error.
 */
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
    // The SDK adds headers from OPENAI_* variables, and no option turns all of them off. So the headers are built
    // afresh here.
    fetch(url, init) {
      const headers = new Headers({
        accept: 'application/json',
        'content-type': 'application/json',
        'user-agent': 'opsgate',
        // Otherwise Cloudflare's AI Gateway would answer a retry with its cached copy of the bad reply.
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
