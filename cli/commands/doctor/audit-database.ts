import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { sql } from 'kysely';
import { counted, deriveKeyring, messageOf, OpsError } from '#libs/base';
import type { Environment, Settings } from '#libs/config';
import { freeBytesIn, LEAST_FREE_BYTES } from '#libs/runtime';
import { fault, ok, type Finding, type Findings } from '#libs/sources/kit';
import {
  locate,
  openForReading,
  requireCheckpointFits,
  requireOwnKey,
  type Database,
  type Location,
} from '../../../services/audit/operator.ts';
import { requireOwnSecret } from '../../data-directory/fingerprint.ts';
import { currentSecrets } from '../../data-directory/secrets.ts';
import type { Part } from './part.ts';

interface Rights {
  exists: boolean;
  readOnly: boolean;
  mayWrite: boolean | null;
}

export function auditPart(env: Environment, { OPSGATE_DATA_DIR: directory }: Settings): Part {
  return {
    name: 'Audit database',
    async *probe(): Findings {
      const location = locate(env, directory);
      const { engine, address, checkpointFile } = location;
      const unwritable = firstUnwritable(engine === 'sqlite' ? address : directory);
      if (unwritable)
        yield fault(`This user may not write to ${unwritable}.`, 'Change its owner, or set OPSGATE_DATA_DIR.');
      if (existsSync(directory) && (await freeBytesIn(directory)) < LEAST_FREE_BYTES)
        yield fault(`The disk that holds ${directory} is full.`, 'Make room. "opsgate up" then recovers by itself.');
      await requireOwnSecret(env);
      if (engine === 'sqlite' && !existsSync(address)) {
        return yield existsSync(checkpointFile)
          ? fault(
              `${address} is gone, though it has a checkpoint.`,
              `Restore a backup, or move ${checkpointFile} away.`,
            )
          : ok(`The first start creates ${address}.`);
      }

      await using db = await openForReading(location);
      const check = (): Promise<Finding> => checkChain(db, location, env);
      yield await (engine === 'sqlite' ? check() : checkPostgres(db, check)).catch((error: unknown) => {
        if (error instanceof OpsError) throw error;
        return fault(
          `It cannot be read (${messageOf(error) || 'no connection'}).`,
          engine === 'sqlite' ? `Restore ${address} from a backup.` : 'Check AUDIT_DATABASE_URL.',
        );
      });
    },
  };
}

/** Returns the path if it is not writable. If it does not exist yet, its nearest existing folder is checked instead. */
function firstUnwritable(path: string): string | undefined {
  if (!existsSync(path)) return firstUnwritable(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch {
    return path;
  }
}

async function checkChain(
  db: Database,
  { engine, address, checkpointFile }: Location,
  env: Environment,
): Promise<Finding> {
  const { secret, former } = currentSecrets(env);
  const keyring = deriveKeyring(secret ?? '', former, 'chain');
  await requireOwnKey(db, checkpointFile, keyring);
  await requireCheckpointFits(db, checkpointFile, keyring);
  const title = engine === 'sqlite' ? address : 'PostgreSQL';
  const { sequence } = await db.selectFrom('head').select('sequence').executeTakeFirstOrThrow();
  return ok(`${title} has recorded ${counted(sequence, 'event')}. "opsgate audit verify" checks their chain.`);
}

async function checkPostgres(db: Database, checkEvents: () => Promise<Finding>): Promise<Finding> {
  const { rows } = await sql<Rights>`select
    to_regclass('events') is not null as "exists",
    current_setting('transaction_read_only') = 'on' as "readOnly",
    coalesce(has_table_privilege(to_regclass('events'), 'insert'), has_schema_privilege(current_schema(), 'create')) as "mayWrite"`.execute(
    db,
  );
  const { exists, readOnly, mayWrite } = rows[0] ?? {};
  if (readOnly) return fault('PostgreSQL takes no writes here.', "Give AUDIT_DATABASE_URL the primary's address.");
  if (!mayWrite) {
    return fault(
      `The account may not ${exists ? 'add events' : 'create tables'}.`,
      'Make it the owner of the database and its tables.',
    );
  }
  return exists ? checkEvents() : ok('PostgreSQL answers, and the first start creates the tables.');
}
