// Arranges an answer's series as lines on shared axes. Slack, the console and the terminal each draw these plots.
import type { Language } from '#libs/base';
import type { Answer, Series, Table } from './answer.ts';

/** Slack's limit, and more than a reader can tell apart. */
const MAX_LINES = 12;

export interface Line {
  name: string;
  /** The position of the line's series in its plot. A compared period has the position of its series. */
  series: number;
  isCompared: boolean;
  /** One for each of the plot's times. Null where the series has no point, which is not the same as zero. */
  values: (number | null)[];
}

export interface Plot {
  title: string;
  kind: Series['kind'];
  /** The start of each interval, oldest first. */
  times: string[];
  lines: Line[];
}

/** Series of one kind share a plot, since they can share a scale. */
export function toPlots({ series = [] }: Pick<Answer, 'series'>): Plot[] {
  const drawn = series.filter(({ points }) => points.length > 0);
  return [...Map.groupBy(drawn, ({ kind }) => kind)].flatMap(([kind, ofKind]) => {
    const perPlot = ofKind.some(({ compared }) => compared) ? MAX_LINES / 2 : MAX_LINES;
    const shares = Map.groupBy(ofKind, (_, index) => Math.floor(index / perPlot));
    return [...shares.values()].map((members) => toPlot(kind, members));
  });
}

function toPlot(kind: Series['kind'], members: Series[]): Plot {
  const parts = members.flatMap(({ title, group, points, compared }, series) => {
    const name = group ?? title;
    const own = { name, points, series, isCompared: false };
    if (!compared) return [own];
    const earlier = members.length > 1 ? `${name} · ${compared.title}` : compared.title;
    return [own, { name: earlier, points: compared.points, series, isCompared: true }];
  });
  const starts = new Map(parts.flatMap(({ points }) => points.map(({ at }) => [Date.parse(at), at] as const)));
  const instants = [...starts].sort(([a], [b]) => a - b);
  return {
    title: [...new Set(members.map(({ title }) => title))].join(' · '),
    kind,
    times: instants.map(([, at]) => at),
    lines: parts.map(({ points, ...line }) => {
      const values = new Map(points.map(({ at, value }) => [Date.parse(at), value]));
      return { ...line, values: instants.map(([instant]) => values.get(instant) ?? null) };
    }),
  };
}

/**
 * Fits a plot into `maxPoints` by averaging neighbouring intervals, `perPoint` at a time. A sum would make a title such
 * as "Requests per hour" wrong.
 */
export function fitPlot(plot: Plot, maxPoints: number): Plot & { perPoint: number } {
  const perPoint = Math.max(Math.ceil(plot.times.length / maxPoints), 1);
  const times = plot.times.filter((_, index) => index % perPoint === 0);
  const lines = plot.lines.map((line) => ({
    ...line,
    values: times.map((_, point) => mean(line.values.slice(point * perPoint, (point + 1) * perPoint))),
  }));
  return { ...plot, times, lines, perPoint };
}

function mean(values: Line['values']): number | null {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? known.reduce((sum, value) => sum + value) / known.length : null;
}

/** Returns a plot's figures as a table, unless one of the answer's own tables has a row for each of its times. */
export function missingTable(
  { title, kind, times, lines }: Plot,
  { tables = [] }: Answer,
  language: Language,
): Table[] {
  const isListed = tables.some(({ columns, rows }) => {
    const column = columns.findIndex((each) => each.kind === 'time');
    const listed = new Set(rows.map((row) => Date.parse(String(row[column]))));
    return times.every((at) => listed.has(Date.parse(at)));
  });
  if (isListed) return [];
  const start = { label: { en: 'From', ko: '시작 시각' }[language], kind: 'time' } as const;
  return [
    {
      title: lines.some(({ name }) => name === title) ? undefined : title,
      columns: [start, ...lines.map(({ name }) => ({ label: name, kind }))],
      rows: times.map((at, point) => [at, ...lines.map(({ values }) => values[point] ?? null)]),
    },
  ];
}

/** The highest value of any line, or 0. */
export function peakOf({ lines }: Pick<Plot, 'lines'>): number {
  return lines.flatMap(({ values }) => values).reduce<number>((peak, value) => Math.max(peak, value ?? 0), 0);
}
