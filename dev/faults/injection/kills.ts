import { once, type EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '#libs/runtime';
import { between, pick, seededRandom, type Random } from '../../../demo/synthetic/random.ts';
import type { Deployment } from '../deployment/deployment.ts';
import type { Breakable } from '../deployment/storage.ts';

const TARGETS = [...SERVICES, 'nats', 'redis', 'disk'] as const;
type Target = (typeof TARGETS)[number];

/** How long a kill waits for a critical moment before it goes ahead anyway. */
const MOMENT_WAIT_MS = 1_500;

export interface KillOptions {
  seed: number;
  /** How long the traffic lasts. The kills are spread over this time. */
  durationMs: number;
  /** In each round, every kind of process is killed once and the disk is filled once. */
  rounds: number;
  maxDownMs: number;
  /** Emits a target's name whenever killing it would do the most harm. */
  criticalMoments: EventEmitter;
}

export interface Kill {
  target: Target;
  at: string;
  downMs: number;
}

/**
 * Kills and restarts processes in an order that the seed fixes. Resolves when all are running again, except for one
 * NATS node of a cluster, which stays down after the last round.
 */
export async function killAtRandom(
  deployment: Pick<Deployment, 'replicas' | 'nats' | 'redis' | 'disk'>,
  options: KillOptions,
): Promise<Kill[]> {
  const { seed, durationMs, rounds, maxDownMs, criticalMoments } = options;
  const random = seededRandom(seed, 'kills');
  const targets = TARGETS.filter((target) => instancesOf(target).length > 0);
  const order = Array.from({ length: rounds }, () => shuffled(targets, random)).flat();
  const slotMs = durationMs / order.length;
  const outages = new Map<Breakable | Target, Promise<unknown>>();
  const kills: Kill[] = [];

  function instancesOf(target: Target): Breakable[] {
    if (target === 'nats') return deployment.nats;
    if (target === 'disk') return deployment.disk ? [deployment.disk] : [];
    return target === 'redis' ? [deployment.redis] : deployment.replicas.filter(({ service }) => service === target);
  }

  async function takeDown(target: Target, instance: Breakable, downMs: number): Promise<void> {
    await once(criticalMoments, target, { signal: AbortSignal.timeout(MOMENT_WAIT_MS) }).catch(() => undefined);
    kills.push({ target, at: new Date().toISOString(), downMs });
    await instance.kill();
    if (downMs < Infinity) await sleep(downMs).then(() => instance.revive());
  }

  const scheduled = order.map(async (target, slot) => {
    const instance = pick(random, instancesOf(target));
    const isPermanent = target === 'nats' && deployment.nats.length > 1 && slot === order.lastIndexOf('nats');
    const downMs = isPermanent ? Infinity : between(random, 0, maxDownMs);
    await sleep((slot + random()) * slotMs);
    // Both replicas of a service may be down at once, but a cluster is only meant to outlive the loss of one node.
    const turn = target === 'nats' ? target : instance;
    const outage = Promise.resolve(outages.get(turn)).then(() => takeDown(target, instance, downMs));
    outages.set(turn, outage);
    return outage;
  });
  await Promise.all(scheduled);
  return kills;
}

function shuffled<T>(values: readonly T[], random: Random): T[] {
  const keyed = values.map((value) => ({ value, key: random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ value }) => value);
}
