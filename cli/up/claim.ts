import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Environment } from '#libs/config';
import { OpsError } from '#libs/errors';
import { dataDirectory, readKept, type Presence, type Secrets } from '../data-directory.ts';

export interface Claim extends Disposable {
  /** Lets the other commands find the system. */
  advertise(addresses: Omit<Presence, 'version'>): void;
}

/** Takes the data directory for this process alone: two Redis servers on one file would corrupt it. */
export function lockDataDirectory(env: Environment): Claim {
  // SQLite's lock is the kernel's, so it ends with the process however that dies.
  const lock = new DatabaseSync(pathOf(env, 'up.lock'));
  try {
    lock.exec('BEGIN EXCLUSIVE');
  } catch (cause) {
    lock.close();
    const where = readKept(env, 'running.json')?.url;
    throw new OpsError(`opsgate is already running on ${dataDirectory(env)}${where ? `, at ${where}` : ''}.`, {
      code: 'already_running',
      cause,
    });
  }

  return {
    advertise: (addresses) => void keep(env, 'running.json', { version: 1, ...addresses }),
    [Symbol.dispose]() {
      rmSync(pathOf(env, 'running.json'), { force: true });
      lock.close();
    },
  };
}

/** The secrets in the data directory. Where there are none yet, they are made, from what is `given` or at random. */
export function keepSecrets(env: Environment, given?: Partial<Secrets>): Secrets {
  return readKept(env, 'secrets.json') ?? keep(env, 'secrets.json', { ...newSecrets(), ...given });
}

export function rotateSecrets(env: Environment): void {
  const { secret, former = [] } = keepSecrets(env);
  keep(env, 'secrets.json', { ...newSecrets(), former: [secret, ...former] });
}

function newSecrets(): Secrets {
  const random = (): string => randomBytes(32).toString('base64url');
  return { version: 1, secret: random(), adminKey: `opsg_${random()}` };
}

/** Written beside and then moved, since half a secrets file would lose everything stored. */
function keep<Value extends Secrets | Presence>(env: Environment, name: string, value: Value): Value {
  const path = pathOf(env, name);
  writeFileSync(`${path}.new`, `${JSON.stringify(value)}\n`, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
  return value;
}

function pathOf(env: Environment, name: string): string {
  mkdirSync(dataDirectory(env), { recursive: true, mode: 0o700 });
  return join(dataDirectory(env), name);
}
