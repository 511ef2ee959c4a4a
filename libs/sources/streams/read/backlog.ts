import type { Backlog } from '../catalog/api.ts';
import type { SendCommand } from './connection.ts';
import { isBefore, readEntries, type StoredEntry } from './entries.ts';
import type { GroupInfo, StreamInfo } from './info.ts';

const MAX_COUNTED = 1_000;

/**
 * Works out how many entries a group has not received yet. The lag that Redis reports is missing after a deletion, and
 * still counts entries that were trimmed unread. So that figure is used only for a stream that has lost no entry.
 * Otherwise the entries after the last delivered entry are counted, or else the entries before it.
 */
export async function readBacklog(
  { send, asOf }: { send: SendCommand; asOf: string },
  key: string,
  stream: StreamInfo,
  group: GroupInfo,
): Promise<Backlog> {
  const { length, 'first-entry': first, 'last-generated-id': last } = stream;
  const delivered = group['last-delivered-id'];
  const read = (from: string, to: string, limit: number): Promise<{ entries: StoredEntry[]; more: boolean }> =>
    readEntries(send, { key, command: 'XRANGE', first: from, last: to, limit });

  const reported = isBefore(delivered, stream['max-deleted-entry-id']) ? undefined : (group.lag ?? undefined);
  const allWait = !first || isBefore(delivered, first.id);
  const known = allWait ? length : stream['entries-added'] === length ? reported : undefined;
  const ahead = await read(`(${delivered}`, last, known === undefined ? MAX_COUNTED : 1);
  const since = ahead.entries[0]?.at;
  const waitingSeconds = since ? Math.max(0, Math.round((Date.parse(asOf) - Date.parse(since)) / 1_000)) : null;

  function exactly(lag: number): Backlog {
    const trimmedUnread = (reported ?? 0) - lag;
    return { lag, waitingSeconds, ...(trimmedUnread > 0 && { trimmedUnread }) };
  }
  if (!ahead.more) return exactly(ahead.entries.length);
  if (known !== undefined) return exactly(Math.max(known, ahead.entries.length));

  const atLeast: Backlog = { lag: ahead.entries.length, lagAtLeast: true, waitingSeconds };
  if (reported === undefined) return atLeast;
  const behind = await read('-', delivered, MAX_COUNTED);
  const rest = length - behind.entries.length;
  return behind.more ? { ...atLeast, lagAtMost: Math.min(reported, rest) } : exactly(rest);
}
