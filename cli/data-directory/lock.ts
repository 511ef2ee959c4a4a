import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { dataDirectory, preparePath, readDataFile, unwritable, writeDataFile, type RunningSystem } from './files.ts';

const LOCK = 'up.lock';
/** How long to wait for the lock. `runningSystem` holds the lock for a moment to check it, and this wait is longer. */
const LOCK_WAIT_MS = 200;
const SQLITE_BUSY = 5;

const isLocked = (error: unknown): boolean => (error as { errcode?: number }).errcode === SQLITE_BUSY;

export interface DataDirectoryLock extends Disposable {
  /** Writes `running.json`, so that the other commands can find the running system. */
  publishAddresses(addresses: Omit<RunningSystem, 'version'>): void;
}

/** Takes the data directory for this process alone: two Redis servers on one file would corrupt it. */
export function lockDataDirectory(env: Environment): DataDirectoryLock {
  // SQLite takes a kernel file lock, which is released however this process ends.
  const lock = new DatabaseSync(preparePath(env, LOCK), { timeout: LOCK_WAIT_MS });
  try {
    // With the journal in memory, SQLite leaves no journal file behind and needs no room on the disk.
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (cause) {
    lock.close();
    if (!isLocked(cause)) throw unwritable(preparePath(env, LOCK), cause);
    const where = readDataFile(env, 'running.json')?.url;
    throw new OpsError(`opsgate is already running on ${dataDirectory(env)}${where ? `, at ${where}` : ''}.`, {
      code: 'already_running',
      cause,
    });
  }

  // An `up` that was killed may have left this file, with the addresses of servers that are gone.
  rmSync(preparePath(env, 'running.json'), { force: true });
  return {
    publishAddresses: (addresses) => void writeDataFile(env, 'running.json', { version: 1, ...addresses }),
    [Symbol.dispose]() {
      rmSync(preparePath(env, 'running.json'), { force: true });
      lock.close();
    },
  };
}

/**
 * The addresses of the `up` that is running on this data directory, if any. The lock is checked too, since a killed
 * `up` leaves `running.json` behind.
 */
export function runningSystem(env: Environment): RunningSystem | undefined {
  const [running, path] = [readDataFile(env, 'running.json'), join(dataDirectory(env), LOCK)];
  if (!running || !existsSync(path)) return undefined;
  using lock = new DatabaseSync(path, { readOnly: true });
  try {
    lock.exec('PRAGMA schema_version');
    return undefined;
  } catch (error) {
    return isLocked(error) ? running : undefined;
  }
}
