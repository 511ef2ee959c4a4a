import { z } from 'zod';
import { clipBetweenValues, OpsError, parseJson, readBounded } from '#libs/base';
import type { Instance } from '../source.ts';
import { redirected, rejected, timeout, tooLarge, unauthorized, unreachable, unrecognized } from './failures.ts';
import { readHttpSettings } from './http-settings.ts';
import type { InstanceClient } from './client.ts';

const MAX_REPLY_MEGABYTES = 16;
const MAX_REASON_CHARS = 600;
const QUERY_FAULTS = [400, 413, 414, 422, 431];

const ErrorBody = z.object({ errorType: z.string().optional(), error: z.string() });
const SystemError = z.object({ cause: z.object({ code: z.string() }) });

type Params = Record<string, string | number | undefined>;

export interface HttpClient extends InstanceClient {
  tenant: string | undefined;
  /** Makes a GET request through `send`. Throws an `OpsError` unless the reply is JSON that fits `schema`. */
  get<Body>(summary: string, path: string, params: Params, schema: z.ZodType<Body>): Promise<Body>;
}

/** Makes the `connect` that `defineReader` needs, for a source that speaks JSON over HTTP. */
export function connectHttp<Api>(
  source: string,
  openApi: (client: HttpClient) => Api,
): (instance: Instance) => (client: InstanceClient) => Api {
  return (instance) => {
    const overHttp = createHttpWrapper(source, instance);
    return (client) => openApi(overHttp(client));
  };
}

function createHttpWrapper(source: string, instance: Instance): (client: InstanceClient) => HttpClient {
  const { base, tenant, headers, secrets } = readHttpSettings(source, instance);
  const prefix = source.toUpperCase();

  function statusError(title: string, { status, headers }: Response, text: string): OpsError {
    // Errors are often plain text, and a proxy may answer with a page.
    const errorBody = ErrorBody.safeParse(parseJson(text)).data;
    const said = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[SECRET]'), errorBody?.error ?? text);
    const reason = clipBetweenValues(said.trim(), MAX_REASON_CHARS);
    if (status < 400) return redirected(title, `${prefix}_URL`);
    if (QUERY_FAULTS.includes(status)) return rejected(title, reason || `HTTP ${status}`);
    if (status === 401 || status === 403) {
      const variables = /no org id/i.test(reason) ? ['TENANT'] : ['TOKEN', 'USERNAME', 'PASSWORD', 'TENANT'];
      return unauthorized(title, `HTTP ${status}`, variables.map((name) => `${prefix}_${name}`).join(', '));
    }
    if (status === 504 || errorBody?.errorType === 'timeout') return timeout(title);
    if (status < 500 && status !== 429) return unrecognized(title, `HTTP ${status}`, `${prefix}_URL`);
    return unreachable(title, `HTTP ${status}`, Number(headers.get('retry-after')) * 1_000 || undefined);
  }

  async function fetchJson(title: string, url: URL, signal: AbortSignal): Promise<unknown> {
    try {
      const response = await fetch(url, { headers, signal, redirect: 'manual' });
      const overflow = (): OpsError => tooLarge(title, MAX_REPLY_MEGABYTES);
      const text = String(await readBounded(response.body, MAX_REPLY_MEGABYTES * 1e6, overflow));
      if (!response.ok) throw statusError(title, response, text);
      return parseJson(text);
    } catch (error) {
      if (error instanceof OpsError) throw error;
      throw unreachable(title, SystemError.safeParse(error).data?.cause.code ?? 'no connection');
    }
  }

  return (client) => ({
    ...client,
    tenant,
    get(summary, path, params, schema) {
      const url = new URL(base + path);
      for (const [name, value] of Object.entries(params)) {
        if (value !== undefined) url.searchParams.set(name, String(value));
      }
      return client.send(summary, async (signal) => {
        const body = schema.safeParse(await fetchJson(client.title, url, signal));
        if (body.success) return body.data;
        throw unrecognized(client.title, String(body.error.issues[0]?.path[0] ?? 'body'), `${prefix}_URL`);
      });
    },
  });
}
