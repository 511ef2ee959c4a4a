import { formatInstant, type Locale } from '#libs/base';
import { fitPlot, formatCell, formatCount, peakOf, type Plot } from '#libs/messages';
import type { ChartView, PlotView, Tone } from './views.ts';

export const MAX_BARS = 100;
/** Enough for a month of hours. */
export const MAX_POINTS = 750;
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
    ticks: ticksUpTo(top, format),
    bars: intervals.map(({ from, to, amounts, remark }) => ({
      from,
      to,
      label: formatInstant(from, timezone),
      text: format(sumValues(amounts)) + (remark ? ` (${remark})` : ''),
      parts: amounts.filter(({ value }) => value > 0).map(({ tone, value }) => ({ tone, share: value / top })),
    })),
  };
}

export function plotView(plot: Plot, { language, timezone }: Locale): PlotView {
  const fitted = fitPlot(plot, MAX_POINTS);
  const { title, kind, times, lines, perPoint } = fitted;
  const format = (value: number | null): string => formatCell(value, kind, timezone);
  const top = roundUp(peakOf(fitted));
  const scale = { en: `A point averages ${perPoint} intervals.`, ko: `점 하나는 ${perPoint}개 간격의 평균입니다.` };
  return {
    title,
    ticks: ticksUpTo(top, format),
    times: times.map((at) => formatInstant(at, timezone)),
    lines: lines.map(({ values, ...line }) => ({
      ...line,
      points: values.map((value) => ({ text: format(value), share: value === null ? null : value / top })),
    })),
    ...(perPoint > 1 && { scale: scale[language] }),
  };
}

function ticksUpTo(top: number, format: (value: number) => string): string[] {
  return [top, top / 2, 0].map((tick) => format(tick).replace(/\.00(?=[ %])/, ''));
}

function roundUp(peak: number): number {
  if (!(peak > 0)) return 2;
  const power = 10 ** Math.floor(Math.log10(peak));
  const tops = ROUND_TOPS.map((top) => (top * power) / 10);
  return tops.find((top) => top >= peak && (!Number.isInteger(peak) || top % 2 === 0)) ?? 10 * power;
}
