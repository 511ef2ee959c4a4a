import { randomUUID } from 'node:crypto';
import type { Keyring } from '#libs/keys';
import { withChain } from './append.ts';
import { anchorOf, faultIn, readChain } from './chain.ts';
import { broken } from './checkpoint.ts';
import { ownEvent } from './event.ts';
import { ROLLUP_MINUTES, rollUp } from './rollups.ts';
import type { Database } from './schema.ts';

const DAY_MS = 86_400_000;
/** Writes wait while a batch is pruned. */
const BATCH = 2_000;

/** Removes one batch from the start of the chain, in whole UTC days. False when nothing was old enough. */
export async function pruneBatch(database: Database, keyring: Keyring, days: number, now: number): Promise<boolean> {
  const before = new Date((Math.floor(now / DAY_MS) - days) * DAY_MS);
  const cutoff = BigInt(before.getTime()) * 1_000_000n;
  const [oldest] = await readChain(database, 1);
  if (!oldest || oldest.time >= cutoff) return false;

  return withChain(database, keyring[0], async ({ database, append }) => {
    const batch = await readChain(database, BATCH);
    const firstKept = batch.findIndex(({ time }) => time >= cutoff);
    const old = firstKept < 0 ? batch : batch.slice(0, firstKept);
    if (old.length === 0) return false;

    // Otherwise backdating an event would be a way to have it removed, and the evidence with it.
    let last = await anchorOf(database);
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
    const detail = {
      before: before.toISOString(),
      through: last.sequence,
      link: Buffer.from(last.hash).toString('hex'),
    };
    await append([ownEvent('retention', randomUUID(), now, detail)]);
    return true;
  });
}
