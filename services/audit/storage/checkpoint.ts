// The checkpoint is a signed file outside the database that names the newest event. It shows when the end of the log
// has been cut off, which the chain alone cannot.
import { createHmac, randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { glob, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { OpsError, type Keyring } from '#libs/base';
import { readAnchor, sameHash, type Link } from './chain.ts';
import type { Database } from './schema.ts';

const Checkpoint = z.object({ version: z.literal(1), sequence: z.int(), hash: z.string(), signature: z.string() });

/** Signs a checkpoint. Without a signature, anyone who can read the database's hashes could forge a checkpoint. */
const sign = (key: Buffer, sequence: number, hash: string): string =>
  createHmac('sha256', key).update(`checkpoint ${sequence} ${hash}`).digest('hex');

export const broken = (message: string): OpsError => new OpsError(message, { code: 'audit_broken' });

export const isBroken = (error: unknown): error is OpsError =>
  error instanceof OpsError && error.code === 'audit_broken';

/** Reads the checkpoint, or returns undefined if there is none. Throws unless a key in the keyring signed it. */
export async function readCheckpoint(file: string, keyring: Keyring): Promise<Link | undefined> {
  if (!existsSync(file)) return undefined;
  const text = await readFile(file, 'utf8');
  try {
    const { sequence, hash, signature } = Checkpoint.parse(JSON.parse(text));
    if (keyring.some((key) => signature === sign(key, sequence, hash)))
      return { sequence, hash: Buffer.from(hash, 'hex') };
  } catch {
    // An unreadable checkpoint gets the same error as a forged checkpoint.
  }
  throw broken(`The checkpoint ${file} was edited or damaged, or OPSGATE_SECRET is not the one it was written with.`);
}

/** Throws unless the database still has the checkpoint's event, or retention has pruned it. */
export async function requireReached(database: Database, { sequence, hash }: Link): Promise<void> {
  const event = await database.selectFrom('events').select('hash').where('sequence', '=', sequence).executeTakeFirst();
  if (event ? sameHash(event.hash, hash) : sequence <= (await readAnchor(database)).sequence) return;
  throw broken(`The end of the log was cut or replaced: the checkpoint has an event ${sequence} that the log has not.`);
}

/**
 * Moves the checkpoint to the end of the chain. If the log has lost the checkpoint's event, this throws and keeps the
 * checkpoint as evidence.
 */
export async function advanceCheckpoint(database: Database, file: string, keyring: Keyring): Promise<void> {
  const previous = await readCheckpoint(file, keyring);
  const head = await database.selectFrom('head').selectAll().executeTakeFirstOrThrow();
  if (previous) await requireReached(database, previous);
  if (!previous || previous.sequence <= head.sequence) await writeCheckpoint(file, keyring[0], head);
}

/** Signs the checkpoint again with the current key. A checkpoint that no key verifies is left as it is, as evidence. */
export async function renewCheckpoint(file: string, keyring: Keyring): Promise<void> {
  const link = await readCheckpoint(file, keyring).catch(() => undefined);
  if (link) await writeCheckpoint(file, keyring[0], link);
}

async function writeCheckpoint(file: string, key: Buffer, { sequence, hash: bytes }: Link): Promise<void> {
  const hash = Buffer.from(bytes).toString('hex');
  const checkpoint = { version: 1, sequence, hash, signature: sign(key, sequence, hash) };
  const draft = `${file}.${randomUUID()}`;
  try {
    await writeFile(draft, `${JSON.stringify(checkpoint)}\n`, { mode: 0o600, flush: true });
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

/**
 * Removes the temporary checkpoint files that a killed process left. Files newer than `before` are kept, since another
 * replica may be writing them.
 */
export async function removeDrafts(file: string, before: number): Promise<void> {
  for await (const name of glob(`${basename(file)}.????????-????-????-????-????????????`, { cwd: dirname(file) })) {
    const path = join(dirname(file), name);
    if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? before) < before) await rm(path, { force: true });
  }
}
