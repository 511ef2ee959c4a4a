// The whole of opsgate, as most system tests use it: five services, NATS, Redis and a simulated Cloudflare account.
import { readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { stringify } from 'yaml';
import { startCloudflare } from '#demo';
import { launch, opsgate } from './launcher.ts';
import { DATA_DIR, startNats, startRedis } from './servers.ts';
import { startServices, type ServicesOptions } from './services.ts';

const ADMIN_KEY = 'opsg_the-admin-key-of-this-test-system';
const SECRET = 'the-secret-of-this-test-system';

export interface SystemOptions extends ServicesOptions {
  /** Added to the environment, such as a fake Slack's or model's variables. */
  env?: Record<string, string | undefined>;
  /** The contents of `opsgate.yaml`. */
  policy?: object;
  /** Options of the simulated account. */
  cloudflare?: Parameters<typeof startCloudflare>[0];
  /** Runs the real `opsgate up`, for a test of its output, its memory or its process-wide settings. It costs seconds. */
  realUp?: boolean;
}

/** A test can crash the servers and inspect the account. By default the services run in the test's own process. */
export async function startSystem(options: SystemOptions = {}) {
  const cwd = await mkdtemp(join(DATA_DIR, 'opsgate-system-'));
  const [nats, redis, cloudflare] = await Promise.all([
    startNats(SECRET),
    startRedis(SECRET),
    startCloudflare(options.cloudflare),
  ]);
  const writePolicy = (policy: object) => writeFile(join(cwd, 'opsgate.yaml'), stringify(policy));
  await writePolicy(options.policy ?? {});
  const env = {
    OPSGATE_PORT: '0',
    OPSGATE_ADMIN_KEY: ADMIN_KEY,
    OPSGATE_SECRET: SECRET,
    NATS_URL: nats.url,
    REDIS_URL: redis.url,
    CLOUDFLARE_BASE_URL: cloudflare.url,
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
    CLOUDFLARE_WRITE_TOKEN: cloudflare.writeToken,
    CLOUDFLARE_ACCOUNT_ID: cloudflare.accountId,
    ...options.env,
  };
  const stopServers = () => Promise.all([nats.stop(), redis.stop(), cloudflare.close()]);
  const start = () => (options.realUp ? launch(['up'], { cwd, env }) : startServices(cwd, env, options));
  let up = await start().catch(async (error) => {
    await stopServers();
    throw error;
  });

  async function http(method: string, path: string, body?: unknown, key = ADMIN_KEY) {
    const response = await fetch(up.url + path, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(body !== undefined && { 'content-type': 'application/json' }) },
      body: JSON.stringify(body),
    });
    return { status: response.status, body: JSON.parse(await response.text()) };
  }

  return {
    nats,
    redis,
    cloudflare,
    env,
    cwd,
    adminKey: ADMIN_KEY,
    get url() {
      return up.url;
    },
    get auditUrl(): string {
      return JSON.parse(readFileSync(join(cwd, '.opsgate/running.json'), 'utf8')).auditUrl;
    },
    http,
    ask: async (text: string, more = {}, key?: string) =>
      (await http('POST', '/v1/requests', { text, ...more }, key)).body,
    run: async (code: string, more = {}, key?: string) =>
      (await http('POST', '/v1/requests', { code, ...more }, key)).body,
    createKey: async (name: string, more = {}) =>
      (await http('POST', '/v1/keys', { name, roles: ['ask'], ...more })).body.key,
    decide: (result: { approval?: { id: string } }, decision = 'approve', key?: string) =>
      http('POST', `/v1/approvals/${result.approval?.id}`, { decision }, key),
    undo: async ({ id }: { id: string }, key?: string) =>
      (await http('POST', `/v1/requests/${id}/undo`, undefined, key)).body,
    current: async ({ id }: { id: string }, key?: string) =>
      (await http('GET', `/v1/requests/${id}`, undefined, key)).body,
    /** Every request that reached the account with the write token. */
    writes: () => cloudflare.requests.filter(({ token }) => token === 'write'),
    /** Takes effect at the next `restart`. */
    writePolicy,
    cli: (args: string[], input?: string) => opsgate(args, { cwd, env }, input),
    pidOf: (service: string) => up.pidOf(service),
    /** Everything that the services, and `up` if it runs, have printed. */
    logs: () => up.printed.stdout + up.printed.stderr,
    /** The stored audit events, oldest first. */
    events(requestId?: string) {
      using database = new DatabaseSync(join(cwd, '.opsgate/audit.db'), { readOnly: true, timeout: 5_000 });
      const rows = database.prepare(
        `SELECT time / 1000000 AS at, labels, line FROM events JOIN streams ON streams.id = stream
         WHERE request_id = coalesce(?, request_id) AND place != 'audit' ORDER BY time`,
      );
      return rows.all(requestId ?? null).map(({ at, labels, line }) => {
        const { kind, actor, place, request_id, ...detail } = JSON.parse(String(line));
        const { service } = JSON.parse(String(labels));
        return { at: new Date(Number(at)).toISOString(), service, kind, request_id, actor, place, detail };
      });
    },
    /** Stops every service and starts them again, with whatever `between` does in the meantime. */
    async restart(between?: () => Promise<unknown>) {
      await up.stop();
      await between?.();
      up = await start();
    },
    async stop() {
      await up.stop();
      await stopServers();
      await rm(cwd, { recursive: true, force: true });
    },
  };
}
