import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Environment } from '#libs/config';
import { OpsError } from '#libs/errors';
import { dataDirectory, readKept, type Presence, type Secrets } from '../data-directory.ts';

export interface Claim {
  secrets: Secrets;
  /** Lets the other commands find the system. */
  advertise(addresses: Omit<Presence, 'version'>): void;
  release(): void;
}

/** Takes the data directory for this launcher alone: two Redis servers on one file would corrupt it. */
export function claimDataDirectory(env: Environment): Claim {
  const directory = dataDirectory(env);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const keep = (name: string, value: Secrets | Presence): void =>
    writeFileSync(join(directory, name), `${JSON.stringify(value)}\n`, { mode: 0o600, flush: true });

  // SQLite's lock is the kernel's, so it ends with the process however that dies.
  const lock = new DatabaseSync(join(directory, 'up.lock'));
  try {
    lock.exec('BEGIN EXCLUSIVE');
  } catch (cause) {
    const where = readKept(env, 'running.json')?.url;
    throw new OpsError(`opsgate is already running on ${directory}${where ? `, at ${where}` : ''}.`, {
      code: 'already_running',
      cause,
    });
  }

  const random = (): string => randomBytes(32).toString('base64url');
  let secrets = readKept(env, 'secrets.json');
  if (!secrets) keep('secrets.json', (secrets = { version: 1, secret: random(), adminKey: `opsg_${random()}` }));

  return {
    secrets,
    advertise: (addresses) => keep('running.json', { version: 1, ...addresses }),
    release() {
      rmSync(join(directory, 'running.json'), { force: true });
      lock.close();
    },
  };
}
