// Puts timed changes through the troubles that would spoil the rest of a run: a freeze, an API outage, a stop that
// outlasts them, and a restore. They share one stretch of time, since each must wait out a real minute.
import { setTimeout as sleep } from 'node:timers/promises';
import { failure } from '#demo';
import { createLogger } from '#libs/base';
import { connectRedis } from '#libs/runtime';
import type { Deployment } from '../deployment/deployment.ts';
import { FOR_MS, KINDS, type Trial, type Trials } from './trials.ts';

/** The time between the ends of one episode's changes and the next's. It leaves room for three failed tries. */
const GAP_MS = 20_000;
/** How long a trouble lasts beyond the end of its changes. */
const BEYOND_MS = 5_000;

const lastEnd = (group: Trial[]): number =>
  Math.max(...group.flatMap(({ writes }) => writes.filter(({ after }) => after).map(({ at }) => at))) + FOR_MS;
const sleepUntil = (at: number): Promise<void> => sleep(Math.max(0, at - Date.now()));

export async function runEpisodes(deployment: Deployment, trials: Trials): Promise<void> {
  const { api, cloudflare, replicas, redis } = deployment;
  const startGroup = (episode: string): Promise<Trial[]> =>
    Promise.all(KINDS.map((kind) => trials.start(kind, episode)));
  const approvals = replicas.filter(({ service }) => service === 'approval');
  async function cli(...args: string[]): Promise<void> {
    const ran = await deployment.cli(...args);
    if (ran.code !== 0) throw new Error(`opsgate ${args.join(' ')} failed: ${ran.stderr}`);
  }

  const [, cutOff] = await Promise.all([startGroup('a freeze'), startGroup('an API outage')]);
  await sleep(GAP_MS);
  const stopped = await startGroup('a stop');
  await sleep(GAP_MS);
  const restored = await startGroup('a restore');

  const zoneIds = cutOff.map(({ zone }) => cloudflare.account.zone(zone).id);
  const endOutage = cloudflare.intercept(({ path }) =>
    zoneIds.some((id) => path.includes(id)) ? failure(503, 1000, 'Service unavailable') : undefined,
  );
  // The backup holds every change as standing, so after the restore the first three groups must not be lifted again.
  await Promise.all([api.freeze(), cli('backup', 'timed.backup')]);

  await sleepUntil(lastEnd(cutOff) + GAP_MS / 2);
  endOutage();
  await Promise.all(approvals.map((replica) => replica.kill()));
  await sleepUntil(lastEnd(stopped) + BEYOND_MS);
  await Promise.all(approvals.map((replica) => replica.revive()));

  await sleepUntil(lastEnd(restored) - 2 * BEYOND_MS);
  await trials.refresh();
  await Promise.all(replicas.map((replica) => replica.kill()));
  const admin = connectRedis(redis.url, createLogger('faults', 'silent'));
  await admin.flushall().finally(() => admin.disconnect());
  await cli('restore', 'timed.backup', '--keys', 'all', '--no-audit');
  await sleepUntil(lastEnd(restored) + BEYOND_MS);
  await Promise.all(replicas.map((replica) => replica.revive()));
}
