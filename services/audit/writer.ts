import { randomUUID } from 'node:crypto';
import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Keyring, Logger } from '#libs/base';
import type { AuditEvent } from '#libs/messages';
import { scrubAuditDetail, type Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { withChain, type Chain } from './storage/append.ts';
import { latestOwn } from './storage/chain.ts';
import { advanceCheckpoint, isBroken, removeDrafts } from './storage/checkpoint.ts';
import { openForWriting, type Location } from './storage/database.ts';
import { ownEvent, type Event } from './storage/event.ts';
import { pruneBatch } from './storage/retention.ts';
import { requireOwnKey } from './storage/start-checks.ts';

/** Events that arrive this close together share one sync to disk. */
const GATHER_MS = 100;
/** A temporary checkpoint file of this age was left by a process that died. */
const ABANDONED_MS = 5_000;
const PRUNE_MS = 3_600_000;

interface Options {
  location: Location;
  keyring: Keyring;
  /** The current policy. It is recorded as an event if it differs from the policy that was last recorded. */
  policy: object;
  retentionDays: number;
  log: Logger;
  now?: () => number;
}

/** The write side of the audit log. It stores events, moves the checkpoint forward, and removes old events. */
export interface AuditWriter {
  /** Stores events, and resolves once they are committed and the checkpoint covers them. Duplicates are skipped. */
  append(events: Event[]): Promise<void>;
  close(): Promise<void>;
}

export async function openAuditWriter({
  location,
  keyring,
  policy,
  retentionDays,
  log,
  now = Date.now,
}: Options): Promise<AuditWriter> {
  const [key] = keyring;
  const file = location.checkpointFile;
  const database = await openForWriting(location);
  await requireOwnKey(database, file, keyring).catch(async (error: unknown) => {
    await database.destroy();
    throw error;
  });
  await withChain(database, key, (chain) => recordPolicy(chain, policy, now()), now);

  const closing = new AbortController();
  const gathered: Event[][] = [];
  let next: Promise<void> | undefined;
  let committing: Promise<unknown> = Promise.resolve();
  let isStuck = false;

  async function commitSoon(): Promise<void> {
    await Promise.all([sleep(GATHER_MS), committing]);
    next = undefined;
    const events = gathered.splice(0).flat();
    // An event is acknowledged only once the checkpoint covers it. From then on, `verify` notices if it is removed.
    const commit = withChain(database, key, (chain) => chain.append(events), now).then(checkpoint);
    committing = Promise.allSettled([commit]);
    await commit;
  }

  function append(events: Event[]): Promise<void> {
    gathered.push(events);
    return (next ??= commitSoon());
  }

  /**
   * Moves the checkpoint forward. If it no longer matches the log, it is kept as evidence and events are still stored.
   */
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
    while (!closing.signal.aborted && (await pruneBatch(database, keyring, retentionDays, now())))
      await yieldToEventLoop();
    // Pruning adds events of its own, and this moves the checkpoint over them.
    await append([]);
  }

  async function tidyHourly(): Promise<void> {
    while (!closing.signal.aborted) {
      await prune().catch((err: unknown) => log.error({ err }, 'old events not pruned; run opsgate audit verify'));
      await removeDrafts(file, now() - ABANDONED_MS).catch((err: unknown) => log.warn({ err }, 'drafts not removed'));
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

const PolicySections = z.record(z.string(), z.unknown());

/** Adds an event unless this is the policy that was last recorded. */
async function recordPolicy({ database, append }: Chain, given: object, now: number): Promise<void> {
  const policy = PolicySections.parse(JSON.parse(JSON.stringify(given)));
  const before = z.object({ policy: PolicySections }).safeParse(await latestOwn(database, 'policy')).data?.policy ?? {};
  const sections = Object.keys({ ...before, ...policy });
  const changed = sections.filter((section) => !isDeepStrictEqual(before[section], policy[section]));
  if (changed.length > 0) await append([ownEvent('policy', randomUUID(), now, { changed, policy })]);
}

/** Scans events for personal data again, in case the service that published them failed to replace some with tokens. */
export const rescan = (events: AuditEvent[], tokenizer: Service['tokenizer']): AuditEvent[] =>
  events.map((event) => ({
    ...event,
    detail: scrubAuditDetail(event.detail, tokenizer({ conversation: event.requestId }), catalogs),
  }));
