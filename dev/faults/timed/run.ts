// The second part of a fault run. Timed changes are applied and lifted under the same kills and API faults, and then
// put through the episodes.
import { setTimeout as sleep } from 'node:timers/promises';
import { runChecks, type Violations } from '../checks/checks.ts';
import { printViolations } from '../checks/report.ts';
import type { Deployment } from '../deployment/deployment.ts';
import { liftingsOf, TIMED_CHECKS } from './checks.ts';
import { runEpisodes } from './episodes.ts';
import { createTrials, FOR_MS, KINDS, type Trial, type Trials } from './trials.ts';

const BETWEEN_STARTS_MS = 2_000;
const POLL_MS = 2_000;

export interface TimedReport {
  trials: Trial[];
  violations: Violations;
}

interface TimedOptions {
  count: number;
  settleMs: number;
  /** Kills processes and fails API calls for this long. */
  withFaults: (durationMs: number) => Promise<unknown>;
}

export async function runTimed(
  deployment: Deployment,
  { count, settleMs, withFaults }: TimedOptions,
): Promise<TimedReport> {
  using trials = await createTrials(deployment.api, deployment.cloudflare);
  const started = Array.from({ length: count }, async (_, index) => {
    await sleep(index * BETWEEN_STARTS_MS);
    return trials.start(KINDS[index % KINDS.length] ?? 'block', 'kills and API faults');
  });
  // One spell of faults falls on the writes that start the changes, and another on those that lift them.
  const spellMs = count * BETWEEN_STARTS_MS;
  const firstEnd = sleep(FOR_MS);
  await Promise.all([
    ...started,
    withFaults(spellMs)
      .then(() => firstEnd)
      .then(() => withFaults(spellMs)),
  ]);
  // These must have ended before the episodes begin, or their troubles would be mixed up.
  const violations = await awaitViolations(trials, settleMs);
  if (Object.keys(violations).length > 0) return { trials: trials.all, violations };

  await runEpisodes(deployment, trials);
  return { violations: await awaitViolations(trials, settleMs), trials: trials.all };
}

async function awaitViolations(trials: Trials, settleMs: number): Promise<Violations> {
  for (const giveUpAt = Date.now() + settleMs; ; await sleep(POLL_MS)) {
    await trials.refresh();
    const violations = runChecks(TIMED_CHECKS, trials.all);
    if (Date.now() > giveUpAt || Object.keys(violations).length === 0) return violations;
  }
}

export function printTimedReport({ trials, violations }: TimedReport): void {
  /** The seconds from the end of a change that one write started to its lifting. */
  const delayOf = (trial: Trial): number[] => {
    const [start, lifting] = trial.writes;
    return start && lifting && !lifting.after ? [Math.round((lifting.at - start.at - FOR_MS) / 100) / 10] : [];
  };
  const row = (all: Trial[]): object => ({
    asked: all.length,
    lifted: all.filter((trial) => liftingsOf(trial).length > 0).length,
    'edited by someone': all.filter(({ isEdited }) => isEdited).length,
    'told "not lifted"': all.filter(({ requests }) => requests.some(({ notices }) => notices.includes('not_lifted')))
      .length,
    'latest, in seconds': Math.max(0, ...all.flatMap(delayOf)),
  });
  console.table(
    Object.fromEntries(
      Map.groupBy(trials, ({ episode }) => episode)
        .entries()
        .map(([episode, all]) => [episode, row(all)]),
    ),
  );
  printViolations(Object.keys(TIMED_CHECKS), violations);
}
