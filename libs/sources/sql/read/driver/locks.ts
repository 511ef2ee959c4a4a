/** The database sessions that block a query, by the ids that the server's own tools show. */
export interface Blockers {
  holders: number[];
  /** The sessions that are queued for the lock ahead of the query, such as a waiting ALTER TABLE. */
  queued: number[];
}

/** A query gave up waiting for a lock. */
export class LockWait extends Error {
  override readonly name = 'LockWait';
  readonly holders: number[];
  readonly queued: number[];

  constructor({ holders, queued }: Blockers) {
    super('The query gave up waiting for a lock');
    this.holders = holders;
    this.queued = queued;
  }
}

/**
 * How long a query waits for a lock. This is well under the query's time limit, so that a blocked query soon frees its
 * connection for another query.
 */
export const lockTimeoutMs = (timeoutMs: number): number => Math.round(timeoutMs / 3);

interface Watch {
  timeoutMs: number;
  /**
   * Finds the blocking sessions, using another connection. Returns undefined if the query is not waiting for a lock.
   */
  readBlockers: () => Promise<Blockers | undefined>;
  gaveUp: (error: unknown, wasBlocked: boolean) => boolean;
}

/**
 * Awaits a query, and throws a `LockWait` if it gave up on a lock. The blocking sessions can be seen only while the
 * query waits, so they are read once, as soon as the query turns out to be slow.
 */
export async function watchForLock<Result>(
  running: Promise<Result>,
  { timeoutMs, readBlockers, gaveUp }: Watch,
): Promise<Result> {
  let seen: Promise<Blockers | undefined> | undefined;
  using _ = setTimeout(() => void (seen = readBlockers().catch(() => undefined)), lockTimeoutMs(timeoutMs) / 4);
  try {
    return await running;
  } catch (error) {
    if (!gaveUp(error, true)) throw error;
    const blockers = await seen;
    throw gaveUp(error, blockers !== undefined) ? new LockWait(blockers ?? { holders: [], queued: [] }) : error;
  }
}
