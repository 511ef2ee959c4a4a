import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Environment } from '#libs/config';

/** What `up` generates once and keeps. */
export interface Secrets {
  version: 1;
  secret: string;
  adminKey: string;
  /** The secrets that were rotated out, newest first. */
  former?: string[];
}

/** Where a running `up` can be reached. */
export interface Presence {
  version: 1;
  url: string;
  auditUrl: string;
  /** The servers that it started. These hold no password. */
  natsUrl?: string;
  redisUrl?: string;
}

interface Files {
  'secrets.json': Secrets;
  'running.json': Presence;
}

export const dataDirectory = (env: Environment): string => resolve(env.OPSGATE_DATA_DIR ?? '.opsgate');

export function readKept<Name extends keyof Files>(env: Environment, name: Name): Files[Name] | undefined {
  const path = join(dataDirectory(env), name);
  return existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Files[Name]) : undefined;
}

/** Where a client on this machine finds a server that listens on `host`. */
export function urlOf(host: string, port: number | string): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}
