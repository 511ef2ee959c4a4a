import { z } from 'zod';
import type { Ask } from './connection.ts';
import { Entry, isBefore, Pairs, PendingRows, readEntries } from './entries.ts';

const MAX_GROUPS = 50;
const MAX_CONSUMERS = 100;
const MAX_COUNTED = 1_000;
/** A consumer is judged by its oldest entries, since a scan of all of them would block the server. */
const OLDEST_PENDING = 100;
/** An entry that is claimed again and again is never idle for long, and never done. */
const POISON_DELIVERIES = 5;

const StreamInfo = Pairs.pipe(
  z.object({
    length: z.number(),
    'max-deleted-entry-id': z.string().default('0-0'),
    'first-entry': Entry.nullable(),
    'last-entry': Entry.nullable(),
  }),
);
type StreamInfo = z.infer<typeof StreamInfo>;

const GroupInfo = Pairs.pipe(
  z.object({
    name: z.string(),
    consumers: z.number(),
    pending: z.number(),
    'last-delivered-id': z.string(),
    lag: z.number().nullish(),
  }),
);
type GroupInfo = z.infer<typeof GroupInfo>;

const PendingSummary = z.tuple([
  z.number(),
  z.unknown(),
  z.unknown(),
  z.array(z.tuple([z.string(), z.coerce.number()])).nullable(),
]);

interface Backlog {
  /** Entries that the group has not been given yet. */
  lag: number;
  /** Set when counting stopped at `lag`. */
  lagAtLeast?: true;
  /** How long the first of them has waited. */
  waitingSeconds: number | null;
  /** Entries that were trimmed away before the group got them. */
  trimmedUnread?: number;
}

interface StuckConsumer {
  consumer: string;
  pending: number;
  idleSeconds: number;
  deliveries: number;
}

export interface GroupStatus extends Backlog {
  group: string;
  consumers: number;
  pending: number;
  stuck: StuckConsumer[];
}

export interface StreamStatus {
  key: string;
  length: number;
  lastEntryAt: string | null;
  groups: GroupStatus[];
}

export interface Inspection {
  ask: Ask;
  asOf: string;
  stuckAfterSeconds: number;
  /** Called when a stream has more groups, or a group more consumers, than are looked at. */
  onCut(): void;
}

export async function readGroups(ask: Ask, key: string): Promise<GroupInfo[]> {
  return ask(z.array(GroupInfo), 'XINFO', 'GROUPS', key);
}

export async function readStatus(inspection: Inspection, key: string): Promise<StreamStatus> {
  const [stream, all] = await Promise.all([
    inspection.ask(StreamInfo, 'XINFO', 'STREAM', key),
    readGroups(inspection.ask, key),
  ]);
  if (all.length > MAX_GROUPS) inspection.onCut();
  const groups: GroupStatus[] = [];
  for (const group of all.slice(0, MAX_GROUPS)) {
    const { name, consumers, pending } = group;
    const [backlog, stuck] = await Promise.all([
      backlogOf(inspection, key, stream, group),
      pending > 0 ? stuckConsumers(inspection, key, name) : [],
    ]);
    groups.push({ group: name, consumers, ...backlog, pending, stuck });
  }
  return { key, length: stream.length, lastEntryAt: stream['last-entry']?.at ?? null, groups };
}

/** Redis's own lag is null after a deletion, and counts trimmed entries. It is used only where neither applies. */
async function backlogOf(
  { ask, asOf }: Inspection,
  key: string,
  stream: StreamInfo,
  group: GroupInfo,
): Promise<Backlog> {
  const delivered = group['last-delivered-id'];
  const first = stream['first-entry'];
  const allWait = !first || isBefore(delivered, first.id);
  const reported = isBefore(delivered, stream['max-deleted-entry-id']) ? undefined : (group.lag ?? undefined);
  const known = allWait ? stream.length : reported;

  const limit = known === undefined ? MAX_COUNTED : 1;
  const { entries, more } = await readEntries(ask, {
    key,
    command: 'XRANGE',
    first: `(${delivered}`,
    last: '+',
    limit,
  });
  const since = entries[0]?.at;
  const trimmedUnread = (reported ?? 0) - stream.length;
  return {
    lag: more ? Math.max(known ?? 0, entries.length) : entries.length,
    ...(more && known === undefined && { lagAtLeast: true }),
    waitingSeconds: since ? Math.max(0, Math.round((Date.parse(asOf) - Date.parse(since)) / 1_000)) : null,
    ...(trimmedUnread > 0 && { trimmedUnread }),
  };
}

async function stuckConsumers(inspection: Inspection, key: string, group: string): Promise<StuckConsumer[]> {
  const { ask, stuckAfterSeconds } = inspection;
  const holders = (await ask(PendingSummary, 'XPENDING', key, group))[3] ?? [];
  if (holders.length > MAX_CONSUMERS) inspection.onCut();
  const consumers = await Promise.all(
    holders.slice(0, MAX_CONSUMERS).map(async ([consumer, pending]) => {
      const rows = await ask(PendingRows, 'XPENDING', key, group, '-', '+', OLDEST_PENDING, consumer);
      const most = (field: 'idleSeconds' | 'deliveries'): number => Math.max(0, ...rows.map((row) => row[field]));
      return { consumer, pending, idleSeconds: Math.floor(most('idleSeconds')), deliveries: most('deliveries') };
    }),
  );
  return consumers.filter(
    ({ idleSeconds, deliveries }) => idleSeconds >= stuckAfterSeconds || deliveries >= POISON_DELIVERIES,
  );
}
