// A plain HTTP client for the tests of the simulated Cloudflare account itself.
import { onTestFinished } from 'vitest';
import { startCloudflare } from '#demo';

export const NOW = Date.parse('2026-09-15T10:20:30Z');
export const HOUR = 3_600_000;
export const iso = (time) => new Date(time).toISOString();

/** A demo account for one test, with a stopped clock and a plain client that holds the write token. */
export async function open(options = {}) {
  const demo = await startCloudflare({ now: () => NOW, rateLimits: false, ...options });
  onTestFinished(demo.close);

  async function send(method, path, body, headers = {}) {
    const response = await fetch(demo.url + path, {
      method,
      headers: { authorization: `Bearer ${demo.writeToken}`, ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : {};
    return { ...json, text, status: response.status, headers: response.headers, code: json.errors?.[0]?.code };
  }

  return {
    ...demo,
    send,
    get: (path, headers) => send('GET', path, undefined, headers),
    graphql: (query, variables, headers) => send('POST', '/graphql', { query, variables }, headers),
    zonePath: (name) => `/zones/${demo.account.zone(name).id}`,
    accountPath: `/accounts/${demo.accountId}`,
  };
}

export const bearer = (token) => ({ authorization: `Bearer ${token}` });
