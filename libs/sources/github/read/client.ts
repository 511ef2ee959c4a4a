import { Octokit } from '@octokit/core';
import { z } from 'zod';
import { boundedFetch, OpsError } from '#libs/base';
import { variableName } from '#libs/config';
import { SEND_TIMEOUT_MS, tooLarge, type Instance, type Run } from '#libs/sources/kit';
import { failureOf, moved, unexpected } from './failures.ts';

const API_VERSION = '2022-11-28';
/** A page of 100 issues with the longest bodies that GitHub allows is under this. */
const MAX_REPLY_MB = 32;
const NEXT_PAGE = /<[^>?]*\?([^>]*)>; *rel="next"/;

const BaseUrl = z
  .url({ protocol: /^https?$/ })
  .transform((url) => url.replace(/\/+$/, ''))
  .default('https://api.github.com');

export type Query = Record<string, string>;

interface Exchange<Data> {
  data: Data;
  /** The query that GitHub gives for the next page. Its address is never used. */
  next: Query | undefined;
}

/** One token at one server. Nothing is retried, and a failure is an `OpsError`. */
export interface Client {
  /** Passes the gate. `resource` is what a planned write could change. */
  get<Data>(
    run: Run,
    path: string,
    schema: z.ZodType<Data>,
    options?: { query?: Query; resource?: string },
  ): Promise<Exchange<Data>>;
  send<Data>(method: 'POST' | 'PATCH', path: string, schema: z.ZodType<Data>, body: object): Promise<Data>;
}

export function connect(instance: Instance, token: 'GITHUB_READ_TOKEN' | 'GITHUB_WRITE_TOKEN'): Client {
  const variable = variableName(token, instance.name);
  const baseUrl = BaseUrl.safeParse(instance.variables.GITHUB_BASE_URL?.trim() || undefined).data;
  if (baseUrl === undefined) {
    const name = variableName('GITHUB_BASE_URL', instance.name);
    throw new OpsError(`${name}: Use an address such as https://github.example.com/api/v3.`, {
      code: 'settings_invalid',
    });
  }
  const octokit = new Octokit({ baseUrl, auth: instance.variables[token]?.trim(), userAgent: 'opsgate' });
  const fetch = boundedFetch(MAX_REPLY_MB * 1e6, () => tooLarge('GitHub', MAX_REPLY_MB));

  async function exchange<Data>(
    method: string,
    path: string,
    schema: z.ZodType<Data>,
    fields: object,
    signals: AbortSignal[],
  ): Promise<Exchange<Data>> {
    const deadline = AbortSignal.timeout(SEND_TIMEOUT_MS);
    const request = { fetch, signal: AbortSignal.any([deadline, ...signals]), redirect: 'manual' } as const;
    const response = await octokit
      .request(`${method} ${path}`, { ...fields, headers: { 'x-github-api-version': API_VERSION }, request })
      .catch((error: unknown) => {
        throw failureOf(error, { variable, path: path.replace(/\?.*/, ''), timedOut: deadline.aborted });
      });
    if (response.status >= 300) throw moved(path.replace(/\?.*/, ''));
    const parsed = schema.safeParse(response.data);
    if (!parsed.success) throw unexpected();
    const next = NEXT_PAGE.exec(response.headers.link ?? '')?.[1];
    return { data: parsed.data, next: next === undefined ? undefined : Object.fromEntries(new URLSearchParams(next)) };
  }

  return {
    get(run, path, schema, { query, resource } = {}) {
      const read = query ? `${path}?${new URLSearchParams(query).toString()}` : path;
      return run.pass(
        { source: 'github', instance: instance.name },
        { class: 'read', summary: `GET ${read}`, read, resource },
        (url) => exchange('GET', url, schema, {}, [run.signal]),
      );
    },
    send: async (method, path, schema, body) => (await exchange(method, path, schema, body, [])).data,
  };
}
