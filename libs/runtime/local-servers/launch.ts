// Starts NATS and Redis as child processes, for `opsgate up` and for tests. This file has what the two share.
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { LRUCache } from 'lru-cache';
import { OpsError } from '#libs/base';
import { withCredentials, serverUser } from '../walls/identities.ts';

/** A NATS or Redis server on a free loopback port. It keeps its port, password and data across restarts. */
export interface LocalServer {
  url: string;
  /** Resolves once the server accepts connections. From then on, the server's error lines are passed to `report`. */
  start(report?: (line: string) => void): Promise<ChildProcess>;
}

/** A server's program, and how to read its output. */
export interface ServerProgram {
  name: string;
  ready: RegExp;
  /** Matches the message in an error line, without the timestamp. */
  error: RegExp;
}

export const HOST = '127.0.0.1';
/** The same error is reported at most this often, because a full disk makes a server print it for every message. */
const REPEAT_AFTER_MS = 60_000;

export const setupUrl = (scheme: string, port: number, secret: string): string =>
  withCredentials(`${scheme}://${serverUser('setup')}@${HOST}:${port}`, 'setup', secret);

export async function claimAddress(directory: string): Promise<{ port: number; password: string }> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  // The system lends ports from 32768 up to any connection, and so could take one before the server has bound it.
  const port = await getPort({ host: HOST, port: randomInt(20_000, 32_768) });
  return { port, password: randomBytes(24).toString('hex') };
}

export const configIn = (directory: string): string => join(directory, 'server.conf');

/** Settings go in a file, because arguments would show the password to every user of the machine. */
export async function writeConfig(directory: string, lines: string[]): Promise<string> {
  const path = configIn(directory);
  await writeFile(path, `${lines.join('\n')}\n`, { mode: 0o600 });
  return path;
}

/** Undefined when the program is not on the PATH. */
export async function programVersion(program: string, signal?: AbortSignal): Promise<string | undefined> {
  const printed = await promisify(execFile)(program, ['--version'], { signal }).catch(() => undefined);
  return /\d+\.\d+\.\d+/.exec(printed?.stdout ?? '')?.[0];
}

export async function launch(
  program: ServerProgram,
  args: string[],
  report?: (line: string) => void,
): Promise<ChildProcess> {
  const { name, ready, error } = program;
  // The server gets its own process group, so that Ctrl-C does not stop it. The services need it while they drain.
  const child = spawn(name, args, { detached: true, env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  await once(child, 'spawn').catch((cause: unknown) => {
    throw new OpsError(`Install ${name}, then run this again.`, { code: 'server_missing', cause });
  });
  stopWithParent(child);

  const reported = new LRUCache<string, true>({ max: 100, ttl: REPEAT_AFTER_MS });
  function relay(line: string): void {
    const text = error.exec(line)?.[0];
    if (!text || child.killed || reported.has(text)) return;
    reported.set(text, true);
    report?.(`${name}: ${text}`);
  }

  return new Promise((resolve, reject) => {
    let lastLine = '';
    let isReady = false;
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        lastLine = line.trim() || lastLine;
        if (isReady) relay(line);
        else if ((isReady = ready.test(line))) resolve(child);
      });
    }
    child.once('close', () => reject(new OpsError(`${name} did not start: ${lastLine}`, { code: 'server_failed' })));
  });
}

/**
 * Stops the server when this process ends, even by SIGKILL. Otherwise the server would keep running on the data that
 * the next server opens.
 */
function stopWithParent(server: ChildProcess): void {
  const watchdog = spawn('sh', ['-c', 'read _; kill "$0"', String(server.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  server.once('exit', () => watchdog.kill('SIGKILL'));
}

/** With less than this free, a disk counts as full. */
export const LEAST_FREE_BYTES = 1_000_000;

export async function freeBytesIn(directory: string): Promise<number> {
  const { bavail, bfree, bsize } = await statfs(directory);
  // A file system keeps some blocks back for root.
  return (process.getuid?.() === 0 ? bfree : bavail) * bsize;
}
