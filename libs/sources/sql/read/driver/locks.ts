/** The sessions that are in a query's way, by the ids that the server's own tools show. */
export interface Blockers {
  holders: number[];
  /** Those that wait for the holders, ahead of the query, such as an ALTER TABLE. */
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

/** Well short of the time limit, so that blocked queries soon leave their turns to those that can run. */
export const lockTimeoutMs = (timeoutMs: number): number => Math.round(timeoutMs / 3);

interface Watch {
  timeoutMs: number;
  /** Asks on another connection. Undefined if the query is not waiting for a lock. */
  readBlockers: () => Promise<Blockers | undefined>;
  gaveUp: (error: unknown, wasBlocked: boolean) => boolean;
}

/** Who is in the way can be seen only while the query still waits, so a slow one is looked at once, early on. */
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
