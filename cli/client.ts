import { randomUUID } from 'node:crypto';
import http, { type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { commandName, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import type { Result } from '#libs/replies';
import { proxyFor, readProxySettings } from '#libs/runtime';
import { readKept, urlOf } from './data-directory.ts';

const POLL_MS = 1_000;
const TIMEOUT_MS = 300_000;
const RETRIES = 3;
/** What a proxy says when it lost the reply, and opsgate when it lost a server. */
const TRY_AGAIN = [502, 503, 504];

interface Call {
  method: string;
  path: string;
  body?: object | undefined;
  headers?: Record<string, string>;
}

export interface Client {
  call<Answer>(method: string, path: string, body?: object): Promise<Answer>;
  /** Sends, then follows the request until it is past `working`. A lost reply is asked for again, as the same request. */
  settle(path: string, body?: object): Promise<Result>;
}

/** The HTTP API of the running system: the one that `up` keeps in the data directory, unless OPSGATE_URL names another. */
export function connectClient(env: Environment): Client {
  const url =
    env.OPSGATE_URL?.replace(/\/+$/, '') ??
    readKept(env, 'running.json')?.url ??
    urlOf(env.OPSGATE_HOST ?? '127.0.0.1', env.OPSGATE_PORT ?? 8470);
  const key = env.OPSGATE_API_KEY ?? env.OPSGATE_ADMIN_KEY ?? readKept(env, 'secrets.json')?.adminKey;
  const proxy = URL.canParse(url) ? proxyFor(readProxySettings(env), url)?.href : undefined;

  async function exchange<Answer>(call: Call, retries: number): Promise<Answer> {
    if (key === undefined) {
      throw new OpsError(
        `No running opsgate was found here. Start one with "${commandName()} up", or set OPSGATE_URL and OPSGATE_API_KEY.`,
        { code: 'not_running' },
      );
    }
    let response = await send(url, key, call, proxy);
    // With nothing listening at the first attempt, there is no reply to have lost.
    for (let left = response.cause?.code === 'ECONNREFUSED' ? 0 : retries; left > 0 && isLost(response); left--) {
      await pause(POLL_MS);
      response = await send(url, key, call, proxy);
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
        if (result.text !== shown) console.error((shown = result.text));
        await pause(POLL_MS);
        result = await exchange<Result>({ method: 'GET', path: `/requests/${result.id}` }, RETRIES);
      }
      return result;
    },
  };
}

/** `cause` says why no whole response came. */
interface Response {
  status: number;
  answer?: { error?: string } | undefined;
  cause?: NodeJS.ErrnoException;
}

const isLost = ({ status, cause }: Response): boolean =>
  cause ? cause.name !== 'AbortError' : TRY_AGAIN.includes(status);

/** Loading `fetch` would take a command longer than its answer does. A redirect is not followed. */
async function send(
  url: string,
  key: string,
  { method, path, body, headers: more }: Call,
  proxy?: string,
): Promise<Response> {
  const { request, Agent } = /^https:/i.test(url) ? await import('node:https') : http;
  const headers = { ...more, authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
  const agent = new Agent({ proxyEnv: { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } });
  const options = { method, headers, agent, signal: AbortSignal.timeout(TIMEOUT_MS) };
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request(`${url}/v1${path}`, options, resolve).on('error', reject).end(JSON.stringify(body)),
    );
    // A proxy's page of HTML is an answer too, with its status alone.
    const answer = await json(response).catch((error: unknown) =>
      error instanceof SyntaxError ? undefined : Promise.reject(error),
    );
    return { status: response.statusCode ?? 0, answer: answer as Response['answer'] };
  } catch (error) {
    return { status: 0, cause: error as NodeJS.ErrnoException };
  }
}
