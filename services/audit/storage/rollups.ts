// Roll-ups are sums of events by stream and period. They let a query over months read a few rows instead of every event.
import { sql } from 'kysely';
import { chunked, type Database, type EventRow, type Tables } from './schema.ts';

/** The widths of the roll-ups in minutes, widest first. Each width divides evenly into the width before it. */
export const ROLLUP_MINUTES = [60, 5, 1];

export const nanosIn = (minutes: number): bigint => BigInt(minutes) * 60_000_000_000n;

/** Adds the events to their roll-ups, or with a `sign` of -1 takes them out. */
export async function rollUp(database: Database, events: EventRow[], sign: 1 | -1): Promise<void> {
  const sums = new Map<string, Tables['rollups']>();
  for (const { time, stream, line, tokens } of events) {
    const bytes = Buffer.byteLength(line);
    const minute = Number(time / nanosIn(1));
    for (const minutes of ROLLUP_MINUTES) {
      const start = minute - (minute % minutes);
      const key = `${minutes} ${start} ${stream}`;
      const sum = sums.get(key) ?? { minutes, start: nanosIn(start), stream, entries: 0, bytes: 0, tokens: null };
      sum.entries += sign;
      sum.bytes += sign * bytes;
      if (tokens !== null) sum.tokens = (sum.tokens ?? 0) + sign * tokens;
      sums.set(key, sum);
    }
  }
  for (const rows of chunked([...sums.values()])) {
    await database
      .insertInto('rollups')
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(['minutes', 'start', 'stream']).doUpdateSet({
          entries: sql`rollups.entries + excluded.entries`,
          bytes: sql`rollups.bytes + excluded.bytes`,
          tokens: sql`rollups.tokens + excluded.tokens`,
        }),
      )
      .execute();
  }
}
