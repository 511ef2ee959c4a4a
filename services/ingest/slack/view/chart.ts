import type { DataVisualizationBlock } from '@slack/types';
import { clip, formatInstant, type Locale } from '#libs/base';
import { fitPlot, formatBytes, peakOf, type Plot, type Series } from '#libs/messages';

const MAX_POINTS = 20;
const MAX_TITLE_CHARS = 50;
const MAX_NAME_CHARS = 20;
const UNITS: Partial<Record<Series['kind'], string>> = { percent: '%', ms: 'ms' };

/**
 * Slack draws no gaps: every line needs a value at every time. So a chart has the times of its first line, and leaves
 * out a line that lacks one of them. Filling the gap with zero would show a figure that was never measured.
 */
export function chartBlock(plot: Plot, { language, timezone }: Locale): DataVisualizationBlock {
  const { title, kind, times, lines, perPoint } = fitPlot(plot, MAX_POINTS);
  const drawn = [...times.keys()].filter((point) => lines[0]?.values[point] !== null);
  const whole = lines.filter(({ values }) => drawn.every((point) => values[point] !== null));
  const unit = kind === 'bytes' ? byteUnit(peakOf({ lines: whole })) : { name: UNITS[kind], size: 1 };
  const categories = uniqueLabels(drawn.map((point) => formatInstant(times[point] ?? '', timezone)));
  const omitted = lines.length - whole.length;
  const notes = [
    omitted > 0 && { en: `${omitted} with gaps not drawn`, ko: `빈 구간이 있는 ${omitted}개 생략` }[language],
    perPoint > 1 && { en: `A point averages ${perPoint} intervals`, ko: `점은 ${perPoint}개 간격의 평균` }[language],
    timezone,
  ];
  const names = uniqueNames(whole.map(({ name }) => name));

  return {
    type: 'data_visualization',
    title: clip(title.trim() || '–', MAX_TITLE_CHARS),
    chart: {
      type: 'line',
      series: whole.map(({ values }, line) => ({
        name: names[line] ?? '–',
        data: drawn.map((point, index) => ({
          label: categories[index] ?? '',
          value: Number(((values[point] ?? 0) / unit.size).toPrecision(kind === 'count' ? 10 : 4)),
        })),
      })),
      axis_config: {
        categories,
        x_label: clip(notes.filter(Boolean).join(' · '), MAX_TITLE_CHARS),
        y_label: unit.name,
      },
    },
  };
}

/** Numbers the lines if their names are alike once they are cut to fit. */
function uniqueNames(names: string[]): string[] {
  const cut = names.map((name) => clip(name.trim() || '–', MAX_NAME_CHARS));
  return new Set(cut).size === cut.length
    ? cut
    : names.map((name, line) => clip(`${line + 1} ${name}`, MAX_NAME_CHARS));
}

/** Picks the chart's unit, such as MB. It is the unit that `formatBytes` uses for the largest amount. */
function byteUnit(largest: number): { name: string | undefined; size: number } {
  const [amount, name] = formatBytes(largest).split(' ');
  return { name, size: name === 'B' ? 1 : 1000 ** Math.round(Math.log10(largest / Number(amount)) / 3) };
}

/** Numbers any repeated label. A chart's labels must differ, and an hour occurs twice when daylight saving ends. */
function uniqueLabels(starts: string[]): string[] {
  const isOneYear = new Set(starts.map((start) => start.slice(0, 4))).size === 1;
  return starts.map((start, point) => {
    const repeats = starts.slice(0, point).filter((earlier) => earlier === start).length;
    return (isOneYear ? start.slice(5) : start) + (repeats > 0 ? `#${repeats + 1}` : '');
  });
}
