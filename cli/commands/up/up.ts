// `opsgate up`: starts NATS and Redis unless their URLs are set, then each service as a child process, and keeps them
// all running until a signal stops it.
import getPort from 'get-port';
import { deriveKeyring, shipped } from '#libs/base';
import { enabledInstances, readPolicy, readSettings, variableNames, type Environment, type Policy } from '#libs/config';
import { readModelSettings } from '#libs/model';
import { hasRedisRunWith, SERVICES, type ServiceName } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { readTeam } from '#libs/team';
import { isWrittenWith, locate, openForWriting, requireCheckpointFits } from '../../../services/audit/operator.ts';
import { printSignInLink } from '../../client.ts';
import { dataDirectory, localUrl, redisDirectory } from '../../data-directory/files.ts';
import { requireOwnSecret, saveFingerprint } from '../../data-directory/fingerprint.ts';
import { lockDataDirectory } from '../../data-directory/lock.ts';
import { asOperator, currentSecrets, ensureSecrets } from '../../data-directory/secrets.ts';
import { checkNames } from '../../environment/variable-names.ts';
import { snapshotPolicy } from '../../launcher/file-copies.ts';
import { releaseStartUpMemory } from '../../launcher/memory.ts';
import { maintainQueues } from '../../launcher/queues.ts';
import { environmentFor } from '../../launcher/service-environment.ts';
import { showSample, startDemo } from './demo.ts';
import { runNats, runRedis } from './servers.ts';
import { forkReady, supervise, type Supervised } from './supervisor.ts';

const MAIN = shipped('cli/main.ts');

export async function up(given: Environment, options: { demo?: boolean }): Promise<void> {
  const settings = readSettings(given);
  let policy = readPolicy(settings.OPSGATE_CONFIG, catalogs);
  readModelSettings(given);
  readTeam(given);
  for (const { status, text, fix } of checkNames(policy)) if (status === 'fault') console.error(text, fix);
  const demo = options.demo ?? !isConfigured(given, policy);
  using lock = lockDataDirectory(given);
  await requireUsableData(given);
  const { adminKey } = ensureSecrets(given);

  const host = settings.OPSGATE_HOST;
  const port = settings.OPSGATE_PORT || (await getPort({ host }));
  // An audit port that the user set must be free. If the default one is taken, another is chosen.
  const auditPort =
    (given.OPSGATE_AUDIT_PORT && settings.OPSGATE_AUDIT_PORT) ||
    (await getPort({ host, port: settings.OPSGATE_PORT && settings.OPSGATE_AUDIT_PORT, exclude: [port] }));
  const auditUrl = localUrl(host, auditPort);
  const { secret, former } = asOperator(given);
  const env: Environment = {
    OPSGATE_ADMIN_KEY: adminKey,
    OPSGATE_LOG_LEVEL: demo ? 'warn' : 'info',
    ...given,
    OPSGATE_PORT: String(port),
    OPSGATE_AUDIT_PORT: String(auditPort),
    OPSGATE_AUDIT_URL: auditUrl,
    OPSGATE_DATA_DIR: settings.OPSGATE_DATA_DIR,
    OPSGATE_FORMER_SECRETS: former.join(),
  };

  const servers: Supervised[] = [];
  const services: Supervised[] = [];
  const stopAsked = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });

  /** Starts the server unless its variable names one already. Returns the address of a server that it started. */
  async function startServer(variable: 'NATS_URL' | 'REDIS_URL', run: typeof runNats): Promise<string | undefined> {
    if (env[variable]) return undefined;
    const server = await run(settings.OPSGATE_DATA_DIR, secret);
    servers.push(server);
    return (env[variable] = server.url);
  }

  async function startSimulation(): Promise<undefined> {
    // The demo unsets the variables of every source. The audit log is a source too, and must stay reachable.
    Object.assign(env, await startDemo(given, settings, policy, servers), { OPSGATE_AUDIT_URL: auditUrl });
  }

  async function startService(name: ServiceName, index: number): Promise<void> {
    const own = environmentFor(name, env, secret, policy);
    if (settings.OPSGATE_METRICS_PORT) own.OPSGATE_METRICS_PORT = String(settings.OPSGATE_METRICS_PORT + index);
    const label = `The ${name} service`;
    services.push(await supervise(label, () => forkReady(label, MAIN, ['serve', name], own)));
  }

  try {
    const [natsUrl, redisUrl] = await waitForAll<string | undefined>([
      startServer('NATS_URL', runNats),
      startServer('REDIS_URL', runRedis),
      ...(demo ? [startSimulation()] : []),
    ]);
    services.push(await maintainQueues(env));
    Object.assign(env, snapshotPolicy(env));
    policy = readPolicy(env.OPSGATE_CONFIG, catalogs);
    saveFingerprint(given, secret);
    await waitForAll(SERVICES.map(startService));
    const url = localUrl(host, port);
    lock.publishAddresses({ url, auditUrl, natsUrl, redisUrl });
    console.log(`opsgate ready at ${url}`);
    const admin = { OPSGATE_URL: url, OPSGATE_ADMIN_KEY: env.OPSGATE_ADMIN_KEY };
    // The link signs in as the admin, so it is not printed where the output may be collected as a log.
    if (demo || process.stdout.isTTY) await printSignInLink(admin);
    if (demo) await Promise.race([showSample(admin), stopAsked]);
    releaseStartUpMemory();
    await stopAsked;
  } finally {
    // The services stop first, because they need the servers while they finish their work.
    await Promise.all(services.map((service) => service.stop()));
    await Promise.all(servers.map((server) => server.stop()));
  }
}

/**
 * Whether the user has configured anything. Any variable of a source or of Slack counts, so that a half-finished set-up
 * never shows demo data by surprise.
 */
function isConfigured(env: Environment, policy: Policy): boolean {
  const outside = catalogs.filter(({ name }) => name !== 'audit');
  const variables = outside.flatMap((catalog) => [
    ...variableNames(catalog, policy, 'read'),
    ...variableNames(catalog, policy, 'write'),
  ]);
  const connected = outside.some((catalog) => enabledInstances(catalog, policy, env).length > 0);
  const configured = [...variables, 'SLACK_BOT_TOKEN'].some((name) => env[name]);
  if (configured && !connected) {
    console.error(
      `No source is connected. Set ${outside.flatMap(({ listed, variables }) => (listed ? [] : variables.read[0])).join(' or ')}, or pass --demo.`,
    );
  }
  return configured;
}

/** Waits for every start before it reports a failure, so that nothing is left running. */
async function waitForAll<Value>(starts: Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(starts);
  return Promise.all(starts);
}

/** Throws if starting would harm the stored data. Call it before a secret is generated or a server is started. */
async function requireUsableData(env: Environment): Promise<void> {
  const { secret = '', former } = currentSecrets(env);
  const keyring = deriveKeyring(secret, former, 'chain');
  const location = locate(env, dataDirectory(env));
  await using database = await openForWriting(location);
  await requireOwnSecret(
    env,
    async (secrets) =>
      (await isWrittenWith(database, location.checkpointFile, keyring)) ??
      hasRedisRunWith(redisDirectory(env), secrets),
  );
  await requireCheckpointFits(database, location.checkpointFile, keyring);
}
