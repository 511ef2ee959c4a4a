import http, { type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Environment } from '#libs/config';
import { OpsError } from '#libs/errors';
import type { Result } from '#libs/result';
import { commandName } from '#libs/shipped';
import { readKept, urlOf } from './data-directory.ts';

const POLL_MS = 1_000;
const TIMEOUT_MS = 300_000;

export interface Client {
  call<Answer>(method: string, path: string, body?: object): Promise<Answer>;
  /** Sends, then follows the request until it is past `working`. */
  settle(path: string, body?: object): Promise<Result>;
}

/** The HTTP API of the running system: the one that `up` keeps in the data directory, unless OPSGATE_URL names another. */
export function connectClient(env: Environment): Client {
  const url =
    env.OPSGATE_URL?.replace(/\/+$/, '') ??
    readKept(env, 'running.json')?.url ??
    urlOf(env.OPSGATE_HOST ?? '127.0.0.1', env.OPSGATE_PORT ?? 8470);
  const key = env.OPSGATE_API_KEY ?? env.OPSGATE_ADMIN_KEY ?? readKept(env, 'secrets.json')?.adminKey;

  async function call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    if (key === undefined) {
      throw new OpsError(
        `No running opsgate was found here. Start one with "${commandName()} up", or set OPSGATE_URL and OPSGATE_API_KEY.`,
        { code: 'not_running' },
      );
    }
    const response = await send(`${url}/v1${path}`, method, key, body).catch((cause: unknown) => {
      throw new OpsError(`opsgate does not answer at ${url}. Start it with "${commandName()} up".`, {
        code: 'not_running',
        cause,
      });
    });
    const { statusCode: status = 0 } = response;
    const answer = (await json(response).catch(() => undefined)) as { error?: string } | undefined;
    if (status < 300 && answer) return answer as Answer;
    throw new OpsError(answer?.error ?? `${url} answered with status ${status}.`, { code: 'api_error' });
  }

  return {
    call,
    async settle(path, body) {
      let result = await call<Result>('POST', path, body);
      for (let shown = ''; result.status === 'working'; result = await call<Result>('GET', `/requests/${result.id}`)) {
        if (result.text !== shown) console.error((shown = result.text));
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
      return result;
    },
  };
}

/** Loading `fetch` would take a command longer than its answer does. A redirect is not followed. */
async function send(url: string, method: string, key: string, body?: object): Promise<IncomingMessage> {
  const { request } = /^https:/i.test(url) ? await import('node:https') : http;
  const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
  const options = { method, headers, signal: AbortSignal.timeout(TIMEOUT_MS) };
  return new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(JSON.stringify(body)));
}
