import { Octokit } from '@octokit/core';
import { z } from 'zod';
import { boundedFetch } from '#libs/base';
import { variableName } from '#libs/config';
import { TIMINGS } from '#libs/runtime';
import { invalidSettings, tooLarge, type Instance, type Run } from '#libs/sources/kit';
import { toOpsError, moved, unexpected } from './failures.ts';

const API_VERSION = '2022-11-28';
/** The size limit of a reply. It fits a page of 100 issues with the longest bodies that GitHub allows. */
const MAX_REPLY_MB = 32;
const NEXT_PAGE = /<[^>?]*\?([^>]*)>; *rel="next"/;

const BaseUrl = z
  .url({ protocol: /^https?$/ })
  .transform((url) => url.replace(/\/+$/, ''))
  .default('https://api.github.com');

export type Query = Record<string, string>;

interface Page<Data> {
  data: Data;
  /** The query string of the next page. The host and path in GitHub's link are never followed. */
  next: Query | undefined;
}

/** Calls one GitHub server with one token. Nothing is retried, and every failure is an `OpsError`. */
export interface Client {
  /**
   * Reads through the gate. `resource` names what is read, so that the gate can tell when a planned write affects it.
   */
  get<Data>(
    run: Run,
    path: string,
    schema: z.ZodType<Data>,
    options?: { query?: Query; resource?: string },
  ): Promise<Page<Data>>;
  send<Data>(method: 'POST' | 'PATCH', path: string, schema: z.ZodType<Data>, body: object): Promise<Data>;
}

export function connect(
  instance: Instance,
  token: 'GITHUB_READ_TOKEN' | 'GITHUB_WRITE_TOKEN',
  timeoutMs = TIMINGS.sources.sendTimeoutMs,
): Client {
  const variable = variableName(token, instance.name);
  const baseUrl = BaseUrl.safeParse(instance.variables.GITHUB_BASE_URL?.trim() || undefined).data;
  if (baseUrl === undefined) {
    const name = variableName('GITHUB_BASE_URL', instance.name);
    throw invalidSettings(`${name}: Use an address such as https://github.example.com/api/v3.`);
  }
  const octokit = new Octokit({ baseUrl, auth: instance.variables[token]?.trim(), userAgent: 'opsgate' });
  const fetch = boundedFetch(MAX_REPLY_MB * 1e6, () => tooLarge('GitHub', MAX_REPLY_MB));

  async function exchange<Data>(
    method: string,
    path: string,
    schema: z.ZodType<Data>,
    fields: object,
    signals: AbortSignal[],
  ): Promise<Page<Data>> {
    const deadline = AbortSignal.timeout(timeoutMs);
    const request = { fetch, signal: AbortSignal.any([deadline, ...signals]), redirect: 'manual' } as const;
    const response = await octokit
      .request(`${method} ${path}`, { ...fields, headers: { 'x-github-api-version': API_VERSION }, request })
      .catch((error: unknown) => {
        throw toOpsError(error, { variable, path: path.replace(/\?.*/, ''), timedOut: deadline.aborted });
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
