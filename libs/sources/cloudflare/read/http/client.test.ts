import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { createClient, type ClientOptions } from './client.ts';

afterEach(() => vi.unstubAllEnvs());

async function serve(listener: RequestListener, options?: Partial<ClientOptions>) {
  const requests: IncomingMessage[] = [];
  const server = createServer(listener).on('request', (request) => requests.push(request));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/client/v4/`;
  const client = createClient({ token: 'the-token\n', baseUrl, ...options });
  const send = (signal = new AbortController().signal) =>
    client({ method: 'post', path: '/zones', query: { 'tag.exact': ['a&b', 'c'] }, body: {} }, signal);
  return { requests, send };
}

test('sends its own token and nothing from the environment', async () => {
  vi.stubEnv('CLOUDFLARE_API_KEY', 'ambient');
  vi.stubEnv('CLOUDFLARE_EMAIL', 'ambient@example.com');
  vi.stubEnv('CLOUDFLARE_CUSTOM_HEADERS', 'Authorization: Bearer ambient\nX-Auth-Key: ambient');
  const { requests, send } = await serve((_, response) => response.end('{}'));
  await send();
  expect(requests[0]?.url).toBe('/client/v4/zones?tag.exact=a%26b&tag.exact=c');
  expect(requests[0]?.headers.authorization).toBe('Bearer the-token');
  expect(requests[0]?.rawHeaders.join()).not.toContain('ambient');
});

test.each([307, 429, 500])('HTTP %i is handed back after one request', async (status) => {
  const { requests, send } = await serve((_, response) =>
    response.writeHead(status, { location: '/moved' }).end('<p>'),
  );
  expect(await send()).toMatchObject({ status, body: undefined });
  expect(requests).toHaveLength(1);
});

test.each([200, 500])('the body of an HTTP %i has a deadline and a size limit', async (status) => {
  const stalled = await serve((_, response) => response.writeHead(status).write('{'), { timeoutMs: 100 });
  await expect(stalled.send()).rejects.toMatchObject({ code: 'cloudflare_timeout' });
  const huge = await serve((_, response) => response.writeHead(status).write('x'.repeat(2_000)), {
    maxReplyBytes: 1_000,
  });
  await expect(huge.send()).rejects.toMatchObject({ code: 'cloudflare_too_large' });
});

test("an abort ends a call with the caller's own reason", async () => {
  const caller = new AbortController();
  const { send } = await serve(() => caller.abort(new Error('request over')));
  await expect(send(caller.signal)).rejects.toThrow('request over');
});
