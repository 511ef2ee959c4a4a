import { once, type EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVICES } from '#libs/runtime';
import { between, pick, randomOf, type Random } from '../../../demo/cloudflare/random.ts';
import type { Stage } from '../stage/stage.ts';
import type { Breakable } from '../stage/storage.ts';

const TARGETS = [...SERVICES, 'nats', 'redis', 'disk'] as const;
type Target = (typeof TARGETS)[number];

/** How long a kill may wait for its worst moment. */
const AIM_MS = 1_500;

export interface KillOptions {
  seed: number;
  /** Of the traffic. Every kind of process is killed, and the disk filled, once in each of its `rounds`. */
  durationMs: number;
  rounds: number;
  maxDownMs: number;
  /** Emits a target's name at the moments when its death would hurt most. */
  moments: EventEmitter;
}

export interface Kill {
  target: Target;
  at: string;
  downMs: number;
}

/** Resolves when all is running again, but for the node that a cluster loses for good in the last round. */
export async function killAtRandom(stage: Stage, options: KillOptions): Promise<Kill[]> {
  const { seed, durationMs, rounds, maxDownMs, moments } = options;
  const random = randomOf(seed, 'kills');
  const targets = TARGETS.filter((target) => victimsOf(target).length > 0);
  const order = Array.from({ length: rounds }, () => shuffled(targets, random)).flat();
  const slotMs = durationMs / order.length;
  const outages = new Map<Breakable | Target, Promise<unknown>>();
  const kills: Kill[] = [];

  function victimsOf(target: Target): Breakable[] {
    if (target === 'nats') return stage.nats;
    if (target === 'disk') return stage.disk ? [stage.disk] : [];
    return target === 'redis' ? [stage.redis] : stage.replicas.filter(({ service }) => service === target);
  }

  async function strike(target: Target, victim: Breakable, downMs: number): Promise<void> {
    await once(moments, target, { signal: AbortSignal.timeout(AIM_MS) }).catch(() => undefined);
    kills.push({ target, at: new Date().toISOString(), downMs });
    await victim.kill();
    if (downMs < Infinity) await sleep(downMs).then(() => victim.revive());
  }

  const strikes = order.map(async (target, slot) => {
    const victim = pick(random, victimsOf(target));
    const isForGood = target === 'nats' && stage.nats.length > 1 && slot === order.lastIndexOf('nats');
    const downMs = isForGood ? Infinity : between(random, 0, maxDownMs);
    await sleep((slot + random()) * slotMs);
    // Both replicas of a service may be down at once, but a cluster is only meant to outlive the loss of one node.
    const turn = target === 'nats' ? target : victim;
    const outage = Promise.resolve(outages.get(turn)).then(() => strike(target, victim, downMs));
    outages.set(turn, outage);
    return outage;
  });
  await Promise.all(strikes);
  return kills;
}

function shuffled<T>(values: readonly T[], random: Random): T[] {
  const keyed = values.map((value) => ({ value, key: random() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ value }) => value);
}
