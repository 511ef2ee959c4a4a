// The small JSON files in the data directory. In them, `up` keeps the values that must survive a restart and the
// addresses that other commands look up.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';

/** The secrets that `up` generates once and keeps. */
export interface Secrets {
  version: 1;
  secret: string;
  adminKey: string;
  /** The secrets that were rotated out, newest first. */
  former?: string[];
}

/** Where a running `up` can be reached. */
export interface RunningSystem {
  version: 1;
  url: string;
  auditUrl: string;
  /** The addresses of the servers that `up` started, without passwords. */
  natsUrl?: string;
  redisUrl?: string;
}

/** A value that shows whether a secret is the one that encrypts the data, without revealing the secret. */
export interface Fingerprint {
  version: 1;
  fingerprint: string;
}

export interface DataFiles {
  'secrets.json': Secrets;
  'running.json': RunningSystem;
  'fingerprint.json': Fingerprint;
}

/** A file counts as damaged unless these fields hold text. */
const REQUIRED = {
  'secrets.json': ['secret', 'adminKey'],
  'running.json': ['url', 'auditUrl'],
  'fingerprint.json': ['fingerprint'],
};

export const dataDirectory = (env: Environment): string => resolve(env.OPSGATE_DATA_DIR ?? '.opsgate');
export const redisDirectory = (env: Environment): string => join(dataDirectory(env), 'redis');
export const natsDirectory = (env: Environment): string => join(dataDirectory(env), 'nats');

/**
 * Reads one of the JSON files. A damaged file counts as missing, since `up` writes it again. But a damaged
 * `secrets.json` throws, because its secrets cannot be replaced.
 */
export function readDataFile<Name extends keyof DataFiles>(env: Environment, name: Name): DataFiles[Name] | undefined {
  const path = join(dataDirectory(env), name);
  if (!existsSync(path)) return undefined;
  const value = readJsonFile(path) as Record<string, unknown> | null | undefined;
  if (value?.version === 1 && REQUIRED[name].every((key) => typeof value[key] === 'string' && value[key] !== ''))
    return value as unknown as DataFiles[Name];
  if (name !== 'secrets.json') return undefined;
  throw new OpsError(
    `${path} is empty, damaged or from a newer opsgate. Put it back from a copy, or remove it and set OPSGATE_SECRET to the secret that it held.`,
    { code: 'secret_missing' },
  );
}

/** Returns undefined when the file is not JSON. The parser's error would quote the text, which may hold a secret. */
export function readJsonFile(path: string): unknown {
  const text = readFileSync(path, 'utf8');
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

/** Where a client on this machine finds a server that listens on `host`. */
export function localUrl(host: string, port: number | string): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

/** Writes a draft and renames it, since a half-written secrets file would make all stored data unreadable. */
export function writeDataFile<Name extends keyof DataFiles>(
  env: Environment,
  name: Name,
  value: DataFiles[Name],
): DataFiles[Name] {
  const path = preparePath(env, name);
  try {
    writeFileSync(`${path}.new`, `${JSON.stringify(value)}\n`, { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  } catch (cause) {
    rmSync(`${path}.new`, { force: true });
    throw unwritable(path, cause);
  }
  return value;
}

export const unwritable = (path: string, cause: unknown): OpsError =>
  new OpsError(`${path} cannot be written (${messageOf(cause)}). Check OPSGATE_DATA_DIR, and the room on its disk.`, {
    code: 'file_unwritable',
    cause,
  });

export function preparePath(env: Environment, name: string): string {
  mkdirSync(dataDirectory(env), { recursive: true, mode: 0o700 });
  return join(dataDirectory(env), name);
}

export function removeAtExit(path: string): void {
  process.once('exit', () => rmSync(path, { recursive: true, force: true }));
}
