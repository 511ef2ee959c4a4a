// `opsgate serve`: runs one service in this process. `up` and Compose start each service this way.
import { OpsError } from '#libs/base';
import { readPolicy, readSettings, type Environment } from '#libs/config';
import { openService, serveHealth, SERVICES, type Running, type Service, type ServiceName } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { isLaunched } from '../environment/env-file.ts';
import { releaseStartUpMemory } from '../launcher/memory.ts';
import { maintainQueues } from '../launcher/queues.ts';
import { environmentFor } from '../launcher/service-environment.ts';
import { usage } from '../usage.ts';

/**
 * How long messages in progress get to finish, and how long the whole stop may take. Both are under the ten seconds
 * that a container gets to stop.
 */
const GRACE_MS = 5_000;
const STOP_MS = 8_000;

const MAINS: Record<ServiceName, () => Promise<{ start: (service: Service) => Promise<Running> }>> = {
  ingest: () => import('../../services/ingest/main.ts'),
  classifier: () => import('../../services/classifier/main.ts'),
  query: () => import('../../services/query/main.ts'),
  approval: () => import('../../services/approval/main.ts'),
  audit: () => import('../../services/audit/main.ts'),
};

/** Runs one service until a signal stops it, and then ends the process. Tests pass `clock` to shorten its waits. */
export async function serve(
  given: string,
  env: Environment,
  clock?: Partial<Pick<Service, 'now' | 'timings'>>,
): Promise<void> {
  const name = SERVICES.find((service) => service === given.toLowerCase());
  if (!name) throw usage(`There is no service ${given}. Choose from ${SERVICES.join(', ')}.`);

  const own = isLaunched(env) ? env : await launchSelf(name, env);
  const [service, main] = await Promise.all([openService(name, own, catalogs, clock), MAINS[name]()]);
  const { log, settings } = service;
  const running = await main.start(service);
  if (settings.OPSGATE_METRICS_PORT) await serveHealth(service, settings.OPSGATE_METRICS_PORT);

  // The default report would print the error's message, which can quote a question or fetched data.
  process.on('uncaughtException', (err) => {
    log.fatal({ err }, 'crashed');
    process.exit(1);
  });
  const stopAsked = new Promise((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, resolve);
  });
  log.info('ready');
  process.send?.('ready');
  releaseStartUpMemory();

  await stopAsked;
  setTimeout(() => process.exit(1), STOP_MS);
  await service.close({ graceMs: GRACE_MS, stop: running.stop });
  process.exit(0);
}

/** Without `up` or Compose to launch it, a service derives its own keys from the secret and maintains the queues. */
async function launchSelf(name: ServiceName, env: Environment): Promise<Environment> {
  const { OPSGATE_SECRET: secret, OPSGATE_CONFIG: config } = readSettings(env);
  if (!secret)
    throw new OpsError('Set OPSGATE_SECRET, to the same value for every service.', { code: 'settings_invalid' });
  const own = environmentFor(name, env, secret, readPolicy(config, catalogs));
  await maintainQueues(env);
  return own;
}
