import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { dataDirectory, keep, pathOf, readKept, unwritable, type Presence } from './files.ts';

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
