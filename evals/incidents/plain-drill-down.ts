// The plainest greedy drill-down, as a yardstick: three steps, no threshold, and always exactly one answer.
import type { Counts, Leaf, Slice } from '#libs/sources/kit';

function added(leaves: Leaf[]): Counts {
  const of = (period: keyof Counts, part: 'bad' | 'total'): number =>
    leaves.reduce((sum, leaf) => sum + leaf[period][part], 0);
  return {
    now: { bad: of('now', 'bad'), total: of('now', 'total') },
    before: { bad: of('before', 'bad'), total: of('before', 'total') },
  };
}

export function plainDrillDown(leaves: Leaf[], direction: 'up' | 'down' = 'up'): Slice[] {
  const all = added(leaves).before;
  const usual = (all.bad + 0.5) / (all.total + 1);
  function scoreOf(some: Leaf[]): number {
    const { now, before } = added(some);
    const expected = (now.total * (before.bad + usual)) / (before.total + 1);
    const score = (now.bad && now.bad * Math.log(now.bad / expected)) - (now.bad - expected);
    return now.bad > expected === (direction === 'up') ? score : 0;
  }

  let found = { slice: {} as Slice, leaves, score: 0 };
  for (let step = 0; step < 3; step++) {
    const parent = found;
    for (const dimension of Object.keys(leaves[0]?.keys ?? {})) {
      for (const [value, own] of Map.groupBy(parent.leaves, ({ keys }) => keys[dimension] ?? '')) {
        const score = own.length < parent.leaves.length ? scoreOf(own) : 0;
        if (score > found.score) found = { slice: { ...parent.slice, [dimension]: value }, leaves: own, score };
      }
    }
  }
  return [found.slice];
}
