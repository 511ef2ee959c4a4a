import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { dataDirectory, readKept, type Files, type Presence, type Secrets } from '../data-directory.ts';

const LOCK = 'up.lock';
/** Outlasts the look that `runningSystem` takes at the lock. */
const LOCK_WAIT_MS = 200;
const SQLITE_BUSY = 5;

const isLocked = (error: unknown): boolean => (error as { errcode?: number }).errcode === SQLITE_BUSY;

export interface Claim extends Disposable {
  /** Lets the other commands find the system. */
  advertise(addresses: Omit<Presence, 'version'>): void;
}

/** Takes the data directory for this process alone: two Redis servers on one file would corrupt it. */
export function lockDataDirectory(env: Environment): Claim {
  // SQLite's lock is the kernel's, so it ends with the process however that dies.
  const lock = new DatabaseSync(pathOf(env, LOCK), { timeout: LOCK_WAIT_MS });
  try {
    // With no journal, it leaves no file behind and needs no room on the disk.
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (cause) {
    lock.close();
    if (!isLocked(cause)) throw unwritable(pathOf(env, LOCK), cause);
    const where = readKept(env, 'running.json')?.url;
    throw new OpsError(`opsgate is already running on ${dataDirectory(env)}${where ? `, at ${where}` : ''}.`, {
      code: 'already_running',
      cause,
    });
  }

  // An `up` that was killed has left the addresses of servers that are gone.
  rmSync(pathOf(env, 'running.json'), { force: true });
  return {
    advertise: (addresses) => void keep(env, 'running.json', { version: 1, ...addresses }),
    [Symbol.dispose]() {
      rmSync(pathOf(env, 'running.json'), { force: true });
      lock.close();
    },
  };
}

/** Where `up` runs on this data directory, if it does. Only the lock tells, since a killed one leaves its addresses. */
export function runningSystem(env: Environment): Presence | undefined {
  const [presence, path] = [readKept(env, 'running.json'), join(dataDirectory(env), LOCK)];
  if (!presence || !existsSync(path)) return undefined;
  using lock = new DatabaseSync(path, { readOnly: true });
  try {
    lock.exec('PRAGMA schema_version');
    return undefined;
  } catch (error) {
    return isLocked(error) ? presence : undefined;
  }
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
export function keep<Name extends keyof Files>(env: Environment, name: Name, value: Files[Name]): Files[Name] {
  const path = pathOf(env, name);
  try {
    writeFileSync(`${path}.new`, `${JSON.stringify(value)}\n`, { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  } catch (cause) {
    rmSync(`${path}.new`, { force: true });
    throw unwritable(path, cause);
  }
  return value;
}

const unwritable = (path: string, cause: unknown): OpsError =>
  new OpsError(`${path} cannot be written (${messageOf(cause)}). Check OPSGATE_DATA_DIR, and the room on its disk.`, {
    code: 'file_unwritable',
    cause,
  });

function pathOf(env: Environment, name: string): string {
  mkdirSync(dataDirectory(env), { recursive: true, mode: 0o700 });
  return join(dataDirectory(env), name);
}
