import type { Connection, RowDataPacket } from 'mysql2/promise';
import type { Blockers } from '../driver/locks.ts';

// An account always sees its own sessions here.
const WAITING = `SELECT id FROM information_schema.processlist WHERE id = ? AND state LIKE 'Waiting for%lock'`;

// Other readers, which wait with the query or are served before it, are not in its way.
const BLOCKERS = `
  SELECT t.processlist_id AS pid, max(other.lock_status = 'PENDING') AS isQueued
  FROM performance_schema.threads me
  JOIN performance_schema.metadata_locks mine ON mine.owner_thread_id = me.thread_id AND mine.lock_status = 'PENDING'
  JOIN performance_schema.metadata_locks other USING (object_type, object_schema, object_name)
  JOIN performance_schema.threads t ON t.thread_id = other.owner_thread_id AND t.thread_id <> me.thread_id
  WHERE me.processlist_id = ? AND (other.lock_status = 'GRANTED' OR other.lock_type NOT IN ('SHARED_READ', 'SHARED_WRITE'))
  GROUP BY pid ORDER BY pid LIMIT 20`;

export async function readBlockers(connection: Connection, pid: number): Promise<Blockers | undefined> {
  const [waiting] = await connection.query<RowDataPacket[]>(WAITING, [pid]);
  if (waiting.length === 0) return undefined;
  // Few accounts may read performance_schema.
  const [rows] = await connection.query<RowDataPacket[]>(BLOCKERS, [pid]).catch((): [RowDataPacket[]] => [[]]);
  const pids = (isQueued: number): number[] =>
    rows.filter((row) => Number(row.isQueued) === isQueued).map((row) => Number(row.pid));
  return { holders: pids(0), queued: pids(1) };
}
