// `opsgate backup`: copies Redis, the queued audit events and the audit log into one encrypted file.
import { randomUUID } from 'node:crypto';
import { copyFileSync, createWriteStream, existsSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sql } from 'kysely';
import { counted, messageOf } from '#libs/base';
import type { Environment } from '#libs/config';
import { KEY_PREFIX } from '#libs/messages';
import { locate, openForReading, type Location } from '../../../services/audit/operator.ts';
import { dataDirectory, natsDirectory, redisDirectory, removeAtExit } from '../../data-directory/files.ts';
import { requireRedisSecret } from '../../data-directory/fingerprint.ts';
import { lockDataDirectory, runningSystem } from '../../data-directory/lock.ts';
import { asOperator } from '../../data-directory/secrets.ts';
import { usage } from '../../usage.ts';
import { packArchive } from './archive.ts';
import { apiKeysIn, openRedis } from './connections.ts';
import { makeWorkspace, Manifest, MANIFEST, RECORDS } from './contents.ts';
import { copyQueuedEvents } from './queued-events.ts';
import { readRecords } from './records.ts';
import { besideBackup, writeSecretFile } from './secret-file.ts';

export interface BackupOptions {
  secrets: boolean;
  secretFile?: string;
}

export async function backup(env: Environment, file: string, options: BackupOptions): Promise<void> {
  if (file === '-' && process.stdout.isTTY) throw usage('A backup is not text. Send it to a file or a pipe.');
  if (file !== '-' && existsSync(file)) throw usage(`${file} exists. Give a new name.`);
  // A generated secret may exist nowhere else, so it is saved beside the backup. A user who sets OPSGATE_SECRET keeps
  // that secret themselves.
  const secretFile = options.secretFile ?? (options.secrets && !env.OPSGATE_SECRET ? besideBackup(file) : undefined);
  if (secretFile && (secretFile === '-' || resolve(secretFile) === resolve(file)))
    throw usage('Give the secret a file of its own.');
  await requireRedisSecret(env);
  const operator = asOperator(env);
  const location = locate(env, dataDirectory(env));
  const createdAt = new Date().toISOString();

  const workspace = makeWorkspace(env);
  const { keys, unread } = await copyServers(env, workspace);
  // The audit log is copied last, so that it covers everything in the copy of Redis and every event that left the
  // queue.
  await copyAudit(location, workspace);
  const manifest = Manifest.parse({ createdAt, engine: location.engine, keys });
  writeFileSync(join(workspace, MANIFEST), JSON.stringify(manifest));

  if (secretFile) writeSecretFile(secretFile, operator);
  await writeArchive(packArchive(workspace, operator.secret), file);

  const lines = [
    `Backed up ${counted(keys.length, 'API key')} and the rest of Redis${location.engine === 'sqlite' ? ', with the audit log' : ''}.`,
    unread && `Audit events that still wait in NATS are not in the backup (${unread}).`,
    secretFile
      ? `The backup opens only with the secret, which is in ${secretFile}. Keep the two apart: whoever has both can read all of it.`
      : `The backup does not hold the secret, and opens only with it. Keep ${env.OPSGATE_SECRET ? 'OPSGATE_SECRET' : 'secrets.json'} somewhere else.`,
    location.engine === 'postgres' &&
      'The audit log is in PostgreSQL, and only its checkpoint is in the backup. Run pg_dump now (docs/guides/backup.md).',
  ];
  console.error(lines.filter(Boolean).join('\n'));
}

interface Copied {
  keys: Manifest['keys'];
  /** Why the queued audit events are missing, if they are. */
  unread: string | undefined;
}

async function copyServers(env: Environment, workspace: string): Promise<Copied> {
  if (!env.REDIS_URL && !existsSync(redisDirectory(env))) {
    throw usage(
      `There is no Redis data in ${dataDirectory(env)}. Check OPSGATE_DATA_DIR, or set REDIS_URL. Under Compose, run this in the operator container (docs/guides/backup.md).`,
    );
  }
  await using cleanUp = new AsyncDisposableStack();
  // The data directory's own servers are started for the copy, unless `up` has them running.
  const hasOwnServer = !env.REDIS_URL || (!env.NATS_URL && existsSync(natsDirectory(env)));
  const isLocked = hasOwnServer && !runningSystem(env);
  if (isLocked) cleanUp.use(lockDataDirectory(env));
  const operator = asOperator(env);

  const connect = await openRedis(operator, cleanUp);
  await pipeline(readRecords(connect('')), createWriteStream(join(workspace, RECORDS), { mode: 0o600 }));
  const keys = await apiKeysIn(connect(KEY_PREFIX), operator)
    .list()
    .catch((cause: unknown) => {
      throw usage(`The stored API keys cannot be read (${messageOf(cause)}). Check OPSGATE_SECRET.`, cause);
    });
  return { keys, unread: await copyQueuedEvents(operator, connect(KEY_PREFIX), workspace, isLocked) };
}

async function copyAudit(location: Location, workspace: string): Promise<void> {
  const { engine, address, checkpointFile } = location;
  // The checkpoint is copied first, so that the copied log holds the event that the checkpoint names.
  if (existsSync(checkpointFile)) copyFileSync(checkpointFile, join(workspace, basename(checkpointFile)));
  if (engine === 'postgres') return;

  const copy = join(workspace, basename(address));
  writeFileSync(copy, '', { mode: 0o600 });
  await using database = await openForReading(location);
  // `VACUUM INTO` copies the database in one read transaction, which blocks no writer.
  await sql`VACUUM INTO ${copy}`.execute(database).catch((cause: unknown) => {
    throw usage(`The audit log cannot be copied (${messageOf(cause)}). Check the room in the data directory.`, cause);
  });
}

/** Writes the backup to standard output or to a file. A file gets its final name only when it is complete. */
async function writeArchive(archive: AsyncIterable<Buffer>, file: string): Promise<void> {
  if (file === '-') {
    // Other commands exit quietly when their output closes or fills up. For a backup, that must count as a failure.
    process.stdout.prependOnceListener('error', (error) => {
      console.error(`The backup was cut short (${messageOf(error)}).`);
      process.exitCode = 1;
    });
    return pipeline(archive, process.stdout);
  }
  const draft = `${file}.${randomUUID()}.part`;
  removeAtExit(draft);
  await pipeline(archive, createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true })).catch(
    (cause: unknown) => {
      throw usage(`${file} cannot be written (${messageOf(cause)}).`, cause);
    },
  );
  renameSync(draft, file);
}
