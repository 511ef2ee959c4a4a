// A part of a fault run in which watches report every minute, while processes are killed and API calls fail.
import { setTimeout as sleep } from 'node:timers/promises';
import { openWatches } from '#test/watches';
import { runChecks, type Violations } from '../checks/checks.ts';
import { printViolations } from '../checks/report.ts';
import type { AuditLine, Testbed } from '../deployment/testbed.ts';
import { WATCH_CHECKS, type WatchHistory } from './checks.ts';

const MINUTE_MS = 60_000;
const MINUTES = 3;
const POLL_MS = 2_000;
/** The id of a planned run's request holds its watch and its instant. */
const RUN_ID = /^(w\d+)-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)00Z$/;

export interface WatchReport {
  histories: WatchHistory[];
  violations: Violations;
}

interface WatchOptions {
  count: number;
  settleMs: number;
  /** Kills processes and fails API calls for this long. */
  withFaults: (durationMs: number) => Promise<unknown>;
}

export async function runWatches(
  testbed: Testbed,
  { count, settleMs, withFaults }: WatchOptions,
): Promise<WatchReport> {
  const { deployment } = testbed;
  await using stack = new AsyncDisposableStack();
  const watches = stack.adopt(await openWatches(deployment), (opened) => opened.stop());
  const last = Math.floor(Date.now() / MINUTE_MS + MINUTES) * MINUTE_MS;
  const schedule = { everyMs: MINUTE_MS, until: new Date(last).toISOString() };
  const made = await Promise.all(
    deployment.cloudflare.account.zones.slice(0, count).map(({ name }) =>
      watches.make({
        read: { form: { of: 'records', scope: [name], count: true } },
        rule: { kind: 'report' },
        schedule,
      }),
    ),
  );
  // Each spell of faults falls on the seconds in which runs are claimed, read and reported.
  for (let at = last - (MINUTES - 1) * MINUTE_MS; at <= last; at += MINUTE_MS) {
    await sleep(Math.max(0, at - POLL_MS - Date.now()));
    await withFaults(4 * POLL_MS);
  }

  const bulletins: Awaited<ReturnType<typeof watches.news>> = [];
  for (const giveUpAt = Date.now() + settleMs; ; await sleep(POLL_MS)) {
    bulletins.push(...(await watches.news()));
    const requests = Map.groupBy(await testbed.auditLines(), ({ request_id: id }) => id);
    const histories = made.map(({ watch: { id, nextRuns } }) => ({
      id,
      planned: nextRuns,
      requests: requestsOf(id, requests),
      reports: bulletins
        .filter(({ request }) => RUN_ID.exec(request.id)?.[1] === id)
        .map(({ request, paragraphs = [] }) => ({
          plannedAt: request.asOf,
          standsForMissed: paragraphs.some((text) => text.includes('were missed')),
        })),
    }));
    const violations = runChecks(WATCH_CHECKS, histories);
    const isOver = Object.keys(violations).length === 0 && (await watches.list()).length === 0;
    if (isOver || Date.now() > giveUpAt) return { histories, violations };
  }
}

function requestsOf(watchId: string, requests: Map<string, AuditLine[]>): WatchHistory['requests'] {
  return [...requests]
    .filter(([id]) => RUN_ID.exec(id)?.[1] === watchId)
    .map(([id, lines]) => ({
      plannedAt: id.replace(RUN_ID, '$2-$3-$4T$5:$6:00.000Z'),
      questions: lines.filter(({ kind }) => kind === 'question').length,
      outcomes: lines.flatMap(({ kind, status }) => (kind === 'outcome' ? String(status) : [])),
    }));
}

export function printWatchReport({ histories, violations }: WatchReport): void {
  const total = (part: 'planned' | 'requests' | 'reports'): number =>
    histories.flatMap<unknown>((each) => each[part]).length;
  console.log(
    `${histories.length} watches planned ${total('planned')} runs, made ${total('requests')} and posted ${total('reports')} reports.`,
  );
  printViolations(Object.keys(WATCH_CHECKS), violations);
}
