// Works out the periods that a GraphQL filter selects, so that an answer can state the window that it really covers.
import { DateTime } from 'luxon';
import { z } from 'zod';
import { malformed } from '../forbidden.ts';

/** A period in epoch milliseconds, with `to` excluded. An open end is infinite. */
export interface Span {
  from: number;
  to: number;
}

const ALWAYS: Span = { from: -Infinity, to: Infinity };
const MAX_SPANS = 400;
const MINUTE_MS = 60_000;

const TIME_KEY = /^(date[a-z]*|[a-z]*(?:time|timestamp)|session(?:start|end)[a-z]*|report(?:begin|end))(?:_(\w+))?$/i;

/**
 * The bucket length for each rounded time field. A filter on such a field selects whole buckets, so `date_leq` includes
 * all of that day.
 */
const BUCKET_MINUTES: [RegExp, number][] = [
  [/^date$|Day$/, 1_440],
  [/SixHours$/, 360],
  [/HalfOfHour$/, 30],
  [/Hour$|1hGroups$/, 60],
  [/FifteenMinutes$/, 15],
  [/TenMinute$/, 10],
  [/FiveMinutes?$/, 5],
  [/Minute$|1mGroups$/, 1],
];

export const Filter = z.record(z.string(), z.unknown()).catch({});

/** The periods that a dataset's filter lets through. */
export function timeSpans(filter: unknown, dataset: string): Span[] {
  const conditions = Object.entries(Filter.parse(filter)).flatMap(([key, value]): Span[][] => {
    if (value === undefined || value === null) return [];
    const parts: unknown[] = [value].flat();
    if (key === 'AND') return parts.map((part) => timeSpans(part, dataset));
    if (key === 'OR') return [parts.flatMap((part) => timeSpans(part, dataset))];
    const [, field, operator = 'in'] = TIME_KEY.exec(key) ?? [];
    if (field === undefined || !/^(?:geq|gt|leq|lt|in)$/.test(operator)) return [];
    // Some numbers are named like times, such as `cpuTime`.
    if (!field.startsWith('date') && Number.isFinite(toNumber(parts[0]))) return [];
    const bucketMs = bucketMillis(field) ?? bucketMillis(dataset) ?? 0;
    return [parts.map((part) => compare(operator, readInstant(key, part), bucketMs))];
  });
  return conditions.reduce(intersect, [ALWAYS]);
}

/** Converts a value to a number. `Number` alone would throw on an object from a query, which has no prototype. */
export const toNumber = (value: unknown): number => (typeof value === 'object' && value ? NaN : Number(value));

function bucketMillis(name: string): number | undefined {
  const minutes = BUCKET_MINUTES.find(([pattern]) => pattern.test(name))?.[1];
  return minutes && minutes * MINUTE_MS;
}

function readInstant(key: string, value: unknown): number {
  const time = DateTime.fromISO(typeof value === 'string' ? value : '', { zone: 'utc' });
  if (!time.isValid) throw malformed(`${key} needs a time such as 2026-09-15T01:00:00Z, or a date for date filters.`);
  return time.toMillis();
}

function compare(operator: string, time: number, bucketMs: number): Span {
  const atOrAfter = bucketMs ? Math.ceil(time / bucketMs) * bucketMs : time;
  const after = bucketMs ? (Math.floor(time / bucketMs) + 1) * bucketMs : time;
  if (operator === 'geq') return { ...ALWAYS, from: atOrAfter };
  if (operator === 'gt') return { ...ALWAYS, from: after };
  if (operator === 'lt') return { ...ALWAYS, to: atOrAfter };
  if (operator === 'leq') return { ...ALWAYS, to: after };
  return { from: time, to: time + (bucketMs || 1_000) };
}

function intersect(these: Span[], those: Span[]): Span[] {
  const spans = new Map<string, Span>();
  for (const one of these) {
    for (const other of those) {
      const span = { from: Math.max(one.from, other.from), to: Math.min(one.to, other.to) };
      if (span.from < span.to) spans.set(`${span.from} ${span.to}`, span);
      if (spans.size > MAX_SPANS) throw malformed(`A filter names at most ${MAX_SPANS} periods.`);
    }
  }
  return [...spans.values()];
}
