// The aggregates that a dataset can offer, each as a function of the rows of a group.
import { cell, type Metric, type Row } from './dataset.ts';
import type { ScalarName } from './scalars.ts';

type Test = (row: Row) => boolean;

export function total(rows: Row[], name: string): number {
  return rows.reduce((sum, row) => sum + Number(cell(row, name)), 0);
}

function weightedTotal(rows: Row[], name: string): number {
  return rows.reduce((sum, row) => sum + Number(cell(row, name)) * (row.count ?? 1), 0);
}

export function sum(name: string, only?: Test): Metric {
  return { type: 'uint64', of: (rows) => total(only ? rows.filter(only) : rows, name) };
}

export function max(name: string): Metric {
  return { type: 'uint64', of: (rows) => rows.reduce((most, row) => Math.max(most, Number(cell(row, name))), 0) };
}

export function distinct(name: string): Metric {
  return { type: 'uint64', of: (rows) => new Set(rows.map((row) => cell(row, name))).size };
}

/** Builds a metric that adds up a per-event field, over all the events that the rows stand for. */
export function sumOfEach(name: string): Metric {
  return { type: 'uint64', of: (rows) => weightedTotal(rows, name) };
}

/** Builds a metric that averages a per-event field. Each row is weighted by the number of events it stands for. */
export function mean(name: string, only: Test = () => true): Metric {
  return { type: 'float64', of: (rows) => weightedTotal(rows, name) / (total(rows.filter(only), 'count') || 1) };
}

export function share(test: Test): Metric {
  return { type: 'float64', of: (rows) => total(rows.filter(test), 'count') / total(rows, 'count') };
}

export const sampleInterval: Metric = { type: 'float64', of: (rows) => total(rows, 'count') / rows.length };

export function quantiles(name: string, type: ScalarName, percents: number[]): Record<string, Metric> {
  const at = (percent: number) => (rows: Row[]) => {
    let below = (total(rows, 'count') * percent) / 100;
    const sorted = rows.toSorted((left, right) => Number(cell(left, name)) - Number(cell(right, name)));
    const row = sorted.find(({ count = 1 }) => (below -= count) <= 0);
    return row && cell(row, name);
  };
  return Object.fromEntries(percents.map((percent) => [`${name}P${percent}`, { type, of: at(percent) }]));
}

/** Builds a metric that is a list, such as `countryMap`, with one element of sums for each value of `key`. */
export function breakdown(
  element: string,
  [key, keyType, column = key]: [string, ScalarName, string?],
  sums: Record<string, Metric>,
): Metric {
  const names = Object.keys(sums);
  return {
    type: {
      element,
      fields: { [key]: keyType, ...Object.fromEntries(names.map((name) => [name, 'uint64' as const])) },
    },
    of: (rows) =>
      [...Map.groupBy(rows, (row) => cell(row, column))].map(([value, members]) => ({
        [key]: value,
        ...Object.fromEntries(names.map((name) => [name, sums[name]?.of(members)])),
      })),
  };
}
