import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { OpsError } from '#libs/errors';
import type { AuditEvent } from '#libs/messages';

/** Events that arrive this close together share one sync to disk. */
const GATHER_MS = 20;

/** Append only: the schema's version is the number of these that have run. */
const MIGRATIONS = [
  `CREATE TABLE events (
     sequence INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     at TEXT NOT NULL,
     service TEXT NOT NULL,
     kind TEXT NOT NULL,
     request_id TEXT NOT NULL,
     actor TEXT NOT NULL,
     place TEXT NOT NULL,
     detail TEXT NOT NULL
   ) STRICT;
   CREATE INDEX events_by_time ON events (at);
   CREATE INDEX events_by_request ON events (request_id);`,
];

export interface Store {
  /** Resolves once the events are on disk. An id that is already stored is skipped. */
  append(events: AuditEvent[]): Promise<void>;
  close(): void;
}

export function openStore(path: string): Store {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  closeSync(openSync(path, 'a', 0o600));
  const database = new DatabaseSync(path, { timeout: 5_000 });
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  transaction(database, () => migrate(database, path));

  const insert = database.prepare(
    `INSERT INTO events (id, at, service, kind, request_id, actor, place, detail)
     VALUES (:id, :at, :service, :kind, :requestId, :actor, :place, :detail) ON CONFLICT (id) DO NOTHING`,
  );
  const gathered: AuditEvent[][] = [];
  let commit: Promise<void> | undefined;

  async function commitSoon(): Promise<void> {
    await sleep(GATHER_MS);
    commit = undefined;
    const events = gathered.splice(0).flat();
    transaction(database, () => {
      for (const event of events) insert.run({ ...event, detail: JSON.stringify(event.detail) });
    });
  }

  return {
    append(events) {
      gathered.push(events);
      return (commit ??= commitSoon());
    },
    close: () => database.close(),
  };
}

function migrate(database: DatabaseSync, path: string): void {
  const version = Number(database.prepare('PRAGMA user_version').get()?.user_version);
  if (version > MIGRATIONS.length) {
    throw new OpsError(`${path} was written by a newer opsgate. Upgrade to open it.`, { code: 'audit_too_new' });
  }
  for (const migration of MIGRATIONS.slice(version)) database.exec(migration);
  database.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
}

function transaction(database: DatabaseSync, work: () => void): void {
  database.exec('BEGIN IMMEDIATE');
  try {
    work();
    database.exec('COMMIT');
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}
