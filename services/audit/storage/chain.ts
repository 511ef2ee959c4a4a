// Each event has a keyed hash that also covers the previous event's hash. So nobody without the key can edit, move or
// remove an event unnoticed. The chain cannot show that its end was cut off, so checkpoint.ts guards against that.
import { createHmac } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import type { Keyring } from '#libs/base';
import { GENESIS, type Database, type EventRow } from './schema.ts';

/** A position in the chain. Its hash depends on every event up to that position. */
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

/** Checks that `event` is the valid successor of `previous`. Returns a description of the fault if it is not. */
export function faultIn(keyring: Keyring, previous: Link, event: ChainedEvent): string | undefined {
  const [first, last] = [previous.sequence + 1, event.sequence - 1];
  if (last >= first) return first === last ? `Event ${first} is missing.` : `Events ${first} to ${last} are missing.`;
  if (keyring.some((key) => sameHash(event.hash, eventHash(key, previous, event, event.labels)))) return undefined;
  return `Event ${event.sequence} was edited, moved or added, or OPSGATE_SECRET is not the one it was written with.`;
}

/** Reads up to `limit` events in chain order, from the start of the chain or from after `sequence`. */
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

/**
 * Finds the newest `policy` or `retention` event, which this service writes itself, and returns its parsed JSON line.
 */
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
    // Only tampering can make a line invalid JSON. Verifying the chain reports tampering, so it is ignored here.
    return undefined;
  }
}

/**
 * Returns the anchor: the link just before the oldest event that is kept. The latest retention event records the
 * anchor, and that event is itself protected by the chain.
 */
export async function readAnchor(database: Database): Promise<Link> {
  const pruned = Pruned.safeParse(await latestOwn(database, 'retention')).data;
  return pruned ? { sequence: pruned.through, hash: Buffer.from(pruned.link, 'hex') } : { sequence: 0, hash: GENESIS };
}
