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

/** Well short of the time limit, so that a blocked query soon frees its connection for one that can run. */
export const lockTimeoutMs = (timeoutMs: number): number => Math.round(timeoutMs / 3);

interface Watch {
  timeoutMs: number;
  /** Asks on another connection. Undefined if the query is not waiting for a lock. */
  readBlockers: () => Promise<Blockers | undefined>;
  gaveUp: (error: unknown, wasBlocked: boolean) => boolean;
}

/** The blocking sessions can be seen only while the query waits. So they are read once, when a query turns out slow. */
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
