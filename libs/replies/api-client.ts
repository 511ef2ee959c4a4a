// A client for opsgate's own HTTP API. The command line and the eval use it.
import { randomUUID } from 'node:crypto';
import http, { type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandName, OpsError } from '#libs/base';
import type { Result } from './result.ts';

const POLL_MS = 1_000;
const TIMEOUT_MS = 300_000;
const RETRIES = 3;
/** A proxy returns these statuses when it has lost the reply. So does opsgate when it cannot reach NATS or Redis. */
const RETRYABLE_STATUSES = [502, 503, 504];

interface ApiRequest {
  method: string;
  path: string;
  body?: object | undefined;
  headers?: Record<string, string>;
}

export interface ApiClient {
  call<Answer>(method: string, path: string, body?: object): Promise<Answer>;
  /**
   * Posts a request and polls until it is no longer `working`. Retries share an idempotency key, so the request runs
   * only once.
   */
  settle(path: string, body?: object): Promise<Result>;
}

interface ApiClientOptions {
  url: string;
  key: string;
  /** The address of the HTTP proxy to go through, if any. */
  proxy?: string | undefined;
}

export function createApiClient({ url, key, proxy }: ApiClientOptions): ApiClient {
  async function exchange<Answer>(request: ApiRequest, retries: number): Promise<Answer> {
    let response = await send(url, key, request, proxy);
    // If nothing listens at the first attempt, opsgate is not running, and a retry would only delay the error.
    for (let left = response.cause?.code === 'ECONNREFUSED' ? 0 : retries; left > 0 && isLost(response); left--) {
      await sleep(POLL_MS);
      response = await send(url, key, request, proxy);
    }
    const { status, answer, cause } = response;
    if (cause) {
      throw new OpsError(`opsgate does not answer at ${url}. Start it with "${commandName()} up".`, {
        code: 'not_running',
        cause,
      });
    }
    if (status < 300 && answer) return answer as Answer;
    throw new OpsError(answer?.error ?? `${url} answered with status ${status}.`, { code: 'api_error' });
  }

  return {
    call: (method, path, body) => exchange({ method, path, body }, 0),
    async settle(path, body) {
      const headers = { 'idempotency-key': randomUUID() };
      let result = await exchange<Result>({ method: 'POST', path, body, headers }, RETRIES);
      for (let shown = ''; result.status === 'working';) {
        // A large plan's card is shown once, and after that only its headline, which has the progress.
        const [headline = ''] = result.text.split('\n', 1);
        const isLarge = result.plans?.at(-1)?.summary !== undefined;
        const news = isLarge ? headline : result.text;
        if (news !== shown) console.error(shown === '' ? result.text : news);
        shown = news;
        await sleep(POLL_MS);
        result = await exchange<Result>({ method: 'GET', path: `/requests/${result.id}` }, RETRIES);
      }
      return result;
    },
  };
}

/** The result of one HTTP call. `cause` is set when no complete response arrived, and says why. */
interface ApiResponse {
  status: number;
  answer?: { error?: string } | undefined;
  cause?: NodeJS.ErrnoException;
}

const isLost = ({ status, cause }: ApiResponse): boolean =>
  cause ? cause.name !== 'AbortError' : RETRYABLE_STATUSES.includes(status);

/**
 * Makes one HTTP call, and follows no redirect. It uses `node:http`, because loading `fetch` takes longer than most
 * answers do.
 */
async function send(
  url: string,
  key: string,
  { method, path, body, headers: more }: ApiRequest,
  proxy?: string,
): Promise<ApiResponse> {
  const { request, Agent } = /^https:/i.test(url) ? await import('node:https') : http;
  const headers = { ...more, authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
  const agent = new Agent({ proxyEnv: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } });
  const options = { method, headers, agent, signal: AbortSignal.timeout(TIMEOUT_MS) };
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request(`${url}/v1${path}`, options, resolve).on('error', reject).end(JSON.stringify(body)),
    );
    // A proxy may answer with HTML. Then only the status counts.
    const answer = await json(response).catch((error: unknown) =>
      error instanceof SyntaxError ? undefined : Promise.reject(error),
    );
    return { status: response.statusCode ?? 0, answer: answer as ApiResponse['answer'] };
  } catch (error) {
    return { status: 0, cause: error as NodeJS.ErrnoException };
  }
}
