// Draws where an incident is. A slice is kept only if no other describes nearly the same requests, so that there is one
// right answer.
import { chooser, totalWeight } from '../../synthetic/distributions.ts';
import { pick, type Random } from '../../synthetic/random.ts';
import { fits, type Member } from './population.ts';
import type { Dimension, Slice } from './scenario.ts';

/** The pages, the clients and the agents, weighted by how much of their traffic the incident can touch. */
export type Factors = Member[][];

export interface Place {
  slice: Slice;
  implied: Slice;
  /** The slice's weight, in the unit of the factors' weights. */
  weight: number;
}

export interface Wanted {
  dimensions: Dimension[];
  /** How many of them the slice has, if such a slice can be found. */
  depth: number;
  minWeight: number;
}

const ATTEMPTS = 150;
/** Two slices are told apart when the narrower has at most this share of the wider's requests. */
const MAX_OVERLAP = 0.7;

function weightIn(members: Member[], slice: Slice): number {
  return totalWeight(members.filter(({ values }) => fits(values, slice)));
}

/** Returns the values that the slice implies within one factor, or undefined if another slice is too much like it. */
function impliedIn(members: Member[], slice: Slice, dimensions: Dimension[]): Slice | undefined {
  const own = dimensions.filter((dimension) => members[0]?.values[dimension] !== undefined);
  const named = own.filter((dimension) => dimension in slice);
  if (named.length === 0) return {};

  const inside = members.filter(({ values }) => fits(values, slice));
  const weight = totalWeight(inside);
  const implied: Slice = {};
  for (const dimension of own.filter((each) => !named.includes(each))) {
    const parts = [...Map.groupBy(inside, ({ values }) => values[dimension]).values()];
    if (parts.length === 1) implied[dimension] = inside[0]?.values[dimension];
    else if (parts.some((part) => totalWeight(part) > MAX_OVERLAP * weight)) return undefined;
  }
  const isNeeded = (dimension: Dimension): boolean => {
    const { [dimension]: _, ...wider } = { ...slice, ...implied };
    return weight <= MAX_OVERLAP * weightIn(members, wider);
  };
  return named.every(isNeeded) ? implied : undefined;
}

/** Draws a slice. Where none of the wanted depth is heavy and distinct enough, it has fewer dimensions, or none. */
export function drawPlace(random: Random, factors: Factors, wanted: Wanted): Place {
  const { dimensions, depth, minWeight } = wanted;
  const weightOf = (slice: Slice): number => factors.reduce((all, members) => all * weightIn(members, slice), 1);
  if (depth === 0) return { slice: {}, implied: {}, weight: weightOf({}) };

  // Where any weight will do, half of the slices are drawn without regard to it, and so are often new to the zone.
  const evenly = minWeight === 0 && random() < 0.5;
  const choosers = factors.map((members) => (evenly ? () => pick(random, members) : chooser(members)));
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const request = choosers.reduce<Slice>((all, choose) => ({ ...all, ...choose(random).values }), {});
    const chosen = new Set<Dimension>();
    while (chosen.size < depth) chosen.add(pick(random, dimensions));
    const slice: Slice = Object.fromEntries([...chosen].map((dimension) => [dimension, request[dimension]]));
    const weight = weightOf(slice);
    if (weight < minWeight) continue;
    const implied = factors.map((members) => impliedIn(members, slice, dimensions));
    if (implied.every(Boolean)) return { slice, implied: Object.assign({}, ...implied) as Slice, weight };
  }
  return drawPlace(random, factors, { ...wanted, depth: depth - 1 });
}
