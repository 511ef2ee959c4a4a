// Runs a metric query over a period, and groups its steps into the bars of a chart.
import type { Locale } from '#libs/base';
import type { AuditClient, AuditSeries, AuditPeriod } from '#libs/runtime';
import { chartView, MAX_BARS, sumValues, type Interval } from '../chart-view.ts';
import type { ChartView, Tone } from '../views.ts';

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1_000, ms: 1 };
const { d: DAY, h: HOUR, m: MINUTE, s: SECOND } = UNITS;
const ROUND_BARS = [SECOND, 5 * SECOND, 15 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 12 * HOUR, DAY];

const toIso = (ms: number): string => new Date(ms).toISOString();

/** Formats a duration for LogQL, in the largest unit that gives a whole number. */
export function logqlDuration(ms: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, length]) => ms % length === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

/** The period as a LogQL range. */
export const logqlRange = ({ from, to }: AuditPeriod): string => `${Math.max(1, Date.parse(to) - Date.parse(from))}ms`;

/** One series of a metric query, at one instant. */
export type Sample = Awaited<ReturnType<AuditClient['instant']>>[number];

/**
 * Divides a period into at most about `MAX_BARS` equal bars. A bar spans a whole number of query steps. All fields are
 * in milliseconds.
 */
export interface Grid {
  start: number;
  end: number;
  bar: number;
  step: number;
}

export function chartGrid(period: AuditPeriod, longestStep = Infinity): Grid {
  const [from, to] = [Date.parse(period.from), Date.parse(period.to)];
  const shortest = (to - from) / MAX_BARS;
  const round = ROUND_BARS.find((length) => length >= shortest) ?? Math.ceil(shortest / DAY) * DAY;
  const step = Math.min(round, longestStep);
  const bar = Math.ceil(round / step) * step;
  return { start: Math.floor(from / bar) * bar, end: Math.ceil(to / bar) * bar, bar, step };
}

type Parts = { tone: Tone; series: AuditSeries[] }[];

export interface Histogram {
  series: AuditSeries[];
  /** The length of a bar, such as `15m`. */
  bar: string;
  /**
   * Returns one interval for each bar, with the series stacked in order. `merge` combines a bar's steps into one value.
   */
  stack(parts: Parts, merge?: typeof sumValues): Interval[];
}

/** Evaluates a metric query at the end of each step. */
export async function readHistogram(
  audit: AuditClient,
  queryOver: (step: string) => string,
  { start, end, bar, step }: Grid,
): Promise<Histogram> {
  const ends = { from: toIso(start + step), to: toIso(end) };
  const series = await audit.range(queryOver(logqlDuration(step)), ends, logqlDuration(step));

  const stack: Histogram['stack'] = (parts, merge = sumValues) => {
    const intervals = Array.from({ length: (end - start) / bar }, (_, index): Interval => ({
      from: toIso(start + index * bar),
      to: toIso(start + (index + 1) * bar),
      amounts: [],
    }));
    for (const { tone, points } of parts.flatMap((part) => part.series.map((one) => ({ ...one, tone: part.tone })))) {
      const finite = points.filter(({ value }) => Number.isFinite(value));
      for (const [index, steps] of Map.groupBy(finite, ({ at }) => Math.ceil((Date.parse(at) - start) / bar) - 1))
        intervals[index]?.amounts.push({ tone, value: merge(steps) });
    }
    return intervals;
  };
  return { series, bar: logqlDuration(bar), stack };
}

export function histogramView(title: string, histogram: Histogram, parts: Parts, locale: Locale): ChartView {
  const scale = { en: `Step ${histogram.bar}.`, ko: `간격 ${histogram.bar}.` }[locale.language];
  return { ...chartView(title, histogram.stack(parts), locale), scale };
}
