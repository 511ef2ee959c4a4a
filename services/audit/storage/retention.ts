// Removes old events from the start of the chain. A `retention` event records the new start, so the rest still verifies.
import { randomUUID } from 'node:crypto';
import type { Keyring } from '#libs/base';
import { withChain, type Chain } from './append.ts';
import { readAnchor, faultIn, readChain, type ChainedEvent, type Link } from './chain.ts';
import { broken } from './checkpoint.ts';
import { trustedDay, DAY_MS, lastDayBefore, dayStart } from './days.ts';
import { ownEvent, type Event } from './event.ts';
import { ROLLUP_MINUTES, rollUp } from './rollups.ts';
import type { Database } from './schema.ts';

/** How many events are removed in one transaction. New events must wait while a batch is removed. */
const BATCH = 2_000;

/** Removes one batch from the start of the chain, in whole UTC days. False when nothing was old enough. */
export async function pruneBatch(database: Database, keyring: Keyring, days: number, now: number): Promise<boolean> {
  const today = Math.floor(now / DAY_MS);
  const [oldest] = await readChain(database, 1);
  if (!oldest || oldest.time >= dayStart(today - days)) return false;

  return withChain(
    database,
    keyring[0],
    async (chain) => {
      const { database, append } = chain;
      const firstDayKept = (await trustedDay(database, today)) - days;
      const old = oldPartOf(await readChain(database, BATCH), firstDayKept, today);
      if (old.length === 0) {
        await noteWaiting(chain, now);
        return false;
      }

      // Verify before deleting. Otherwise someone could backdate an event, and retention would remove it for them.
      let last = await readAnchor(database);
      for (const event of old) {
        const fault = faultIn(keyring, last, event);
        if (fault) throw broken(fault);
        last = event;
      }

      await database.deleteFrom('events').where('sequence', '<=', last.sequence).execute();
      await rollUp(database, old, -1);
      const newest = old.reduce((latest, { time }) => (time > latest ? time : latest), 0n);
      await database
        .deleteFrom('rollups')
        .where('minutes', 'in', ROLLUP_MINUTES)
        .where('start', '<=', newest)
        .where('entries', '=', 0)
        .execute();
      await append([retentionEvent(last, now, { before: new Date(firstDayKept * DAY_MS).toISOString() })]);
      return true;
    },
    () => now,
  );
}

/**
 * Returns the leading events that are old enough to remove. An event that a wrong clock dated in the future would block
 * the removal of all later events, so it is removed together with the next old event.
 */
function oldPartOf(events: ChainedEvent[], firstDayKept: number, today: number): ChainedEvent[] {
  const isOld = ({ time }: ChainedEvent): boolean => time < dayStart(firstDayKept);
  const firstKept = events.findIndex((event) => !isOld(event) && event.time < dayStart(today + 2));
  const beforeIt = firstKept < 0 ? events : events.slice(0, firstKept);
  return beforeIt.slice(0, beforeIt.findLastIndex(isOld) + 1);
}

/** Adds an event if today has none, so that `trustedDay` also counts the days on which the system is idle. */
async function noteWaiting({ database, append }: Chain, now: number): Promise<void> {
  const today = Math.floor(now / DAY_MS);
  if ((await lastDayBefore(database, today + 1)) === today) return;
  await append([retentionEvent(await readAnchor(database), now, { waiting: true })]);
}

function retentionEvent({ sequence, hash }: Link, now: number, detail: Event['detail']): Event {
  const start = { through: sequence, link: Buffer.from(hash).toString('hex') };
  return ownEvent('retention', randomUUID(), now, { ...detail, ...start });
}
