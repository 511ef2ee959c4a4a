// A simulated account, and the real reader and gate in front of it.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCloudflare, type CloudflareOptions, type DemoCloudflare } from '#demo';
import { createLogger } from '#libs/base';
import { openGate } from '#libs/gate';
import type { Form } from '#libs/messages';
import { connectRedis, prepareRedis } from '#libs/runtime';
import type { CloudflareApi } from '../../libs/sources/cloudflare/catalog/api.ts';
import { examine } from '../../libs/sources/cloudflare/catalog/forms/reports/first-look/examine.ts';
import { createReader } from '../../libs/sources/cloudflare/read/index.ts';

export type Look = Awaited<ReturnType<typeof examine>> & { calls: number };

export interface SimulatedAccount extends AsyncDisposable {
  demo: DemoCloudflare;
  /** Sets the account's clock to `now`, and examines it. */
  look(form: Pick<Form, 'scope' | 'window'>, now: number): Promise<Look>;
  /** Sets the account's clock to `now`, and gives the account as a form's reader sees it. */
  at(now: number): CloudflareApi;
}

export async function startAccount(options: CloudflareOptions = {}): Promise<SimulatedAccount> {
  await using stack = new AsyncDisposableStack();
  const log = createLogger('eval', 'silent');
  const directory = await mkdtemp(join(tmpdir(), 'opsgate-eval-'));
  stack.defer(() => rm(directory, { recursive: true, force: true }));
  const server = await prepareRedis(directory);
  stack.adopt(await server.start(), (process) => void process.kill('SIGKILL'));
  const redis = stack.adopt(connectRedis(server.url, log), (connection) => connection.disconnect());
  let clock = Date.now();
  const demo = await startCloudflare({ zones: 6, rateLimits: false, now: () => clock, ...options });
  stack.defer(demo.close);

  const reader = createReader({
    instances: [
      { name: 'default', variables: { CLOUDFLARE_READ_TOKEN: demo.readToken, CLOUDFLARE_BASE_URL: demo.url } },
    ],
    policy: { requestsPer5Minutes: 1_000_000, graphqlPer5Minutes: 1_000_000 },
    redis,
    log,
  });

  function at(now: number): CloudflareApi {
    clock = now;
    demo.requests.length = 0;
    const asker = { id: 'key:eval', sources: ['cloudflare'], person: 'eval', memberships: [] };
    const { run } = openGate({
      request: { asOf: new Date(now).toISOString(), timezone: 'UTC', language: 'en', asker },
      concealer: { conceal: (value) => value, reveal: async () => undefined },
      signal: new AbortController().signal,
      onProgress: () => {},
    });
    return reader.api(run);
  }

  async function look(form: Pick<Form, 'scope' | 'window'>, now: number): Promise<Look> {
    const examination = await examine(at(now), form);
    return { ...examination, calls: demo.requests.filter(({ path }) => path.endsWith('/graphql')).length };
  }
  const owned = stack.move();
  return { demo, look, at, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}
