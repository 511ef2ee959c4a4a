// Checks that an existing log belongs to this installation, before anything is added to it.
import { OpsError, type Keyring } from '#libs/base';
import { readAnchor, faultIn, readChain } from './chain.ts';
import { broken, isBroken, readCheckpoint, requireReached } from './checkpoint.ts';
import type { Database } from './schema.ts';

/**
 * How many of the newest events are checked. One valid event proves that the key is right, so a few edited events are
 * not mistaken for a wrong key.
 */
const NEWEST = 100;

/** Whether one of the keys wrote this log. Undefined while the log is empty. */
export async function isWrittenWith(database: Database, file: string, keyring: Keyring): Promise<boolean | undefined> {
  if (await readCheckpoint(file, keyring).catch(() => undefined)) return true;
  const { sequence } = await database.selectFrom('head').select('sequence').executeTakeFirstOrThrow();
  const [anchor, newest] = [await readAnchor(database), await readChain(database, NEWEST, sequence - NEWEST)];
  if (newest.length === 0) return undefined;
  return newest.some((event, index) => !faultIn(keyring, newest[index - 1] ?? anchor, event));
}

/**
 * Throws if the log was written with another key. Adding even one event with the wrong key breaks the chain for good.
 */
export async function requireOwnKey(database: Database, file: string, keyring: Keyring): Promise<void> {
  if ((await isWrittenWith(database, file, keyring)) !== false) return;
  throw new OpsError(
    'The audit log was written with another secret. Set OPSGATE_SECRET to that one, or name it in OPSGATE_FORMER_SECRETS.',
    { code: 'secret_wrong' },
  );
}

/**
 * Throws if the checkpoint is invalid or does not match the log, since it could then not be moved over new events. The
 * error says how to recover.
 */
export async function requireCheckpointFits(database: Database, file: string, keyring: Keyring): Promise<void> {
  try {
    const checkpoint = await readCheckpoint(file, keyring);
    if (checkpoint) await requireReached(database, checkpoint);
  } catch (error) {
    if (!isBroken(error)) throw error;
    throw broken(
      `${error.message} Restore a backup, or go on with the log as it is: move ${file} away, and keep it as evidence.`,
    );
  }
}
