import { z } from 'zod';
import type { Ask } from './connection.ts';
import { Entry, MAX_CHARS, PendingRows } from './entries.ts';
import { readGroups } from './status.ts';

export type PendingEntry = z.infer<typeof PendingRows>[number] & {
  group: string;
  /** Null when the entry was deleted or trimmed while it was pending. */
  fields: Entry['fields'] | null;
};

/** What was delivered and never acknowledged: group by group, oldest first. */
export async function readPending(
  ask: Ask,
  key: string,
  { group: only, limit }: { group?: string; limit: number },
): Promise<{ entries: PendingEntry[]; more: boolean }> {
  const groups = only ? [only] : (await readGroups(ask, key)).flatMap(({ name, pending }) => (pending > 0 ? name : []));
  const entries: PendingEntry[] = [];
  let chars = 0;
  for (const group of groups) {
    for (const row of await ask(PendingRows, 'XPENDING', key, group, '-', '+', limit + 1 - entries.length)) {
      if (entries.length === limit || chars > MAX_CHARS) return { entries, more: true };
      const [entry] = await ask(z.array(Entry), 'XRANGE', key, row.id, row.id);
      entries.push({ ...row, group, fields: entry?.fields ?? null });
      chars += JSON.stringify(entries.at(-1)).length;
    }
  }
  return { entries, more: false };
}
