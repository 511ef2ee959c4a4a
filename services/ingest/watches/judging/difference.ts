// Compares what a read found with the baseline. What could not be read is neither lost nor changed.
import { isDeepStrictEqual } from 'node:util';
import type { InventoryThing } from '#libs/forms';
import type { Taken } from './inventory.ts';
import type { Baseline } from './memory.ts';

export type Difference =
  | { kind: 'added' | 'removed'; thing: InventoryThing }
  | { kind: 'changed'; thing: InventoryThing; before: InventoryThing; fields: string[] };

/**
 * Returns the differences, and the things of the next baseline. `tellsApart` names the fields that tell things of one
 * key apart: two that differ in several of them are not one thing that changed.
 */
export function compare(
  baseline: Baseline,
  taken: Taken,
  tellsApart: string[] = [],
): { differences: Difference[]; things: InventoryThing[] } {
  const [unread, unseen] = [new Set(taken.unread), new Set(baseline.unseen)];
  const left = Map.groupBy(baseline.things, ({ key }) => key);
  const differences: Difference[] = [];
  const things: InventoryThing[] = [];

  /** Pairs each thing with an earlier one of its key that `fits`, and returns those that found none. */
  function pair(found: InventoryThing[], fits: (fields: string[]) => boolean): InventoryThing[] {
    return found.filter((thing) => {
      const earlier = left.get(thing.key) ?? [];
      const index = earlier.findIndex((each) => fits(changedFields(each, thing)));
      const [before] = index < 0 ? [] : earlier.splice(index, 1);
      if (!before) return true;
      const fields = changedFields(before, thing);
      // A figure over several zones is too low while one of them is unread.
      const isDoubtful = isIn(unread, thing);
      things.push(isDoubtful ? before : { ...thing, values: { ...before.values, ...thing.values } });
      if (fields.length > 0 && !isDoubtful && !isIn(unseen, thing))
        differences.push({ kind: 'changed', thing, before, fields });
      return false;
    });
  }
  const apart = (fields: string[]): number => fields.filter((name) => tellsApart.includes(name)).length;
  const differing = pair(taken.things, (fields) => fields.length === 0);
  const others = pair(differing, (fields) => apart(fields) === 0);

  for (const thing of pair(others, (fields) => apart(fields) === 1)) {
    things.push(thing);
    if (!isIn(unseen, thing)) differences.push({ kind: 'added', thing });
  }
  for (const thing of [...left.values()].flat()) {
    if (taken.hasGaps || isIn(unread, thing)) things.push(thing);
    else differences.push({ kind: 'removed', thing });
  }
  return { differences, things };
}

const isIn = (some: Set<string>, { parts }: InventoryThing): boolean => parts.some((part) => some.has(part));

function changedFields(before: InventoryThing, { values }: InventoryThing): string[] {
  return Object.keys(values).filter(
    (name) => name in before.values && !isDeepStrictEqual(before.values[name], values[name]),
  );
}
