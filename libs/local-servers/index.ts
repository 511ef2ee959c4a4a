import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import getPort from 'get-port';
import { OpsError } from '#libs/errors';
import { natsUsers, redisUsers, signedIn, userOf } from '#libs/walls';

/** A NATS or Redis server on a free loopback port. It keeps its port, password and data across restarts. */
export interface LocalServer {
  url: string;
  /** Resolves once the server accepts connections. */
  start(): Promise<ChildProcess>;
}

const HOST = '127.0.0.1';

/** Given opsgate's secret, a server has a user for each service, and its `url` is the set-up identity's. */
export async function prepareNats(directory: string, secret?: string, program = 'nats-server'): Promise<LocalServer> {
  const { port, password } = await claimAddress(directory);
  const config = await writeConfig(directory, [
    `listen: "${HOST}:${port}"`,
    // The usual two seconds to sign in are too few on a busy machine.
    `authorization { timeout: 20, ${secret ? '' : `user: opsgate, password: "${password}"`} }`,
    secret ? natsUsers(secret) : '',
    `jetstream { store_dir: ${JSON.stringify(directory)} }`,
  ]);
  return {
    url: secret ? asSetup('nats', port, secret) : `nats://opsgate:${password}@${HOST}:${port}`,
    start: () => launch(program, ['-c', config], /Server is ready/),
  };
}

export async function prepareRedis(directory: string, secret?: string): Promise<LocalServer> {
  const { port, password } = await claimAddress(directory);
  const config = await writeConfig(directory, [
    `bind ${HOST}`,
    `port ${port}`,
    secret ? redisUsers(secret) : `requirepass ${password}`,
    `dir ${JSON.stringify(directory)}`,
    'appendonly yes',
    'appendfsync always',
    'maxmemory-policy noeviction',
    'save ""',
  ]);
  return {
    url: secret ? asSetup('redis', port, secret) : `redis://:${password}@${HOST}:${port}`,
    start: () => launch('redis-server', [config], /Ready to accept connections/),
  };
}

const asSetup = (scheme: string, port: number, secret: string): string =>
  signedIn(`${scheme}://${userOf('setup')}@${HOST}:${port}`, 'setup', secret);

async function claimAddress(directory: string): Promise<{ port: number; password: string }> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  return { port: await getPort({ host: HOST }), password: randomBytes(24).toString('hex') };
}

/** A file, because arguments would show the password to every user of the machine. */
async function writeConfig(directory: string, lines: string[]): Promise<string> {
  const path = join(directory, 'server.conf');
  await writeFile(path, `${lines.join('\n')}\n`, { mode: 0o600 });
  return path;
}

async function launch(program: string, args: string[], ready: RegExp): Promise<ChildProcess> {
  // Its own process group: Ctrl-C must reach the services first, which need the server to drain.
  const child = spawn(program, args, { detached: true, env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  await once(child, 'spawn').catch((cause: unknown) => {
    throw new OpsError(`Install ${program}, then run this again.`, { code: 'server_missing', cause });
  });
  stopWithUs(child);

  return new Promise((resolve, reject) => {
    let lastLine = '';
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        lastLine = line;
        if (ready.test(line)) resolve(child);
      });
    }
    child.once('close', () => reject(new OpsError(`${program} did not start: ${lastLine}`, { code: 'server_failed' })));
  });
}

/** Even after a SIGKILL of this process, no server may stay behind on the data that the next one opens. */
function stopWithUs(server: ChildProcess): void {
  const watchdog = spawn('sh', ['-c', 'read _; kill "$0"', String(server.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  server.once('exit', () => watchdog.kill('SIGKILL'));
}
