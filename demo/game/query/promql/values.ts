import { QueryError, STATISTICS } from '../syntax.ts';

export type Labels = Record<string, string>;

/** A time series. Its times are in milliseconds, in ascending order. */
export interface Series {
  labels: Labels;
  times: number[];
  values: number[];
}

export interface Sample {
  labels: Labels;
  value: number;
}

/** The samples after `from`, up to and including `to`. */
export interface Range {
  from: number;
  to: number;
  series: Series[];
}

interface Values {
  scalar: number;
  string: string;
  vector: Sample[];
  matrix: Range;
}

export type Evaluate<Type extends keyof Values> = (time: number) => Values[Type];

/** A compiled expression. Its type is checked once, and `at` then evaluates it at each step. */
export type Expression = { [Type in keyof Values]: { type: Type; at: Evaluate<Type> } }[keyof Values];

/** A well-formed query that fails on the data. */
export class ExecutionError extends Error {}

const TYPE_NAMES = { scalar: 'scalar', string: 'string', vector: 'instant vector', matrix: 'range vector' };

export function typed<Type extends keyof Values>(type: Type, given: Expression | undefined): Evaluate<Type> {
  if (given?.type === type) return given.at as Evaluate<Type>;
  throw new QueryError(
    `parse error: expected type ${TYPE_NAMES[type]}, got ${given ? TYPE_NAMES[given.type] : 'nothing'}`,
  );
}

export function vector(at: Evaluate<'vector'>): Expression {
  return {
    type: 'vector',
    at(time) {
      const samples = at(time);
      if (new Set(samples.map(({ labels }) => labelsKey(labels))).size === samples.length) return samples;
      throw new ExecutionError('vector cannot contain metrics with the same labelset');
    },
  };
}

export const labelsKey = (labels: Labels): string =>
  JSON.stringify(Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1)));

export const only = (labels: Labels, names: string[]): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([name, value]) => value !== '' && names.includes(name)));

/** Returns the labels without the given names, and without the metric's name (`__name__`). */
export const without = (labels: Labels, names: string[] = []): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([name]) => name !== '__name__' && !names.includes(name)));

export function groupSamples(samples: Sample[], labelsOf: (labels: Labels) => Labels): [Labels, Sample[]][] {
  const groups = Map.groupBy(samples, ({ labels }) => labelsKey(labelsOf(labels)));
  return [...groups.values()].map((members) => [labelsOf(members[0]?.labels ?? {}), members]);
}

/** Sorts samples by value, in the direction that `sign` gives. NaN comes last in either direction. */
export const ranked = (samples: Sample[], sign: 1 | -1): Sample[] =>
  samples.toSorted(
    (a, b) => Number(Number.isNaN(a.value)) - Number(Number.isNaN(b.value)) || sign * (a.value - b.value),
  );

export function quantile(share: number, values: number[]): number {
  if (share < 0 || share > 1) return share * Infinity;
  const sorted = values.toSorted((a, b) => a - b);
  const rank = share * (sorted.length - 1);
  const [low = NaN, high = low] = sorted.slice(Math.floor(rank));
  return low + (high - low) * (rank % 1);
}

function variance(values: number[]): number {
  const mean = STATISTICS.avg(values);
  return STATISTICS.avg(values.map((value) => (value - mean) ** 2));
}

export const REDUCERS: Record<string, (values: number[]) => number> = {
  ...STATISTICS,
  stdvar: variance,
  stddev: (values) => Math.sqrt(variance(values)),
};

export function formatValue(value: number): string {
  return String(value)
    .replace(/^Infinity/, '+Inf')
    .replace('Infinity', 'Inf');
}

export const parseValue = (text: string): number => Number(text.replace(/inf$/i, 'Infinity'));
