// Draws incidents of a made-up video service, as leaves with a known cause. They are as awkward as real data tends to
// be: leaves differ in size by orders of magnitude, rates wander by more than chance, and a cause hits its leaves unevenly.
import { normal, poisson, seededRandom, type Random } from '#demo';
import type { Leaf, Slice } from '#libs/sources/kit';

const CALM = {
  viewers: 300_000,
  /** How far a leaf's rate moves from minute to minute. It and the next two are standard deviations of logarithms. */
  wander: 0.1,
  /** How much a cause's effect differs from leaf to leaf. */
  uneven: 0.2,
  /** How much it differs between the values of the other dimensions, as a slow server hurts high bitrates most. */
  leaning: 0,
  /** The share of leaves that flare up by themselves. */
  bursts: 0,
  /** The most of the effect that reaches the leaves which lack only one of the cause's values. */
  leak: 0,
  /** The most that the rate rises everywhere else. */
  spill: 0,
};

export const CONDITIONS = {
  calm: CALM,
  sparse: { ...CALM, viewers: 8000, wander: 0.25, uneven: 0.5, bursts: 0.01 },
  noisy: { ...CALM, viewers: 100_000, wander: 0.45, uneven: 0.5, bursts: 0.02, spill: 0.2 },
  uneven: { ...CALM, viewers: 50_000, wander: 0.25, uneven: 0.7, leaning: 0.4, bursts: 0.01, spill: 0.1 },
  leaky: { ...CALM, viewers: 50_000, wander: 0.25, uneven: 0.4, bursts: 0.01, leak: 0.25, spill: 0.1 },
};
export type Conditions = typeof CALM;

const SIZES = { network: 14, server: 7, bitrate: 5, device: 4, protocol: 2 };
const MINUTES_BEFORE = 4;

const factor = (random: Random, spread: number): number => Math.exp(spread * normal(random));
const holds = (slice: Slice, keys: Slice): boolean => Object.entries(slice).every(([name, key]) => keys[name] === key);

/** A count of independent events. A large one is nearly normal, which is quicker to draw. */
function count(random: Random, mean: number): number {
  return mean > 30 ? Math.max(0, Math.round(mean + Math.sqrt(mean) * normal(random))) : poisson(random, mean);
}

interface Audience {
  keys: Slice;
  viewers: number;
  rate: number;
}

function drawAudiences(random: Random, viewers: number): Audience[] {
  let all: Audience[] = [{ keys: {}, viewers: 1, rate: 0.025 * factor(random, 0.5) }];
  for (const [name, size] of Object.entries(SIZES)) {
    const skew = 0.8 + 1.7 * random();
    const values = Array.from({ length: size }, (_, rank) => ({
      share: (rank + 1) ** -skew,
      rate: factor(random, 0.3),
    }));
    // Each branch has a mix of its own, and lacks some values, so that the dimensions are not independent.
    all = all.flatMap((parent) =>
      values
        .map(({ share, rate }, rank) => ({
          keys: { ...parent.keys, [name]: String(rank) },
          viewers: parent.viewers * share * factor(random, 0.7),
          rate: parent.rate * rate * factor(random, 0.15),
        }))
        .filter(() => parent.viewers === 1 || random() > 0.25),
    );
  }
  const scale = (viewers * factor(random, 0.7)) / all.reduce((sum, each) => sum + each.viewers, 0);
  return all.map((each) => ({ ...each, viewers: each.viewers * scale })).filter((each) => each.viewers > 0.5);
}

/** A cause is large enough to show in the total, and each of its values leaves out a part of the audience. */
function drawCause(random: Random, audiences: Audience[]): { slice: Slice; share: number } {
  const viewersIn = (slice: Slice): number =>
    audiences.reduce((sum, { keys, viewers }) => sum + (holds(slice, keys) ? viewers : 0), 0);
  const depth = [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3][Math.floor(random() * 11)];
  for (let tries = 0; ; tries++) {
    const { keys = {} } = audiences[Math.floor(random() * audiences.length)] ?? {};
    const shuffled = Object.entries(keys).map((entry) => ({ entry, order: random() }));
    const entries = shuffled
      .sort((a, b) => a.order - b.order)
      .map(({ entry }) => entry)
      .slice(0, depth);
    const slice = Object.fromEntries(entries);
    const own = viewersIn(slice);
    const isNeeded = (_: unknown, index: number): boolean =>
      own < 0.9 * viewersIn(Object.fromEntries(entries.toSpliced(index, 1)));
    if (tries > 200 || (own > 0.015 * viewersIn({}) && entries.every(isNeeded)))
      return { slice, share: own / viewersIn({}) };
  }
}

/** One incident in 16 has two causes. A quiet minute has none. */
export function drawStalls(seed: number, conditions: Conditions, isQuiet = false): { leaves: Leaf[]; causes: Slice[] } {
  const random = seededRandom('stalls', seed);
  const { viewers, wander, uneven, leaning, bursts, leak, spill } = conditions;
  const audiences = drawAudiences(random, viewers);
  const causes = Array.from({ length: isQuiet ? 0 : random() < 1 / 16 ? 2 : 1 }, () => {
    const { slice, share } = drawCause(random, audiences);
    const rise = Math.min(25, Math.max(0.8, (0.5 * factor(random, 0.7)) / share));
    return { slice, rise, isAdded: random() < 0.5, shift: factor(random, 0.2) };
  });
  // Viewers who flee a fault, or share its infrastructure, stall a little more everywhere.
  const everywhere = isQuiet ? 1 : 1 + spill * random();
  const leaked = leak * random();
  const lean = (entry: string[]): number => factor(seededRandom('lean', seed, ...entry), leaning);

  const leaves = audiences.map(({ keys, viewers: mean, rate }) => {
    const minute = (size: number, chance: number): Leaf['now'] => {
      const total = count(random, size * factor(random, 0.05));
      const flare = random() < bursts ? 2 + 4 * random() : 1;
      return { total, bad: Math.min(total, count(random, total * chance * flare * factor(random, wander))) };
    };
    const earlier = Array.from({ length: MINUTES_BEFORE }, () => minute(mean, rate));
    const cause = causes.find(({ slice }) => holds(slice, keys));
    const near = causes.find(({ slice }) => {
      const matches = Object.entries(slice).map(([name, key]) => keys[name] === key);
      return matches.length > 1 && matches.filter((match) => !match).length === 1;
    });
    const { rise = 0, isAdded = false, slice = {} } = cause ?? near ?? {};
    const others = Object.entries(keys).filter(([name]) => leaning > 0 && rise > 0 && !(name in slice));
    const effect = others.reduce((all, entry) => all * lean(entry), rise * factor(random, uneven));
    const extra = effect * (isAdded ? 0.025 : rate) * (cause ? 1 : leaked);
    return {
      keys,
      now: minute(mean * (cause?.shift ?? 1), Math.min(0.9, rate * everywhere + extra)),
      before: earlier.reduce((sum, each) => ({ bad: sum.bad + each.bad, total: sum.total + each.total })),
    };
  });
  return { leaves, causes: causes.map(({ slice }) => slice) };
}
