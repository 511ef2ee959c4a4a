import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { Keyring } from '#libs/keys';
import type { Logger } from '#libs/log';
import { withChain } from './record/append.ts';
import { advanceCheckpoint } from './record/checkpoint.ts';
import { openForWriting, type Location } from './record/database.ts';
import type { Event } from './record/event.ts';
import { recordPolicy } from './record/policy-change.ts';
import { pruneBatch } from './record/retention.ts';

/** Events that arrive this close together share one sync to disk. */
const GATHER_MS = 100;
const CHECKPOINT_MS = 1_000;
const PRUNE_MS = 3_600_000;

interface Options {
  location: Location;
  keyring: Keyring;
  /** Recorded when it differs from the last. */
  policy: object;
  retentionDays: number;
  log: Logger;
}

/** The write side of the record: it stores events, keeps the checkpoint close behind them, and prunes. */
export interface Keeper {
  /** Resolves once the events are committed. An id that is already stored is skipped. */
  append(events: Event[]): Promise<void>;
  close(): Promise<void>;
}

export async function openKeeper({ location, keyring, policy, retentionDays, log }: Options): Promise<Keeper> {
  const [key] = keyring;
  const database = await openForWriting(location);
  await withChain(database, key, (chain) => recordPolicy(chain, policy, Date.now()));

  const closing = new AbortController();
  const gathered: Event[][] = [];
  let next: Promise<void> | undefined;
  let committing: Promise<unknown> = Promise.resolve();
  let grown = true;

  async function commitSoon(): Promise<void> {
    await Promise.all([sleep(GATHER_MS), committing]);
    next = undefined;
    const events = gathered.splice(0).flat();
    const commit = withChain(database, key, ({ append }) => append(events));
    committing = Promise.allSettled([commit]);
    await commit;
    grown = true;
  }

  async function checkpoint(): Promise<void> {
    if (!grown) return;
    grown = false;
    await advanceCheckpoint(database, location.checkpointFile, keyring).catch((err: unknown) =>
      log.error({ err }, 'checkpoint not moved; run opsgate audit verify'),
    );
  }

  async function prune(): Promise<void> {
    try {
      while (!closing.signal.aborted && (await pruneBatch(database, keyring, retentionDays, Date.now()))) {
        grown = true;
        await breathe();
      }
    } catch (err) {
      log.error({ err }, 'old events not pruned; run opsgate audit verify');
    }
  }

  async function repeat(chore: () => Promise<void>, everyMs: number): Promise<void> {
    while (!closing.signal.aborted) {
      await chore();
      await sleep(everyMs, undefined, { signal: closing.signal }).catch(() => undefined);
    }
  }

  await checkpoint();
  const chores = [repeat(checkpoint, CHECKPOINT_MS), repeat(prune, PRUNE_MS)];

  return {
    append(events) {
      gathered.push(events);
      return (next ??= commitSoon());
    },
    async close() {
      closing.abort();
      await Promise.allSettled([...chores, next, committing]);
      await checkpoint();
      await database.destroy();
    },
  };
}
