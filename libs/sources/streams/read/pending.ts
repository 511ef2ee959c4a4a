import { z } from 'zod';
import type { Fields, PendingEntry } from '../catalog/api.ts';
import type { Ask } from './connection.ts';
import { MAX_BYTES, PendingRows, sizeOf, StoredEntry } from './entries.ts';
import { readGroups } from './info.ts';

/** What was delivered and never acknowledged: group by group, oldest first. */
export async function readPending(
  ask: Ask,
  key: string,
  { group: only, limit }: { group?: string; limit: number },
  fieldsOf: (stored: Buffer[]) => Fields,
): Promise<{ entries: PendingEntry[]; more: boolean }> {
  const groups = only ? [only] : (await readGroups(ask, key)).flatMap(({ name, pending }) => (pending > 0 ? name : []));
  const entries: PendingEntry[] = [];
  let bytes = 0;
  for (const group of groups) {
    for (const row of await ask(PendingRows, 'XPENDING', key, group, '-', '+', limit + 1 - entries.length)) {
      if (entries.length === limit || bytes > MAX_BYTES) return { entries, more: true };
      const [entry] = await ask(z.array(StoredEntry), 'XRANGE', key, row.id, row.id);
      entries.push({ ...row, group, fields: entry ? fieldsOf(entry.stored) : null });
      bytes += entry ? sizeOf(entry) : 0;
    }
  }
  return { entries, more: false };
}
