import { z } from 'zod';
import type { Fields, PendingEntry } from '../catalog/api.ts';
import type { SendCommand } from './connection.ts';
import { MAX_BYTES, PendingRows, entryBytes, StoredEntry } from './entries.ts';
import { readGroups } from './info.ts';

/** Reads the entries that were delivered but not acknowledged, group by group, oldest first. */
export async function readPending(
  send: SendCommand,
  key: string,
  { group: only, limit }: { group?: string; limit: number },
  decodeFields: (stored: Buffer[]) => Fields,
): Promise<{ entries: PendingEntry[]; more: boolean }> {
  const groups = only
    ? [only]
    : (await readGroups(send, key)).flatMap(({ name, pending }) => (pending > 0 ? name : []));
  const entries: PendingEntry[] = [];
  let bytes = 0;
  for (const group of groups) {
    for (const row of await send(PendingRows, 'XPENDING', key, group, '-', '+', limit + 1 - entries.length)) {
      if (entries.length === limit || bytes > MAX_BYTES) return { entries, more: true };
      const [entry] = await send(z.array(StoredEntry), 'XRANGE', key, row.id, row.id);
      entries.push({ ...row, group, fields: entry ? decodeFields(entry.stored) : null });
      bytes += entry ? entryBytes(entry) : 0;
    }
  }
  return { entries, more: false };
}
