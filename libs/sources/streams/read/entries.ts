import { z } from 'zod';
import type { SendCommand } from './connection.ts';

const PAGE_ENTRIES = 50;
/**
 * The size limit of a result. Entries past it are dropped whole, because half of a value would no longer be recognized
 * as personal data.
 */
export const MAX_BYTES = 1_000_000;
/** An id that Redis made starts with the time in milliseconds. An id that the application chose holds no time. */
const TIMED_ID = /^([12]\d{12})-/;

const Bytes = z.instanceof(Buffer);

/** `stored` is `[name, value, name, value]`. */
export const StoredEntry = z
  .tuple([Bytes.transform(String), z.array(Bytes)])
  .transform(([id, stored]) => ({ id, at: idTime(id), stored }));
export type StoredEntry = z.infer<typeof StoredEntry>;

/** Estimates an entry's size as JSON, including the quotes and commas. */
export const entryBytes = ({ stored }: StoredEntry): number => stored.reduce((sum, { length }) => sum + length + 3, 0);

export const PendingRows = z.array(
  z
    .tuple([z.string(), z.string(), z.number(), z.number()])
    .transform(([id, consumer, idleMs, deliveries]) => ({ id, consumer, idleSeconds: idleMs / 1_000, deliveries })),
);

export function idTime(id: string): string | null {
  const [, millis] = TIMED_ID.exec(id) ?? [];
  return millis ? new Date(Number(millis)).toISOString() : null;
}

export function isBefore(id: string, other: string): boolean {
  const rank = (text: string): bigint => text.split('-').reduce((sum, part) => (sum << 64n) + BigInt(part), 0n);
  return rank(id) < rank(other);
}

interface EntryRange {
  key: string;
  command: 'XRANGE' | 'XREVRANGE';
  first: string;
  last: string;
  limit: number;
}

/**
 * Reads entries in small pages, so that reading can stop early if they are large. `more` is true if some were not read.
 */
export async function readEntries(
  send: SendCommand,
  { key, command, first, last, limit }: EntryRange,
): Promise<{ entries: StoredEntry[]; more: boolean }> {
  const entries: StoredEntry[] = [];
  let bytes = 0;
  for (let from = first; ; from = `(${entries.at(-1)?.id}`) {
    const count = Math.min(PAGE_ENTRIES, limit + 1 - entries.length);
    const page = await send(z.array(StoredEntry), command, key, from, last, 'COUNT', count);
    for (const entry of page) {
      if (entries.length === limit || bytes > MAX_BYTES) return { entries, more: true };
      entries.push(entry);
      bytes += entryBytes(entry);
    }
    if (page.length < count) return { entries, more: false };
  }
}
