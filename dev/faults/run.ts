import { EventEmitter } from 'node:events';
import { startTestbed, type Testbed } from './deployment/testbed.ts';
import { createTraffic } from './traffic/traffic.ts';
import { killAtRandom, type Kill } from './injection/kills.ts';
import { createApiFaults, type ApiFaults } from './injection/api-faults.ts';
import { watchWrites } from './checks/records.ts';
import { awaitReport, type Report } from './checks/report.ts';
import { runTimed, type TimedReport } from './timed/run.ts';
import { runWatches, type WatchReport } from './watches/run.ts';

export interface RunOptions {
  seed: number;
  questions: number;
  changes: number;
  /** How many changes with a time limit meet the kills and API faults. With none, that whole part is left out. */
  timed: number;
  /** How many watches run every minute, in a part of their own. */
  watches: number;
  perSecond: number;
  cluster: boolean;
  /** How often each kind of process is killed, and the disk filled. */
  kills: number;
  maxDownMs: number;
  /** The share of API calls that fail. */
  faultRate: number;
  hangMs: number;
  /** How long a card waits for a decision. */
  ttlMs: number;
  /** The pause before each of the three times that Slack sends an unacknowledged event again. */
  redeliveriesMs: number[];
  /** How long requests get to finish after the last fault. */
  settleMs: number;
}

/** The full run. It has Slack's real redelivery pauses, and hangs that outlast every timeout. */
export const LONG = {
  questions: 2_000,
  changes: 200,
  timed: 80,
  watches: 40,
  perSecond: 8,
  kills: 8,
  maxDownMs: 10_000,
  faultRate: 0.05,
  hangMs: 40_000,
  ttlMs: 60_000,
  redeliveriesMs: [0, 60_000, 300_000],
  settleMs: 480_000,
};

/** The run of `--short`. The tests make it without its timed changes, which wait out several real minutes. */
export const SHORT: typeof LONG = {
  questions: 60,
  changes: 24,
  timed: 12,
  watches: 0,
  perSecond: 6,
  kills: 1,
  maxDownMs: 1_000,
  faultRate: 0.04,
  hangMs: 2_000,
  ttlMs: 25_000,
  redeliveriesMs: [0, 2_000, 8_000],
  settleMs: 150_000,
};

/** A finished run. Its testbed stays up, to be inspected, until the run is disposed of. */
export interface FaultRun extends Report, AsyncDisposable {
  testbed: Testbed;
  kills: Kill[];
  watches: WatchReport | undefined;
  timed: TimedReport | undefined;
  apiFaultCounts: ApiFaults['counts'];
}

export async function runFaults(options: RunOptions): Promise<FaultRun> {
  const { seed, perSecond, maxDownMs, faultRate, hangMs, settleMs } = options;
  await using stack = new AsyncDisposableStack();
  const apiFaults = createApiFaults({ seed, rate: faultRate, hangMs });
  const testbed = stack.use(await startTestbed({ ...options, smallDisk: !options.cluster, model: apiFaults.model }));
  const { deployment, slack, scenarios } = testbed;
  using traffic = await createTraffic(deployment.api, slack, options.redeliveriesMs);

  const writes = watchWrites(deployment.cloudflare);
  const criticalMoments = watchCriticalMoments(testbed);
  deployment.cloudflare.intercept(apiFaults.cloudflare);
  apiFaults.injectIntoSlack(slack);

  const kills: Kill[] = [];
  async function withFaults(durationMs: number, rounds: number, work?: Promise<void>): Promise<void> {
    // A cluster has lost a node for good after the first spell, and cannot spare another.
    const nats = options.cluster && kills.length > 0 ? [] : deployment.nats;
    apiFaults.start();
    const killing = killAtRandom({ ...deployment, nats }, { seed, durationMs, rounds, maxDownMs, criticalMoments });
    kills.push(...(await Promise.all([killing, work]))[0]);
    apiFaults.stop();
  }
  await withFaults((scenarios.length / perSecond) * 1000, options.kills, traffic.send(scenarios, perSecond));
  const report = await awaitReport(testbed, traffic, writes, settleMs);

  const watchRun = { count: options.watches, settleMs, withFaults: (ms: number) => withFaults(ms, options.kills) };
  const watches = options.watches > 0 ? await runWatches(testbed, watchRun) : undefined;

  const timedRounds = Math.ceil(options.kills / 2);
  const timedRun = { count: options.timed, settleMs, withFaults: (ms: number) => withFaults(ms, timedRounds) };
  const timed = options.timed > 0 ? await runTimed(deployment, timedRun) : undefined;
  const held = stack.move();
  return {
    ...report,
    testbed,
    kills,
    timed,
    watches,
    apiFaultCounts: apiFaults.counts,
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

/**
 * Emits the name of each process that is between a write or a post and the record of it. A kill does the most harm
 * there, and one at a random time would seldom hit it.
 */
function watchCriticalMoments({ deployment, slack }: Testbed): EventEmitter {
  const criticalMoments = new EventEmitter();
  deployment.cloudflare.intercept(({ token }) => {
    for (const target of token === 'write' ? ['approval', 'redis', 'nats', 'disk'] : ['query'])
      criticalMoments.emit(target);
  });
  slack.onPost(() => criticalMoments.emit('ingest'));
  return criticalMoments;
}
