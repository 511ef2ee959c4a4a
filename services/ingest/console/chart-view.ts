import { formatInstant, type Locale } from '#libs/base';
import { formatBytes, formatCount, type Series } from '#libs/messages';
import type { ChartView, Tone } from './views.ts';

export const MAX_BARS = 100;
/**
 * The values that the top of a scale may have, times a power of ten. Half of each is round too, for the middle tick.
 */
const ROUND_TOPS = [10, 12, 16, 20, 30, 40, 60, 80];

export interface Interval {
  from: string;
  to: string;
  amounts: { tone: Tone; value: number }[];
  remark?: string | undefined;
}

export const sumValues = (amounts: { value: number }[]): number => amounts.reduce((sum, { value }) => sum + value, 0);

export function chartView(title: string, intervals: Interval[], { timezone }: Locale, format = formatCount): ChartView {
  const top = roundUp(Math.max(...intervals.map(({ amounts }) => sumValues(amounts))));
  return {
    title,
    ticks: [top, top / 2, 0].map((tick) => format(tick).replace('.00 ', ' ')),
    bars: intervals.map(({ from, to, amounts, remark }) => ({
      from,
      to,
      label: formatInstant(from, timezone),
      text: format(sumValues(amounts)) + (remark ? ` (${remark})` : ''),
      parts: amounts.filter(({ value }) => value > 0).map(({ tone, value }) => ({ tone, share: value / top })),
    })),
  };
}

/** Charts a series. Neighbouring points are added together to fit `MAX_BARS`, so the bars still sum to the total. */
export function seriesChart({ title, kind, points }: Series, locale: Locale): ChartView {
  const perBar = Math.ceil(points.length / MAX_BARS);
  const shorter = { en: 'shorter interval', ko: '더 짧은 구간' }[locale.language];
  const intervals = [...Map.groupBy(points, (_, index) => Math.floor(index / perBar)).values()].map(
    (group, bar): Interval => ({
      from: group[0]?.at ?? '',
      to: points[(bar + 1) * perBar]?.at ?? '',
      amounts: [{ tone: 'neutral', value: sumValues(group) }],
      remark: group.length < perBar ? shorter : undefined,
    }),
  );
  return chartView(title, intervals, locale, kind === 'bytes' ? formatBytes : formatCount);
}

function roundUp(peak: number): number {
  if (!(peak > 0)) return 2;
  const power = 10 ** Math.floor(Math.log10(peak));
  const tops = ROUND_TOPS.map((top) => (top * power) / 10);
  return tops.find((top) => top >= peak && (!Number.isInteger(peak) || top % 2 === 0)) ?? 10 * power;
}
