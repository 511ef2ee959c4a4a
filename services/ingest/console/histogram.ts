import type { AuditClient, AuditSeries, Period } from '#libs/audit-client';
import { MAX_BARS, type Interval } from './chart-view.ts';
import type { Tone } from './views.ts';

const [MINUTE, HOUR, DAY] = [60, 3_600, 86_400];
const STEPS = [1, 5, 15, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 12 * HOUR, DAY];

const secondsOf = (instant: string): number => Date.parse(instant) / 1000;
const instantOf = (seconds: number): string => new Date(seconds * 1000).toISOString();

/** The period as a LogQL range. */
export const rangeOf = ({ from, to }: Period): string => `${Math.max(1, Date.parse(to) - Date.parse(from))}ms`;

/** One series of a metric query, at one instant. */
export type Figure = Awaited<ReturnType<AuditClient['instant']>>[number];

export interface Histogram {
  series: AuditSeries[];
  /** One interval for each step, with the given series stacked in order. */
  stack(parts: { tone: Tone; series: AuditSeries[] }[]): Interval[];
}

/** Evaluates a metric query at the end of each of up to `MAX_BARS` whole steps that cover the period. */
export async function readHistogram(
  audit: AuditClient,
  queryOver: (step: string) => string,
  period: Period,
): Promise<Histogram> {
  const [from, to] = [secondsOf(period.from), secondsOf(period.to)];
  const shortest = (to - from) / MAX_BARS;
  const step = STEPS.find((seconds) => seconds >= shortest) ?? Math.ceil(shortest / DAY) * DAY;
  const [first, last] = [Math.floor(from / step) + 1, Math.ceil(to / step)];
  const ends = { from: instantOf(first * step), to: instantOf(last * step) };
  const series = await audit.range(queryOver(`${step}s`), ends, `${step}s`);

  function stack(parts: Parameters<Histogram['stack']>[0]): Interval[] {
    return Array.from({ length: last - first + 1 }, (_, index) => {
      const end = instantOf((first + index) * step);
      const amounts = parts.flatMap(({ tone, series: stacked }) =>
        stacked.flatMap(({ points }) => points.filter(({ at }) => at === end).map(({ value }) => ({ tone, value }))),
      );
      const finite = amounts.filter(({ value }) => Number.isFinite(value));
      return { from: instantOf((first + index - 1) * step), to: end, amounts: finite };
    });
  }
  return { series, stack };
}
