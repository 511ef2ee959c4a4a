import { z } from 'zod';
import type { GroupStatus, StreamStatus, StuckConsumer } from '../catalog/api.ts';
import { readBacklog } from './backlog.ts';
import type { SendCommand } from './connection.ts';
import { PendingRows } from './entries.ts';
import { readGroups, StreamInfo } from './info.ts';

const MAX_GROUPS = 50;
const MAX_CONSUMERS = 100;
/** Only this many of a consumer's oldest pending entries are checked, because scanning all would block the server. */
const OLDEST_PENDING = 100;
/**
 * A consumer counts as stuck once one of its entries has been delivered this many times. An entry that always fails is
 * delivered again and again, so its idle time stays short.
 */
const POISON_DELIVERIES = 5;

const PendingSummary = z.tuple([
  z.number(),
  z.unknown(),
  z.unknown(),
  z.array(z.tuple([z.string(), z.coerce.number()])).nullable(),
]);

export interface StatusOptions {
  send: SendCommand;
  asOf: string;
  stuckAfterSeconds: number;
  /** Called when a stream has more groups, or a group more consumers, than are looked at. */
  onCut(): void;
}

export async function readStatus(options: StatusOptions, key: string): Promise<StreamStatus> {
  const [stream, all] = await Promise.all([
    options.send(StreamInfo, 'XINFO', 'STREAM', key),
    readGroups(options.send, key),
  ]);
  if (all.length > MAX_GROUPS) options.onCut();
  const groups: GroupStatus[] = [];
  for (const group of all.slice(0, MAX_GROUPS)) {
    const { name, consumers, pending } = group;
    const [backlog, stuck] = await Promise.all([
      readBacklog(options, key, stream, group),
      pending > 0 ? stuckConsumers(options, key, name) : [],
    ]);
    groups.push({ group: name, consumers, ...backlog, pending, stuck });
  }
  return { key, length: stream.length, lastEntryAt: stream['last-entry']?.at ?? null, groups };
}

async function stuckConsumers(options: StatusOptions, key: string, group: string): Promise<StuckConsumer[]> {
  const { send, stuckAfterSeconds } = options;
  const holders = (await send(PendingSummary, 'XPENDING', key, group))[3] ?? [];
  if (holders.length > MAX_CONSUMERS) options.onCut();
  const consumers = await Promise.all(
    holders.slice(0, MAX_CONSUMERS).map(async ([consumer, pending]) => {
      const rows = await send(PendingRows, 'XPENDING', key, group, '-', '+', OLDEST_PENDING, consumer);
      const most = (field: 'idleSeconds' | 'deliveries'): number => Math.max(0, ...rows.map((row) => row[field]));
      return { consumer, pending, idleSeconds: Math.floor(most('idleSeconds')), deliveries: most('deliveries') };
    }),
  );
  return consumers.filter(
    ({ idleSeconds, deliveries }) => idleSeconds >= stuckAfterSeconds || deliveries >= POISON_DELIVERIES,
  );
}
