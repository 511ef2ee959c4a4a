import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { Keyring, Logger } from '#libs/base';
import { withChain } from './record/append.ts';
import { advanceCheckpoint, isBroken, removeDrafts } from './record/checkpoint.ts';
import { openForWriting, type Location } from './record/database.ts';
import type { Event } from './record/event.ts';
import { requireOwnKey } from './record/fitness.ts';
import { recordPolicy } from './record/policy-change.ts';
import { pruneBatch } from './record/retention.ts';

/** Events that arrive this close together share one sync to disk. */
const GATHER_MS = 100;
/** A draft of the checkpoint that is this old has no writer. */
const ABANDONED_MS = 5_000;
const PRUNE_MS = 3_600_000;

interface Options {
  location: Location;
  keyring: Keyring;
  /** Recorded when it differs from the last. */
  policy: object;
  retentionDays: number;
  log: Logger;
}

/** The write side of the record: it stores events, moves the checkpoint over them, and prunes. */
export interface Keeper {
  /** Resolves once the events are committed and under the checkpoint. An id that is already stored is skipped. */
  append(events: Event[]): Promise<void>;
  close(): Promise<void>;
}

export async function openKeeper({ location, keyring, policy, retentionDays, log }: Options): Promise<Keeper> {
  const [key] = keyring;
  const file = location.checkpointFile;
  const database = await openForWriting(location);
  await requireOwnKey(database, file, keyring).catch(async (error: unknown) => {
    await database.destroy();
    throw error;
  });
  await withChain(database, key, (chain) => recordPolicy(chain, policy, Date.now()));

  const closing = new AbortController();
  const gathered: Event[][] = [];
  let next: Promise<void> | undefined;
  let committing: Promise<unknown> = Promise.resolve();
  let isStuck = false;

  async function commitSoon(): Promise<void> {
    await Promise.all([sleep(GATHER_MS), committing]);
    next = undefined;
    const events = gathered.splice(0).flat();
    // An event stays on the bus until the checkpoint covers it, so no acknowledged event can be cut off unseen.
    const commit = withChain(database, key, (chain) => chain.append(events)).then(checkpoint);
    committing = Promise.allSettled([commit]);
    await commit;
  }

  function append(events: Event[]): Promise<void> {
    gathered.push(events);
    return (next ??= commitSoon());
  }

  /** A checkpoint that is evidence of a fault does not keep new events from being stored. */
  async function checkpoint(): Promise<void> {
    try {
      await advanceCheckpoint(database, file, keyring);
      isStuck = false;
    } catch (err) {
      if (!isBroken(err)) throw err;
      if (!isStuck) log.error({ err }, 'checkpoint not moved; run opsgate audit verify');
      isStuck = true;
    }
  }

  async function prune(): Promise<void> {
    while (!closing.signal.aborted && (await pruneBatch(database, keyring, retentionDays, Date.now()))) await breathe();
    // Pruning adds events of its own.
    await append([]);
  }

  async function tidyHourly(): Promise<void> {
    while (!closing.signal.aborted) {
      await prune().catch((err: unknown) => log.error({ err }, 'old events not pruned; run opsgate audit verify'));
      await removeDrafts(file, Date.now() - ABANDONED_MS).catch((err: unknown) =>
        log.warn({ err }, 'drafts not removed'),
      );
      await sleep(PRUNE_MS, undefined, { signal: closing.signal }).catch(() => undefined);
    }
  }

  await checkpoint();
  const tidying = tidyHourly();

  return {
    append,
    async close() {
      closing.abort();
      await tidying;
      await Promise.allSettled([next, committing]);
      await database.destroy();
    },
  };
}
