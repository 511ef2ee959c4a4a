// What instant and range queries have in common: sending a metric query, and recording its result.
import type { Window } from '#libs/base';
import { malformed, type ProgramFunction } from '../reader/arguments.ts';
import { capItems, noteEmpty } from '../reader/notices.ts';
import type { TelemetryClient } from './client.ts';
import { findLookbacks, type Lookback } from './expression.ts';
import { reportWarnings, type Labels } from './reply.ts';
import { MetricReply, type Sample } from './samples.ts';
import { requireWithinCap } from './window.ts';

const MAX_SERIES = { vector: 1_000, matrix: 100 };
type ResultType = keyof typeof MAX_SERIES;

/** Where the query APIs of Prometheus and Loki differ. Times are in seconds. */
export interface Dialect {
  source: string;
  root: string;
  selectorParam: string;
  /** Whether a selector may be written without a range, in which case it takes the latest sample. */
  hasInstantSelectors: boolean;
  time(seconds: number): string;
  /** Parameters that ask the server itself to stop early. */
  bounds(items: number): Record<string, number>;
  /**
   * Gives the times of a range query's first and last points (`start`, `end`), and the start of the period that the
   * points cover (`from`).
   */
  grid(from: number, to: number, step: number): Record<'start' | 'end' | 'from', number>;
}

export type MetricQuery<Result> = ProgramFunction<Result & { truncated: boolean }>;

export interface Evaluation {
  series: { labels: Labels; samples: Sample[] }[];
  /** The server said that data may be missing. */
  partial: boolean;
}

export async function evaluate(
  client: TelemetryClient,
  dialect: Dialect,
  kind: ResultType,
  query: string,
  times: Record<string, string | number>,
): Promise<Evaluation> {
  const path = dialect.root + { vector: '/query', matrix: '/query_range' }[kind];
  const reply = await client.get(
    query,
    path,
    { query, ...times, ...dialect.bounds(MAX_SERIES[kind] + 1) },
    MetricReply,
  );
  const { data } = reply;
  if (data.resultType === 'streams') throw malformed(`That query selects lines. Use ${dialect.source}.logs.`);
  if (!('result' in data) || (data.resultType === 'matrix' && kind === 'vector')) {
    throw malformed(
      `${dialect.source}.query gives one number a series. Aggregate the range, or use ${dialect.source}.range.`,
    );
  }
  const all = data.resultType === 'scalar' ? [{ metric: {}, value: data.result, values: undefined }] : data.result;
  const series = all.map(({ metric, value, values }) => {
    const samples = value ? [value] : values;
    if (!samples) throw malformed('That is a native histogram. Wrap it in histogram_quantile or histogram_count.');
    return { labels: metric, samples };
  });
  return { series, partial: reportWarnings(client, reply) };
}

/** Records the windows and the Grafana link, notes an empty result, and cuts the series at their limit. */
export function recordResult(
  client: TelemetryClient,
  kind: ResultType,
  query: string,
  windows: Window[],
  { series, partial }: Evaluation,
): Pick<Evaluation, 'series'> & { truncated: boolean } {
  const instants = windows.flatMap(({ from, to }) => [from, to]).sort();
  const span = { from: instants[0] ?? '', to: instants.at(-1) ?? '' };
  for (const window of windows) client.run.window(window);
  client.link(query, { expr: query }, span);
  if (series.length === 0 && !partial) noteEmpty(client, query, span);
  const { items, truncated } = capItems(client, query, series, MAX_SERIES[kind], { en: 'series', ko: '시계열' });
  if (items.some(({ samples }) => samples.some(([, text]) => !Number.isFinite(Number(text))))) noteNonNumbers(client);
  return { series: items, truncated: truncated || partial };
}

/**
 * Finds how far back each selector looks, and throws if a range exceeds `maxHours`. A range inside the query reads as
 * much data as a window does, so it has the same limit.
 */
export function checkedLookbacks(client: TelemetryClient, dialect: Dialect, query: string): Lookback[] {
  const lookbacks = findLookbacks(query, dialect.hasInstantSelectors);
  for (const { longest } of lookbacks) requireWithinCap(client, longest);
  return lookbacks;
}

function noteNonNumbers({ run, title }: TelemetryClient): void {
  run.notice({
    en: `Some values from ${title} are NaN or infinite, as after a division by zero. They are not zeros.`,
    ko: `${title} 값 일부가 NaN 또는 무한대입니다(0으로 나눈 경우 등). 0을 뜻하지 않습니다.`,
  });
}
