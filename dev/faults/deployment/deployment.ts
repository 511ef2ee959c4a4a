import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import { stringify } from 'yaml';
import { startCloudflare, type DemoCloudflare } from '#demo';
import { readPolicy, type Environment } from '#libs/config';
import { connectNats, keepProvisioned, SERVICES, type ServiceName } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { opsgate } from '#test/launcher';
import { startNats, startRedis, type TestServer } from '#test/servers';
import { environmentFor } from '../../../cli/launcher/service-environment.ts';
import { createApi, type Api } from '../traffic/api.ts';
import { startCluster } from './cluster.ts';
import { createReplica, type Replica } from './replica.ts';
import { startStorage, type Breakable } from './storage.ts';

const SECRET = 'the-secret-of-this-deployment';
const ADMIN_KEY = 'opsg_the-admin-key-of-this-deployment';

/** Limits so high that no request fails on a quota or a budget. */
const UNLIMITED = {
  cloudflare: { requestsPer5Minutes: 1_000_000 },
  budget: { dailyTokens: 1e12, monthlyTokens: 1e12, percentPerPerson: 100 },
};

export interface DeploymentOptions {
  replicas: (service: ServiceName) => number;
  /** Three NATS nodes in place of one. */
  cluster?: boolean;
  /** One NATS and Redis, on a disk that can be filled. */
  smallDisk?: boolean;
  env: Environment;
  /** Given to every replica besides its own variables. */
  nodeEnv?: Environment;
  policy?: object;
}

/**
 * opsgate as it is deployed. Each replica is a process that gets only its own variables, and NATS and Redis enforce the
 * permissions of each service.
 */
export interface Deployment extends AsyncDisposable {
  replicas: Replica[];
  nats: TestServer[];
  redis: TestServer;
  disk: Breakable | undefined;
  cloudflare: DemoCloudflare;
  /** The operator's environment. Unlike a replica's, it has the master secret. */
  env: Environment & { OPSGATE_SECRET: string };
  /** The folder of `opsgate.yaml`. */
  cwd: string;
  adminKey: string;
  /** The base URL of each ingest replica. */
  origins: string[];
  api: Api;
  cli: (...args: string[]) => ReturnType<typeof opsgate>;
}

export async function startDeployment(options: DeploymentOptions): Promise<Deployment> {
  await using stack = new AsyncDisposableStack();
  const cwd = stack.adopt(await mkdtemp(join(tmpdir(), 'opsgate-deployment-')), (path) =>
    rm(path, { recursive: true }),
  );
  const adopt = (server: TestServer): TestServer => stack.adopt(server, () => server.stop().then(() => undefined));
  const storage = options.smallDisk ? stack.use(await startStorage(SECRET)) : undefined;
  const nats = storage
    ? [storage.nats]
    : (options.cluster ? await startCluster(SECRET) : [await startNats(SECRET)]).map(adopt);
  const redis = storage?.redis ?? adopt(await startRedis(SECRET));
  const cloudflare = await startCloudflare({ rateLimits: false, keepRequests: false });
  stack.defer(cloudflare.close);

  const config = join(cwd, 'opsgate.yaml');
  await writeFile(config, stringify({ ...UNLIMITED, ...options.policy }));
  const env = {
    OPSGATE_SECRET: SECRET,
    OPSGATE_ADMIN_KEY: ADMIN_KEY,
    OPSGATE_AUDIT_PORT: '0',
    NATS_URL: nats.map(({ url }) => url).join(),
    REDIS_URL: redis.url,
    CLOUDFLARE_BASE_URL: cloudflare.url,
    CLOUDFLARE_READ_TOKEN: cloudflare.readToken,
    CLOUDFLARE_WRITE_TOKEN: cloudflare.writeToken,
    CLOUDFLARE_ACCOUNT_ID: cloudflare.accountId,
    ...options.env,
  };
  const cli: Deployment['cli'] = (...args) => opsgate(args, { cwd, env });
  // Creates the streams again after each reconnect, as `opsgate up` does. If a kill interrupts that, the next reconnect
  // repeats it.
  const setUp = stack.adopt(await connectNats(env, 'setup'), (connection) => connection.close());
  await keepProvisioned(setUp, { replicas: nats.length }, () => undefined);

  const policy = readPolicy(config, catalogs);
  const [replicas, origins]: [Replica[], string[]] = [[], []];
  for (const service of SERVICES) {
    for (let number = 1; number <= options.replicas(service); number++) {
      const port = await getPort({ host: '127.0.0.1' });
      if (service === 'ingest') origins.push(`http://127.0.0.1:${port}`);
      const own = environmentFor(service, { ...env, OPSGATE_PORT: String(port) }, SECRET, policy);
      replicas.push(stack.use(createReplica(service, number, { cwd, env: { ...own, ...options.nodeEnv } })));
    }
  }
  await Promise.all(replicas.map((replica) => replica.revive()));

  const held = stack.move();
  const api = createApi(origins, ADMIN_KEY);
  return {
    replicas,
    nats,
    redis,
    disk: storage?.disk,
    cloudflare,
    env,
    cwd,
    adminKey: ADMIN_KEY,
    origins,
    api,
    cli,
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}
