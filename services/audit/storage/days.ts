// Keeps a clock that has jumped ahead from making retention delete the whole log.
import { sql } from 'kysely';
import type { Database } from './schema.ts';

export const DAY_MS = 86_400_000;
/** After the clock jumps, it is trusted again once the log has events on this many consecutive days. */
const DAYS_TO_TRUST = 7;

/** Returns the first nanosecond of a UTC day. `day` is the number of days since the start of 1970. */
export const dayStart = (day: number): bigint => BigInt(day) * BigInt(DAY_MS) * 1_000_000n;

/** The last day before `day` that has an event. */
export async function lastDayBefore(database: Database, day: number): Promise<number | undefined> {
  const { nanos } = await database
    .selectFrom('events')
    .select(sql<string | null>`cast(max(time) as text)`.as('nanos'))
    .where('time', '<', dayStart(day))
    .executeTakeFirstOrThrow();
  return nanos === null ? undefined : Number(BigInt(nanos) / dayStart(1));
}

/**
 * Returns the day from which retention counts back. A wrong clock and a long pause both leave a gap in the log, but
 * only after a pause does the log continue for days. So this looks at today and the last few days that have events. It
 * returns today if those days are consecutive, and otherwise the earliest of them.
 */
export async function trustedDay(database: Database, today: number): Promise<number> {
  const days = [today];
  for (let day = await lastDayBefore(database, today); day !== undefined; day = await lastDayBefore(database, day)) {
    if (days.push(day) === DAYS_TO_TRUST) break;
  }
  return days.every((day, index) => day === today - index) ? today : Math.min(...days);
}
