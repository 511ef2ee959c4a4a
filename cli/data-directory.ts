import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { OpsError } from '#libs/base';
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

/** Tells whether a secret is the one that seals the data, and does not reveal it. */
export interface Fingerprint {
  version: 1;
  fingerprint: string;
}

export interface Files {
  'secrets.json': Secrets;
  'running.json': Presence;
  'fingerprint.json': Fingerprint;
}

/** The texts without which a file counts as damaged. */
const REQUIRED = {
  'secrets.json': ['secret', 'adminKey'],
  'running.json': ['url', 'auditUrl'],
  'fingerprint.json': ['fingerprint'],
};

export const dataDirectory = (env: Environment): string => resolve(env.OPSGATE_DATA_DIR ?? '.opsgate');

/** A damaged file counts as none, since `up` writes it again. Only the secrets cannot be replaced. */
export function readKept<Name extends keyof Files>(env: Environment, name: Name): Files[Name] | undefined {
  const path = join(dataDirectory(env), name);
  if (!existsSync(path)) return undefined;
  const value = jsonIn(path) as Record<string, unknown> | null | undefined;
  if (value?.version === 1 && REQUIRED[name].every((key) => typeof value[key] === 'string' && value[key] !== ''))
    return value as unknown as Files[Name];
  if (name !== 'secrets.json') return undefined;
  throw new OpsError(
    `${path} is empty, damaged or from a newer opsgate. Put it back from a copy, or remove it and set OPSGATE_SECRET to the secret that it held.`,
    { code: 'secret_missing' },
  );
}

/** Undefined when the text is not JSON. The parser's own message would quote it, and it may hold a secret. */
export function jsonIn(path: string): unknown {
  const text = readFileSync(path, 'utf8');
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

/** Where a client on this machine finds a server that listens on `host`. */
export function urlOf(host: string, port: number | string): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}
