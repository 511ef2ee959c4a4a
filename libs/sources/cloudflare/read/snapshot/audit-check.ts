// Asks Cloudflare's audit log which zones have changed. Each zone has a revision, which changes when a check finds a new
// entry for it. A reply is kept with the revision from before its read began, and is good while that revision stands.
// So no clocks are compared, and a change that races with a read is caught by a later check.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { isRecord } from '#libs/base';
import { isoFromMillis } from '#libs/sources/kit';
import { DAY_MS, LOG_LAG_MS, MAX_LOG_ENTRIES } from './limits.ts';
import { reachOfEntry } from './reach.ts';
import { digest, type Store } from './store.ts';

/** The log is read to a little after now, in case Cloudflare's clock is ahead of ours. */
const AHEAD_MS = 60_000;

/** What the last check of one account found. */
const Check = z.object({
  at: z.number(),
  /** The revision of every zone that has none of its own. */
  base: z.string(),
  zones: z.record(z.string(), z.string()),
  /** The entries that are accounted for. The next check overlaps this one, and will meet some of them again. */
  seen: z.array(z.string()),
});
export type Check = z.infer<typeof Check>;

export type ReadLog = (
  query: { since: string; before: string; direction: 'desc' },
  limit: number,
) => Promise<{ value: unknown[]; isWhole: boolean }>;

export const revisionOf = ({ base, zones }: Check, zoneId: string): string => zones[zoneId] ?? base;

const isRecent = ({ at }: Check, now: number): boolean => now - at < DAY_MS;
const nameOf = (accountId: string): string => `check ${accountId}`;

export async function lastCheck(store: Store, accountId: string, now: number): Promise<Check | undefined> {
  const last = Check.safeParse(await store.get(nameOf(accountId))).data;
  return last && isRecent(last, now) ? last : undefined;
}

/** Reads the log since the last check, and stores what it found. Throws if the log cannot be read. */
export async function checkAuditLog(store: Store, accountId: string, now: number, readLog: ReadLog): Promise<Check> {
  const last = await lastCheck(store, accountId, now);
  const since = Math.min(last?.at ?? now, now) - LOG_LAG_MS;
  const { value: entries, isWhole } = await readLog(
    { since: isoFromMillis(since), before: isoFromMillis(now + AHEAD_MS), direction: 'desc' },
    MAX_LOG_ENTRIES,
  );
  const first: Check = { at: now, base: randomUUID(), zones: {}, seen: entries.map(idOf) };
  const isCut = !isWhole || entries.length >= MAX_LOG_ENTRIES;
  // Two first questions at once must agree on a revision, or each would discard what the other has read.
  const earlier = last ?? Check.safeParse(await store.setIfNew(nameOf(accountId), first)).data;
  const check = earlier && !isCut && isRecent(earlier, now) ? advance(earlier, entries, now) : first;
  await store.set(nameOf(accountId), check);
  return check;
}

/** Replicas that find the same entries arrive at the same revisions, so it does not matter which stores its check last. */
function advance(earlier: Check, entries: unknown[], at: number): Check {
  const seen = new Set(earlier.seen);
  const check = { ...earlier, at, zones: { ...earlier.zones }, seen: entries.map(idOf) };
  for (const entry of entries.toReversed()) {
    const id = idOf(entry);
    const reach = seen.has(id) ? 'none' : reachOfEntry(entry);
    if (reach === 'any') Object.assign(check, { base: digest(check.base, id), zones: {} });
    else if (reach !== 'none') check.zones[reach.zoneId] = digest(revisionOf(check, reach.zoneId), id);
  }
  return check;
}

const idOf = (entry: unknown): string => digest((isRecord(entry) && entry.id) || entry);
