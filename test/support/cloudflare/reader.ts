import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { startCloudflare, type CloudflareOptions } from '#demo';
import { createSealer, deriveKey } from '#libs/base';
import { connectRedis, TIMINGS } from '#libs/runtime';
import type { SnapshotUse } from '#libs/sources/kit';
import { createReader } from '../../../libs/sources/cloudflare/read/index.ts';
import { testRun } from '../gate.ts';
import { silentLog, startRedis, type TestServer } from '../servers.ts';

/** Retries come at once, so that a test of an outage does not sit out the real delays. */
export const timings = { ...TIMINGS.sources, retryDelaysMs: [1, 1] };

/** Quotas that no test reaches, so that the limiter never makes it wait. */
export const UNLIMITED = { requestsPer5Minutes: 1_000_000, graphqlPer5Minutes: 1_000_000 };

/** Call at the top of a test file. It gives the file one Redis and one connection to it. */
export function useRedis() {
  let server: TestServer;
  let redis: ReturnType<typeof connectRedis>;
  beforeAll(async () => {
    server = await startRedis();
    redis = connectRedis(server.url, silentLog);
    // The limiter writes on every call, and these tests never crash Redis, so nothing needs to wait for the disk.
    await redis.config('SET', 'appendfsync', 'no');
  });
  afterAll(async () => {
    redis.disconnect();
    await server.stop();
  });
  return () => redis;
}

interface Setup extends CloudflareOptions {
  /** Laid over the variables of the first instance. */
  variables?: Record<string, string | undefined>;
  policy?: object;
  /** The top-level keys of `opsgate.yaml`. */
  config?: object;
  /** A second account, as the instance `eu`. */
  second?: CloudflareOptions;
}

/** Call at the top of a test file. Each test then gets its own demo account, a reader with empty caches and an unused quota. */
export function useCloudflareReader() {
  const currentRedis = useRedis();

  return async ({ variables, policy = {}, config, second, ...options }: Setup = {}) => {
    const redis = currentRedis();
    await redis.flushall();
    const demo = await startCloudflare({ zones: 12, ...options });
    const eu = second && (await startCloudflare({ seed: 2, zones: 8, zonePrefix: 'eu', ...second }));
    onTestFinished(async () => {
      await Promise.all([demo.close(), eu?.close()]);
    });

    const variablesFor = ({ readToken, url }: typeof demo) => ({
      CLOUDFLARE_READ_TOKEN: readToken,
      CLOUDFLARE_BASE_URL: url,
    });
    const instances = [
      { name: 'default', variables: { ...variablesFor(demo), ...variables } },
      ...(eu ? [{ name: 'eu', variables: variablesFor(eu) }] : []),
    ];
    const snapshot = { sealer: createSealer(deriveKey('test', 'snapshot')), now: options.now ?? Date.now };
    const replica = (own = instances) =>
      createReader({ instances: own, policy, config, redis, timings, log: silentLog, snapshot });
    const reader = replica();

    /** The session reads live, unless `snapshot` is `reuse` or `renew`. */
    function open(
      { snapshot: use, ...overrides }: Parameters<typeof testRun>[0] & { snapshot?: SnapshotUse } = {},
      from = reader,
    ) {
      const gate = testRun(overrides);
      const session = from.open(gate.run, undefined, use);
      const call = (name: string, ...args: unknown[]) => session.functions[`cloudflare.${name}`]!(...args);
      return { ...gate, session, call, api: from.api(gate.run) };
    }
    const account = { instance: 'default', id: demo.accountId, name: demo.account.name };
    return { demo, eu, redis, account, open, replica, ...open() };
  };
}
