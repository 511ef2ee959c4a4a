import type { ClientBase } from 'pg';
import type { Blockers } from '../driver/locks.ts';

const BLOCKERS = `
  WITH RECURSIVE ahead (pid) AS (
    SELECT unnest(pg_blocking_pids($1)) UNION SELECT unnest(pg_blocking_pids(pid)) FROM ahead)
  SELECT pid, cardinality(pg_blocking_pids(pid)) > 0 AS "isQueued" FROM ahead ORDER BY pid LIMIT 20`;

export async function readBlockers(client: ClientBase, pid: number | undefined): Promise<Blockers | undefined> {
  const { rows } = await client.query<{ pid: number; isQueued: boolean }>(BLOCKERS, [pid]);
  const pids = (isQueued: boolean): number[] => rows.filter((row) => row.isQueued === isQueued).map((row) => row.pid);
  return rows.length > 0 ? { holders: pids(false), queued: pids(true) } : undefined;
}
