import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf, OpsError, type Keyring } from '#libs/base';
import type { AuditEvent } from '#libs/messages';
import {
  advanceCheckpoint,
  isBroken,
  openForReading,
  openForWriting,
  readCheckpoint,
  requireOwnKey,
  requireReached,
  withChain,
  type Location,
} from '../../../services/audit/operator.ts';
import { usage } from '../../usage.ts';
import type { Manifest } from './contents.ts';

const ENGINES = { sqlite: 'SQLite', postgres: 'PostgreSQL' };
const OR_KEEP = 'or pass --no-audit to go on with the log that is here.';

const auditFiles = ({ engine, address, checkpointFile }: Location): string[] =>
  engine === 'sqlite' ? [address, `${address}-wal`, `${address}-shm`, checkpointFile] : [checkpointFile];

export function requireNoAudit(location: Location): void {
  const found = auditFiles(location).find((file) => existsSync(file));
  if (found) {
    throw new OpsError(`${found} exists, and a restore overwrites nothing. Use an empty data directory, ${OR_KEEP}`, {
      code: 'not_empty',
    });
  }
}

/** Throws unless the backup's log, or its checkpoint, belongs with the database that is configured here. */
export async function requireAuditFits(
  location: Location,
  { engine }: Manifest,
  unpacked: string,
  keyring: Keyring,
): Promise<void> {
  if (engine !== location.engine) {
    throw usage(
      `The backup's audit log is for ${ENGINES[engine]}, and this system uses ${ENGINES[location.engine]}. Check AUDIT_DATABASE_URL, ${OR_KEEP}`,
    );
  }
  if (engine === 'sqlite') return;
  try {
    await using database = await openForReading(location);
    const checkpoint = await readCheckpoint(join(unpacked, basename(location.checkpointFile)), keyring);
    if (checkpoint) await requireReached(database, checkpoint);
  } catch (cause) {
    throw new OpsError(
      `PostgreSQL does not hold the audit log of this backup (${messageOf(cause)}). First load a dump that was made after the backup, ${OR_KEEP}`,
      { code: 'audit_missing', cause },
    );
  }
}

export async function placeAudit(location: Location, unpacked: string): Promise<void> {
  for (const file of auditFiles(location)) {
    const from = join(unpacked, basename(file));
    if (!existsSync(from)) continue;
    await using handle = await open(from, 'r+');
    await handle.sync();
    renameSync(from, file);
  }
}

export function removeAudit(location: Location): void {
  for (const file of auditFiles(location)) rmSync(file, { force: true });
}

/** Appends the backup's queued events to the audit log. Then it records the restore, which winds the system back. */
export async function recordRestore(
  location: Location,
  keyring: Keyring,
  queued: AsyncIterable<AuditEvent[]>,
  restored: object,
): Promise<void> {
  const [id, at] = [randomUUID(), new Date().toISOString()];
  const subject = { service: 'audit', requestId: id, actor: 'opsgate', place: 'audit' };
  try {
    await using database = await openForWriting(location);
    await requireOwnKey(database, location.checkpointFile, keyring);
    await withChain(database, keyring[0], async ({ append }) => {
      for await (const events of queued) await append(events);
      await append([{ id, at, ...subject, kind: 'freeze', detail: { frozen: true, restored } }]);
    });
    await advanceCheckpoint(database, location.checkpointFile, keyring).catch((error: unknown) => {
      // A checkpoint that does not match the log is kept as evidence. `up` then says what to do about it.
      if (!isBroken(error)) throw error;
    });
  } catch (cause) {
    throw new OpsError(`Nothing was restored, because the audit database cannot record it (${messageOf(cause)}).`, {
      code: 'audit_unavailable',
      cause,
    });
  }
}
