import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startCloudflare, type CloudflareOptions } from '#demo';
import { connectRedis } from '#libs/runtime';
import { createReader } from '../../libs/sources/cloudflare/read/index.ts';
import { testRun } from './run.ts';
import { silentLog, startRedis, type TestServer } from './servers.ts';

interface Setup extends CloudflareOptions {
  /** Laid over the variables of the first instance. */
  variables?: Record<string, string | undefined>;
  policy?: object;
  /** A second account, as the instance `eu`. */
  second?: CloudflareOptions;
}

/** Call at the top of a test file. Each test then gets its own demo account, a cold reader and a rested quota. */
export function useCloudflareReader() {
  let server: TestServer;
  beforeAll(async () => {
    server = await startRedis();
  });
  afterAll(() => server.stop());

  return async ({ variables, policy = {}, second, ...options }: Setup = {}) => {
    const redis = connectRedis(server.url, silentLog);
    await redis.flushall();
    const demo = await startCloudflare({ zones: 12, ...options });
    const eu = second && (await startCloudflare({ seed: 2, zones: 8, zonePrefix: 'eu', ...second }));
    onTestFinished(async () => {
      redis.disconnect();
      await Promise.all([demo.close(), eu?.close()]);
    });

    const variableNames = ({ readToken, url }: typeof demo) => ({
      CLOUDFLARE_READ_TOKEN: readToken,
      CLOUDFLARE_BASE_URL: url,
    });
    const instances = [
      { name: 'default', variables: { ...variableNames(demo), ...variables } },
      ...(eu ? [{ name: 'eu', variables: variableNames(eu) }] : []),
    ];
    const replica = () => createReader({ instances, policy, redis, log: silentLog });
    const reader = replica();

    function open(overrides?: Parameters<typeof testRun>[0], from = reader) {
      const gate = testRun(overrides);
      const session = from.open(gate.run);
      const call = (name: string, ...args: unknown[]) => session.functions[`cloudflare.${name}`]!(...args);
      return { ...gate, session, call, api: from.api(gate.run) };
    }
    const account = { instance: 'default', id: demo.accountId, name: demo.account.name };
    return { demo, eu, redis, account, open, replica, ...open() };
  };
}
