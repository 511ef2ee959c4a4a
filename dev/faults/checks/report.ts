import { setTimeout as sleep } from 'node:timers/promises';
import type { Testbed } from '../deployment/testbed.ts';
import { isChange } from '../traffic/scenarios.ts';
import type { Traffic } from '../traffic/traffic.ts';
import { findViolations, CHECKS, type Violations } from './checks.ts';
import { collectRecords, latestStatus, type Records, type Write } from './records.ts';

const POLL_MS = 2_000;
const VIOLATIONS_SHOWN = 10;

export interface Report {
  records: Records;
  violations: Violations;
}

/**
 * Runs the checks again and again until they pass or `settleMs` is over, since requests may still be finishing. Waiting
 * hides no violation: a repeated write or post stays in the records.
 */
export async function awaitReport(
  testbed: Testbed,
  traffic: Traffic,
  writes: Write[],
  settleMs: number,
): Promise<Report> {
  for (const giveUpAt = Date.now() + settleMs; ; await sleep(POLL_MS)) {
    const isLastTry = Date.now() > giveUpAt;
    if (traffic.isBusy() && !isLastTry) continue;
    const records = await collectRecords(testbed, traffic, writes).catch((error: unknown) => {
      // A cluster may still be choosing its leaders.
      if (isLastTry) throw error;
    });
    if (!records) continue;
    const violations = findViolations(records);
    if (isLastTry || Object.keys(violations).length === 0) return { records, violations };
  }
}

/** How many requests of each kind ended in each way. */
export function tallyStatuses(records: Records): Record<string, Record<string, number>> {
  const tally: ReturnType<typeof tallyStatuses> = {};
  for (const transcript of records.transcripts) {
    const kind = transcript.scenario.rival ? 'rival changes' : isChange(transcript.scenario) ? 'changes' : 'questions';
    const row = (tally[`${kind} by ${transcript.scenario.surface}`] ??= {});
    const status = transcript.isAcknowledged ? latestStatus(records, transcript) : 'unacknowledged';
    row[status] = (row[status] ?? 0) + 1;
  }
  return tally;
}

export function printReport({ records, violations }: Report): void {
  const { writes, effects, posts, queues, chain } = records;
  console.table(tallyStatuses(records));
  console.log(`${writes.length} writes were sent, and ${effects.length} took effect.`);
  console.log(`Slack holds ${posts.length} messages, and the dead letters ${queues.dead?.messages}. ${chain.said}`);
  printViolations(Object.keys(CHECKS), violations);
}

export function printViolations(checkNames: string[], violations: Violations): void {
  for (const name of checkNames) {
    const found = violations[name] ?? [];
    console.log(found.length === 0 ? `ok      ${name}` : `BROKEN  ${name}: ${found.length}`);
    for (const line of found.slice(0, VIOLATIONS_SHOWN)) console.log(`          ${line}`);
    if (found.length > 0) process.exitCode = 1;
  }
}
