// Real NATS and Redis servers, each on a free port with a data directory of its own.
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import getPort from 'get-port';
import { createLogger } from '#libs/base';
import { prepareNats, prepareRedis } from '#libs/runtime';

export const silentLog = createLogger('test', 'silent');

/** A real, disposable server. `kill` and `revive` crash it and bring it back on the same port and data. */
export interface TestServer {
  url: string;
  kill(): Promise<unknown>;
  revive(): Promise<unknown>;
  stop(): Promise<unknown>;
}

/** Where servers and systems keep their data. vitest.config.ts puts it in memory for the quick tiers. */
export const DATA_DIR = process.env.OPSGATE_TEST_DATA_DIR ?? tmpdir();

const useContainers = process.env.OPSGATE_TEST_CONTAINERS === '1';

const SYNCING_NATS = `echo 'jetstream { store_dir: "/data", sync_interval: always }' >/nats.conf; exec nats-server -c /nats.conf`;

/** Given a secret, a local server has opsgate's users. */
export function startNats(secret?: string) {
  return useContainers
    ? inContainer('nats', 'nats:2.15-alpine', 4222, ['sh', '-c', SYNCING_NATS], /Server is ready/)
    : fromPath(prepareNats, secret);
}

export function startRedis(secret?: string) {
  const command = ['redis-server', '--appendonly', 'yes', '--appendfsync', 'always'];
  return useContainers
    ? inContainer('redis', 'redis:7.0', 6379, command, /Ready to accept/)
    : fromPath(prepareRedis, secret);
}

/** Its data is in a new folder below `parent`. */
export async function fromPath(prepare: typeof prepareRedis, secret?: string, parent = DATA_DIR): Promise<TestServer> {
  const directory = await mkdtemp(join(parent, 'opsgate-server-'));
  const server = await prepare(directory, secret);
  let child = await server.start();

  async function kill() {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }
  return {
    url: server.url,
    kill,
    async revive() {
      child = await server.start();
    },
    async stop() {
      await kill();
      await rm(directory, { recursive: true, force: true });
    },
  };
}

async function inContainer(scheme: string, image: string, port: number, command: string[], ready: RegExp) {
  const { GenericContainer, Wait } = await import('testcontainers');
  const hostPort = await getPort();
  const container = await new GenericContainer(image)
    .withCommand(command)
    .withExposedPorts({ container: port, host: hostPort })
    .withWaitStrategy(Wait.forLogMessage(ready))
    .start();
  return {
    url: `${scheme}://${container.getHost()}:${hostPort}`,
    kill: () => container.stop({ timeout: 0, remove: false }),
    revive: () => container.restart(),
    stop: () => container.stop(),
  };
}
