import type { DataVisualizationBlock } from '@slack/types';
import { clip, formatInstant, type Locale } from '#libs/base';
import { toBars, formatBytes, type Series } from '#libs/messages';

const MAX_BARS = 20;
const MAX_TITLE_CHARS = 50;
const MAX_NAME_CHARS = 20;

export function chartBlock({ title, kind, points }: Series, { language, timezone }: Locale): DataVisualizationBlock {
  const { bars, perBar } = toBars({ points }, MAX_BARS);
  const means = bars.map(({ value }) => value);
  const unit = kind === 'bytes' ? byteUnit(Math.max(...means)) : undefined;
  const starts = bars.map(({ at }) => formatInstant(at, timezone));
  const categories = uniqueLabels(starts);
  const note = { en: `A bar averages ${perBar} intervals`, ko: `막대는 ${perBar}개 간격의 평균` }[language];
  const name = title.trim() || '–';
  const data = categories.map((label, bar) => ({
    label,
    value: Number(((means[bar] ?? 0) / (unit?.bytes ?? 1)).toPrecision(unit ? 4 : 10)),
  }));

  return {
    type: 'data_visualization',
    title: clip(name, MAX_TITLE_CHARS),
    chart: {
      type: 'bar',
      series: [{ name: clip(name, MAX_NAME_CHARS), data }],
      axis_config: {
        categories,
        x_label: clip(perBar > 1 ? `${note} · ${timezone}` : timezone, MAX_TITLE_CHARS),
        y_label: unit?.name,
      },
    },
  };
}

/** Picks the chart's unit, such as MB. It is the unit that `formatBytes` uses for the largest amount. */
function byteUnit(largest: number): { name: string | undefined; bytes: number } {
  const [amount, name] = formatBytes(largest).split(' ');
  return { name, bytes: name === 'B' ? 1 : 1000 ** Math.round(Math.log10(largest / Number(amount)) / 3) };
}

/** Numbers any repeated label. A chart's labels must differ, and an hour occurs twice when daylight saving ends. */
function uniqueLabels(starts: string[]): string[] {
  const isOneYear = new Set(starts.map((start) => start.slice(0, 4))).size === 1;
  return starts.map((start, bar) => {
    const repeats = starts.slice(0, bar).filter((earlier) => earlier === start).length;
    return (isOneYear ? start.slice(5) : start) + (repeats > 0 ? `#${repeats + 1}` : '');
  });
}
