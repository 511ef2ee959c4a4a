import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { sql } from 'kysely';
import type { Environment, Settings } from '#libs/config';
import { messageOf } from '#libs/errors';
import { counted } from '#libs/language';
import { fault, ok, type Finding, type Findings } from '#libs/source';
import { locate, openForReading, type Database } from '../../../services/audit/operator.ts';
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
      const { engine, address } = location;
      const unwritable = firstUnwritable(engine === 'sqlite' ? address : directory);
      if (unwritable)
        yield fault(`This user may not write to ${unwritable}.`, 'Change its owner, or set OPSGATE_DATA_DIR.');
      if (engine === 'sqlite' && !existsSync(address)) return yield ok(`The first start creates ${address}.`);

      await using db = await openForReading(location);
      yield await (engine === 'sqlite' ? checkChain(db, address) : checkPostgres(db)).catch((error: unknown) =>
        fault(
          `It cannot be read (${messageOf(error) || 'no connection'}).`,
          engine === 'sqlite' ? `Restore ${address} from a backup.` : 'Check AUDIT_DATABASE_URL.',
        ),
      );
    },
  };
}

/** A path that does not exist yet is as writable as the nearest folder that does. */
function firstUnwritable(path: string): string | undefined {
  if (!existsSync(path)) return firstUnwritable(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch {
    return path;
  }
}

async function checkChain(db: Database, title: string): Promise<Finding> {
  const { sequence } = await db.selectFrom('head').select('sequence').executeTakeFirstOrThrow();
  return ok(`${title} has recorded ${counted(sequence, 'event')}. "opsgate audit verify" checks their chain.`);
}

async function checkPostgres(db: Database): Promise<Finding> {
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
  return exists ? checkChain(db, 'PostgreSQL') : ok('PostgreSQL answers, and the first start creates the tables.');
}
