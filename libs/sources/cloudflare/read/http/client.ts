// One HTTP request to Cloudflare, with a timeout and a limit on the reply's size.
import { BaseCloudflare } from 'cloudflare/client';
import { OpsError, parseJson, readBounded } from '#libs/base';

const DEFAULT_BASE_URL = 'https://api.cloudflare.com/client/v4';
/**
 * The API version, pinned to the SDK's release date. By default the SDK sends today's date, so replies could change
 * shape overnight.
 */
const API_VERSION = '2026-10-02';
const SENT_HEADERS = ['accept', 'api-version', 'authorization', 'cf-r2-jurisdiction', 'content-type', 'user-agent'];

export interface ClientOptions {
  token: string;
  baseUrl: string | undefined;
  /** The time limit for the whole exchange, including the reply's body. */
  timeoutMs?: number;
  maxReplyBytes?: number;
}

export interface HttpRequest {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** The path, which is built from a matched route template. */
  path: string;
  query?: Record<string, string[]>;
  body?: object;
  jurisdiction?: string | undefined;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  /** The parsed body, or undefined when the body is not JSON. */
  body: unknown;
  bytes: number;
}

/** Sends a request once, with no retry. Resolves for any HTTP status, and throws if no complete reply arrives. */
export type Client = (request: HttpRequest, signal: AbortSignal) => Promise<HttpReply>;

export function createClient({ token, baseUrl, timeoutMs = 30_000, maxReplyBytes = 32e6 }: ClientOptions): Client {
  // Every option is set, because the SDK fills in missing options from the environment.
  const sdk = new BaseCloudflare({
    baseURL: baseUrl?.trim() || DEFAULT_BASE_URL,
    apiVersion: API_VERSION,
    apiToken: token.trim(),
    apiKey: null,
    apiEmail: null,
    userServiceKey: null,
    maxRetries: 0,
    logLevel: 'off',
    // The SDK's timeout covers only the wait for headers, so it is set longer to let our own timeout fire first.
    timeout: 2 * timeoutMs,
    fetch: (url, init) => {
      const headers = [...new Headers(init?.headers)].filter(([name]) => SENT_HEADERS.includes(name));
      // The SDK reads an error's body with no size limit or deadline. Marking every reply `ok` leaves the body to us.
      return fetch(url, { ...init, headers, redirect: 'manual' }).then((response) =>
        Object.defineProperty(response, 'ok', { value: true }),
      );
    },
  });

  return async ({ method, path, query, body, jurisdiction }, signal) => {
    if (!path.startsWith('/')) throw new Error('A path must come from a route template');
    const deadline = AbortSignal.timeout(timeoutMs);
    const headers = { authorization: `Bearer ${sdk.apiToken}`, 'cf-r2-jurisdiction': jurisdiction };
    try {
      const response = await sdk
        .request({ method, path, query, headers, signal: AbortSignal.any([signal, deadline]), ...(body && { body }) })
        .asResponse();
      const bytes = await readBounded(response.body, maxReplyBytes, () => tooLarge(maxReplyBytes));
      return {
        status: response.status,
        headers: response.headers,
        body: parseJson(bytes.toString()),
        bytes: bytes.length,
      };
    } catch (cause) {
      signal.throwIfAborted();
      if (cause instanceof OpsError) throw cause;
      throw deadline.aborted ? timedOut(timeoutMs) : unreachable(cause);
    }
  };
}

function tooLarge(maxBytes: number): OpsError {
  return new OpsError(
    {
      en: `Cloudflare's reply is larger than ${maxBytes / 1e6} MB. Narrow the question.`,
      ko: `Cloudflare 응답이 ${maxBytes / 1e6} MB를 넘습니다. 질문 범위를 좁혀 주세요.`,
    },
    { code: 'cloudflare_too_large' },
  );
}

function timedOut(timeoutMs: number): OpsError {
  return new OpsError(
    {
      en: `Cloudflare did not answer within ${timeoutMs / 1_000} seconds. Try again, or narrow the question.`,
      ko: `Cloudflare가 ${timeoutMs / 1_000}초 안에 응답하지 않았습니다. 다시 시도하거나 질문 범위를 좁혀 주세요.`,
    },
    { code: 'cloudflare_timeout' },
  );
}

function unreachable(cause: unknown): OpsError {
  return new OpsError(
    {
      en: 'Cloudflare could not be reached. Try again shortly; if it lasts, ask an admin to check the network.',
      ko: 'Cloudflare에 연결하지 못했습니다. 잠시 후 다시 시도하고, 계속되면 관리자에게 네트워크 확인을 요청하세요.',
    },
    { code: 'cloudflare_unavailable', cause },
  );
}
