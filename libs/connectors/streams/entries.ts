import { z } from 'zod';
import type { Ask } from './connection.ts';

const PAGE_ENTRIES = 50;
/** Entries are dropped whole: half of a value would no longer be recognized as personal data. */
export const MAX_CHARS = 1_000_000;
/** An id that Redis made starts with the time in milliseconds. One that the application chose says nothing. */
const TIMED_ID = /^([12]\d{12})-/;

/** Redis writes a map as `[name, value, name, value]`. */
export const Pairs = z
  .array(z.unknown())
  .transform((flat) =>
    Object.fromEntries(flat.flatMap((name, at) => (at % 2 === 0 ? [[String(name), flat[at + 1]]] : []))),
  );

export const Entry = z.tuple([z.string(), Pairs]).transform(([id, fields]) => ({ id, at: timeOf(id), fields }));
export type Entry = z.infer<typeof Entry>;

export const PendingRows = z.array(
  z
    .tuple([z.string(), z.string(), z.number(), z.number()])
    .transform(([id, consumer, idleMs, deliveries]) => ({ id, consumer, idleSeconds: idleMs / 1_000, deliveries })),
);

function timeOf(id: string): string | null {
  const [, millis] = TIMED_ID.exec(id) ?? [];
  return millis ? new Date(Number(millis)).toISOString() : null;
}

export function isBefore(id: string, other: string): boolean {
  const rank = (text: string): bigint => text.split('-').reduce((sum, part) => (sum << 64n) + BigInt(part), 0n);
  return rank(id) < rank(other);
}

interface Walk {
  key: string;
  command: 'XRANGE' | 'XREVRANGE';
  first: string;
  last: string;
  limit: number;
}

/** Reads in small pages, so that large entries stop it early. `more` says that some were left. */
export async function readEntries(
  ask: Ask,
  { key, command, first, last, limit }: Walk,
): Promise<{ entries: Entry[]; more: boolean }> {
  const entries: Entry[] = [];
  let chars = 0;
  for (let from = first; ; from = `(${entries.at(-1)?.id}`) {
    const count = Math.min(PAGE_ENTRIES, limit + 1 - entries.length);
    const page = await ask(z.array(Entry), command, key, from, last, 'COUNT', count);
    for (const entry of page) {
      if (entries.length === limit || chars > MAX_CHARS) return { entries, more: true };
      entries.push(entry);
      chars += JSON.stringify(entry).length;
    }
    if (page.length < count) return { entries, more: false };
  }
}
