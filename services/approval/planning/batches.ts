import { targetsOf } from '../checked-step.ts';
import type { PlanStep } from '../plan.ts';
import type { Writers } from '../writers.ts';

export const STEPS_AT_ONCE = 8;

/** Splits a plan, in order, into runs of steps that share no target, and so can be worked on at once. */
export function* unrelatedBatches<Item extends { step?: PlanStep }>(
  writers: Writers,
  items: Item[],
): Generator<Item[]> {
  let [batch, taken] = [[] as Item[], new Set<string>()];
  for (const item of items) {
    const targets = new Set(item.step && targetsOf(writers, item.step));
    if (batch.length === STEPS_AT_ONCE || !targets.isDisjointFrom(taken)) {
      yield batch;
      [batch, taken] = [[], new Set()];
    }
    batch.push(item);
    taken = taken.union(targets);
  }
  yield batch;
}
