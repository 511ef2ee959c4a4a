// How a dataset of Cloudflare's analytics is declared. A measure's `quantity` is its path in a GraphQL row.
import type { Shorthand, Words } from '#libs/forms';
import type { Condition } from '#libs/messages';
import type { ComputedMeasure, MeasuredDataset, MeasuredField, Term } from '#libs/sources/kit';

/** What Cloudflare stores for a value: the value itself, a pattern in which `%` is any text, or a range. */
export type Stored = string | number | { like: string } | { from: string | number; below: string | number };

export interface Value extends Words {
  /** Defaults to the value's key. Groups are merged to match, so a value means the same in a filter and in a table. */
  stored?: Stored[];
}

export interface Dimension extends MeasuredField {
  /** The dimension's name in Cloudflare's schema. */
  column: string;
  values?: Record<string, Value>;
  /** Translates a value that has no name. */
  stored?(value: string): Stored[];
  /** Brings typed text, or a part of it, to the spelling that Cloudflare stores. */
  spell?(text: string): string;
  /** The reverse of `stored`, where several stored values make one group. */
  keyOf?: (stored: string) => string;
  /** What is stored for an event that has no value. Defaults to empty text. */
  absent?: string | number;
  /** Every value of a number, in order. Cloudflare's own comparisons cannot tell a value from its absence. */
  among?: number[];
  /** Set when the column has too many values to list. Each named value is then counted by a filter of its own. */
  countedApart?: true;
}

export interface CloudflareDataset extends MeasuredDataset {
  fields: Record<string, Dimension>;
  /** The dataset's name in Cloudflare's schema. */
  table: string;
  /** Its time dimensions with their lengths in minutes, longest first, if it lacks any of the usual ones. */
  steps?: Record<string, number>;
  /** A filter that every query has. */
  always?: object;
  /** The dimension that a host name in the scope narrows. */
  host?: string;
}

export function is(field: string, ...values: (string | number)[]): Condition {
  return { field, op: 'is', values };
}

export function isNot(field: string, ...values: (string | number)[]): Condition {
  return { ...is(field, ...values), not: true };
}

export function has(field: string): Condition {
  return { field, op: 'set', values: [] };
}

/** Words that stand for conditions. */
export function meaning(en: string, ko: string, ...where: Condition[]): Shorthand {
  return { en, ko, means: { where } };
}

/** A named value that is stored as any of these texts, in which `%` is any text. */
export function value(en: string, ko: string, ...stored: string[]): Value {
  if (stored.length === 0) return { en, ko };
  return { en, ko, stored: stored.map((text) => (text.includes('%') ? { like: text } : text)) };
}

export const COUNT: Term = { quantity: 'count' };

type Computation = Omit<ComputedMeasure, 'en' | 'ko'>;

export function total(quantity: string, unit: 'count' | 'bytes', ...where: Condition[]): Computation {
  return { unit, adds: true, of: { quantity, where } };
}

/** The percentage of a quantity that meets a condition. */
export function rate(quantity: string, condition: Condition): Computation {
  const of = { quantity, where: [condition] };
  return { unit: 'percent', of, per: { quantity }, scale: 100, splits: condition.field, rateOf: condition };
}

export const PER_SECOND: Computation = {
  unit: 'count',
  of: COUNT,
  perSecond: true,
  note: {
    en: 'A rate per second is the average of its window or interval, so a shorter burst may have been higher.',
    ko: '초당 수치는 구간이나 간격의 평균이므로 순간 최고치는 더 높을 수 있습니다.',
  },
};

/** Cloudflare gives some times in microseconds. */
export const MICROSECONDS = { unit: 'ms', scale: 1 / 1000 } as const;

export function percentile(column: string, rank: number, ...where: Condition[]): Computation {
  return { unit: 'ms', of: { quantity: `quantiles.${column}P${rank}`, where, kind: 'whole' } };
}

/** The store hands an average over multiplied by its count, so that the averages of parts can be merged. */
export function average(column: string, ...where: Condition[]): Computation {
  return { unit: 'ms', of: { quantity: `avg.${column}`, where }, per: { ...COUNT, where } };
}
