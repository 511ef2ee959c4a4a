// Turns stored events into LogQL entries.
import type { SelectQueryBuilder } from 'kysely';
import type { LogEntry, Labels } from '#libs/logql';
import { TIME_AS_TEXT } from '../storage/chain.ts';
import type { Database, Tables } from '../storage/schema.ts';

export const CHANGED = 'changed_';
/** The names of the text metadata fields that have their own column in the events table. */
export const TEXT_METADATA = ['request_id', 'actor', 'place'] as const;

export type EventSelection = SelectQueryBuilder<Tables, 'events', { sequence: number }>;

export const isMetadata = (name: string): boolean =>
  [...TEXT_METADATA, 'tokens', 'ms'].includes(name) || name.startsWith(CHANGED);

/**
 * Reads the events that `picked` selects as LogQL entries, oldest first. `picked` selects only sequence numbers, so
 * that an index can choose the events before any row is read.
 */
export async function readEntries(
  database: Database,
  picked: EventSelection,
  streams: Map<number, Labels>,
): Promise<LogEntry[]> {
  const rows = await database
    .selectFrom('events')
    .select([TIME_AS_TEXT, 'stream', ...TEXT_METADATA, 'tokens', 'ms', 'line'])
    .where('sequence', 'in', picked)
    .execute();
  if (rows.length === 0) return [];

  // A request's writes come after most of its events, so the areas that it changed are looked up at read time.
  const writes = await database
    .selectFrom('events')
    .select(['request_id', 'changed'])
    .where('changed', 'is not', null)
    .where('request_id', 'in', [...new Set(rows.map(({ request_id }) => request_id))])
    .execute();
  const changes = Map.groupBy(writes, ({ request_id }) => request_id);

  const entries = rows.map(({ nanos, stream, request_id, actor, place, tokens, ms, line }): LogEntry => {
    const metadata: Labels = { request_id, actor, place };
    if (tokens !== null) metadata.tokens = String(tokens);
    if (ms !== null) metadata.ms = String(ms);
    for (const { changed } of changes.get(request_id) ?? []) metadata[`${CHANGED}${changed}`] = 'true';
    return { time: BigInt(nanos), stream: streams.get(stream) ?? {}, line, metadata };
  });
  return entries.sort((a, b) => (a.time < b.time ? -1 : 1));
}
