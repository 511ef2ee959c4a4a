import { setTimeout as sleep } from 'node:timers/promises';
import type { Venue } from '../stage/venue.ts';
import { isChange } from '../traffic/errands.ts';
import type { Traffic } from '../traffic/traffic.ts';
import { breachesIn, CHECKS, type Breaches } from './checks.ts';
import { gatherRecords, statusOf, type Records, type Write } from './records.ts';

const LOOK_EVERY_MS = 2_000;
const BREACHES_SHOWN = 10;

export interface Verdict {
  records: Records;
  breaches: Breaches;
}

/** Waits for the work in hand to end. What was seen is only ever added to, so waiting hides no breach. */
export async function awaitVerdict(
  venue: Venue,
  traffic: Traffic,
  writes: Write[],
  patienceMs: number,
): Promise<Verdict> {
  for (const giveUpAt = Date.now() + patienceMs; ; await sleep(LOOK_EVERY_MS)) {
    const isLastLook = Date.now() > giveUpAt;
    if (traffic.isBusy() && !isLastLook) continue;
    const records = await gatherRecords(venue, traffic, writes).catch((error: unknown) => {
      // A cluster may still be choosing its leaders.
      if (isLastLook) throw error;
    });
    if (!records) continue;
    const breaches = breachesIn(records);
    if (isLastLook || Object.keys(breaches).length === 0) return { records, breaches };
  }
}

/** How many requests of each kind ended in each way. */
export function tallyOf(records: Records): Record<string, Record<string, number>> {
  const tally: ReturnType<typeof tallyOf> = {};
  for (const visit of records.visits) {
    const kind = visit.errand.rival ? 'rival changes' : isChange(visit.errand) ? 'changes' : 'questions';
    const row = (tally[`${kind} by ${visit.errand.surface}`] ??= {});
    const status = visit.isAcknowledged ? statusOf(records, visit) : 'unacknowledged';
    row[status] = (row[status] ?? 0) + 1;
  }
  return tally;
}

export function printVerdict({ records, breaches }: Verdict): void {
  const { writes, effects, posts, queues, chain } = records;
  console.table(tallyOf(records));
  console.log(`${writes.length} writes were sent, and ${effects.length} took effect.`);
  console.log(`Slack holds ${posts.length} messages, and the dead letters ${queues.dead?.messages}. ${chain.said}`);
  printBreaches(Object.keys(CHECKS), breaches);
}

export function printBreaches(promises: string[], breaches: Breaches): void {
  for (const name of promises) {
    const found = breaches[name] ?? [];
    console.log(found.length === 0 ? `ok      ${name}` : `BROKEN  ${name}: ${found.length}`);
    for (const line of found.slice(0, BREACHES_SHOWN)) console.log(`          ${line}`);
    if (found.length > 0) process.exitCode = 1;
  }
}
