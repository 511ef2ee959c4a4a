// What the tests of Prometheus, Loki, Tempo and Redis Streams share.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer';
import { expect, onTestFinished } from 'vitest';
import type { Catalog, Reader } from '#libs/sources/kit';
import { testRun } from './gate.ts';
import { sharedSandbox } from './sandbox.ts';

export const referenceData = process.env.OPSGATE_REFERENCE_DATA;

export interface Received {
  path: string;
  params: Record<string, string>;
  headers: IncomingHttpHeaders;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** A loopback server that lasts for one test. */
export async function serve(answer: (request: Received) => Reply | Promise<Reply>) {
  const received: Received[] = [];
  async function replyTo(target = '', headers: IncomingHttpHeaders) {
    const [path = '', query] = target.split('?');
    const request = { path, params: Object.fromEntries(new URLSearchParams(query)), headers };
    received.push(request);
    return answer(request);
  }
  const server = createServer((request, response) => {
    void replyTo(request.url, request.headers).then(({ status = 200, headers, body = '' }) =>
      response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body)),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received, close };
}

export const referenceFile = (file: string) => readFileSync(join(referenceData!, 'observability', file), 'utf8');

/** Gives a real server's recorded reply, and only to a request for the same path. */
export async function replay(file: string, name: string) {
  const { request, status, body } = JSON.parse(referenceFile(file)).find((one: { name: string }) => one.name === name);
  const server = await serve(({ path }) => (path === request.path ? { status, body } : { status: 404 }));
  return { ...server, recorded: request.params };
}

export const instance = (variables: Record<string, string>, name = 'default') => ({ name, variables });

/** One run's session, with its functions under their short names. */
export function openSession(reader: Reader, overrides?: Parameters<typeof testRun>[0]) {
  const { run, evidence } = testRun(overrides);
  const session = reader.open(run);
  const api = Object.fromEntries(Object.entries(session.functions).map(([name, call]) => [name.split('.')[1], call]));
  return { api, session, run, evidence };
}

/** Holds a source's knowledge to its budget, and gives what its example observes or returns in the sandbox. */
export async function runExample({ knowledge }: Catalog, { session, run, evidence }: ReturnType<typeof openSession>) {
  const text = [knowledge.common, ...Object.values(knowledge.sheets)].join('\n\n');
  expect(countTokens(text)).toBeLessThanOrEqual(330);
  expect(text).toMatch(/^Never /m);

  const [code = '', ...others] = [...text.matchAll(/```js\n(.*?)```/gs)].map(([, example]) => example);
  expect(others).toEqual([]);
  const { asOf, timezone, language, signal } = run;
  const job = { functions: session.functions, clock: { asOf, timezone }, language, signal };
  const ending = await sharedSandbox().run(code, job);
  expect({ ...ending, ...evidence() }).toMatchObject({ value: expect.anything(), complete: true });
  return 'value' in ending && ending.value;
}
