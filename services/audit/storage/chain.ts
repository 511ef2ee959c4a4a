// Each event's hash is keyed, and covers the hash before it. So an event cannot be edited, moved or removed unnoticed
// by anyone who lacks the key. Only cutting off the end would not show, and checkpoint.ts guards against that.
import { createHmac } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import type { Keyring } from '#libs/base';
import { GENESIS, type Database, type EventRow } from './schema.ts';

/** A place in the chain. Its hash vouches for everything up to it. */
export interface Link {
  sequence: number;
  hash: Uint8Array;
}

export type ChainedEvent = EventRow & { labels: string | null };

export const TIME_AS_TEXT = sql<string>`cast(events.time as text)`.as('nanos');

const Pruned = z.object({ through: z.number(), link: z.string() });

export function eventHash(key: Buffer, previous: Link, event: Omit<EventRow, 'hash'>, labels: string | null): Buffer {
  const { sequence, id, time, request_id, actor, place, changed, tokens, ms, line } = event;
  const fields = JSON.stringify([sequence, id, String(time), labels, request_id, actor, place, changed, tokens, ms]);
  return createHmac('sha256', key)
    .update(previous.hash)
    .update(fields + line)
    .digest();
}

export const sameHash = (a: Uint8Array, b: Uint8Array): boolean =>
  a instanceof Uint8Array && Buffer.compare(a, b) === 0;

/** What is wrong with the event that follows `previous`, if anything. */
export function faultIn(keyring: Keyring, previous: Link, event: ChainedEvent): string | undefined {
  const [first, last] = [previous.sequence + 1, event.sequence - 1];
  if (last >= first) return first === last ? `Event ${first} is missing.` : `Events ${first} to ${last} are missing.`;
  if (keyring.some((key) => sameHash(event.hash, eventHash(key, previous, event, event.labels)))) return undefined;
  return `Event ${event.sequence} was edited, moved or added, or OPSGATE_SECRET is not the one it was written with.`;
}

/** The first events, or those that follow `sequence`. */
export async function readChain(database: Database, limit: number, sequence?: number): Promise<ChainedEvent[]> {
  const rows = await database
    .selectFrom('events')
    .leftJoin('streams', 'streams.id', 'events.stream')
    .select(['sequence', 'events.id', 'stream', 'labels', 'request_id', 'actor', 'place', 'changed', 'tokens', 'ms'])
    .select(['line', 'hash', TIME_AS_TEXT])
    .$if(sequence !== undefined, (query) => query.where('sequence', '>', sequence ?? 0))
    .orderBy('sequence')
    .limit(limit)
    .execute();
  return rows.map(({ nanos, ...row }) => ({ ...row, time: BigInt(nanos) }));
}

/** The parsed line of the latest of the audit service's own events of one kind. */
export async function latestOwn(database: Database, kind: 'policy' | 'retention'): Promise<unknown> {
  const streams = database.selectFrom('streams').select('id').where('labels', 'like', `%"kind":"${kind}"%`);
  const own = database.selectFrom('events').select('sequence').where('stream', 'in', streams);
  const latest = await database
    .selectFrom('events')
    .select('line')
    .where('sequence', 'in', own)
    .orderBy('sequence', 'desc')
    .limit(1)
    .executeTakeFirst();
  try {
    return latest && JSON.parse(latest.line);
  } catch {
    // Only an edit can have done that, and finding edits is the chain's job.
    return undefined;
  }
}

/** The link before the oldest event kept. A retention event names it, and is itself in the chain. */
export async function readAnchor(database: Database): Promise<Link> {
  const pruned = Pruned.safeParse(await latestOwn(database, 'retention')).data;
  return pruned ? { sequence: pruned.through, hash: Buffer.from(pruned.link, 'hex') } : { sequence: 0, hash: GENESIS };
}
