import { refuse } from '../syntax/query.ts';
import type { Labels } from '../store.ts';

/** The most values that a query may hold while it is worked out, whether or not they reach the reply. */
const MAX_VALUES = 5_000_000;
const MAX_SERIES = 100_000;

export interface Series {
  labels: Labels;
  /** One value for each point in time. A value is undefined where the series has no sample. */
  values: (number | undefined)[];
}

export const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
export const least = (values: number[]): number => values.reduce((a, b) => Math.min(a, b));
export const greatest = (values: number[]): number => values.reduce((a, b) => Math.max(a, b));

export const hasValues = ({ values }: Series): boolean => values.some((value) => value !== undefined);

export function checkSize(series: number, values: number): void {
  if (series > MAX_SERIES || values > MAX_VALUES) {
    refuse('The query holds too many values. Group it with by (…), or use a shorter range or a longer step.');
  }
}
