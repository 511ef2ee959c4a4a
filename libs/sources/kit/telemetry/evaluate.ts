import type { Window } from '#libs/base';
import { malformed } from '../reader/arguments.ts';
import { capped, noteEmpty } from '../reader/notices.ts';
import type { TelemetryVisit } from './client.ts';
import type { Dialect } from './dialect.ts';
import { reachesOf, type Reach } from './expression.ts';
import { passWarnings, type Labels } from './reply.ts';
import { MetricReply, type Sample } from './samples.ts';
import { requireWithinCap } from './window.ts';

const MAX_SERIES = { vector: 1_000, matrix: 100 };
type Kind = keyof typeof MAX_SERIES;

export type Query<Result> = (...args: unknown[]) => Promise<Result & { truncated: boolean }>;

export interface Evaluation {
  series: { labels: Labels; samples: Sample[] }[];
  /** The server said that data may be missing. */
  partial: boolean;
}

export async function evaluate(
  visit: TelemetryVisit,
  dialect: Dialect,
  kind: Kind,
  query: string,
  times: Record<string, string | number>,
): Promise<Evaluation> {
  const path = dialect.root + { vector: '/query', matrix: '/query_range' }[kind];
  const reply = await visit.get(query, path, { query, ...times, ...dialect.bounds(MAX_SERIES[kind] + 1) }, MetricReply);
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
  return { series, partial: passWarnings(visit, reply) };
}

/** Records what was read, and holds the series to their cap. */
export function conclude(
  visit: TelemetryVisit,
  kind: Kind,
  query: string,
  windows: Window[],
  { series, partial }: Evaluation,
): Pick<Evaluation, 'series'> & { truncated: boolean } {
  const instants = windows.flatMap(({ from, to }) => [from, to]).sort();
  const span = { from: instants[0] ?? '', to: instants.at(-1) ?? '' };
  for (const window of windows) visit.run.window(window);
  visit.link(query, { expr: query }, span);
  if (series.length === 0 && !partial) noteEmpty(visit, query, span);
  const { items, truncated } = capped(visit, query, series, MAX_SERIES[kind], { en: 'series', ko: '시계열' });
  if (items.some(({ samples }) => samples.some(([, text]) => !Number.isFinite(Number(text))))) noteNonNumbers(visit);
  return { series: items, truncated: truncated || partial };
}

/** A range inside the query reads as much as a window does, so it is held to the same cap. */
export function checkedReaches(visit: TelemetryVisit, dialect: Dialect, query: string): Reach[] {
  const reaches = reachesOf(query, dialect.hasInstantSelectors);
  for (const { longest } of reaches) requireWithinCap(visit, longest);
  return reaches;
}

function noteNonNumbers({ run, title }: TelemetryVisit): void {
  run.notice({
    en: `Some values from ${title} are NaN or infinite, as after a division by zero. They are not zeros.`,
    ko: `${title} 값 일부가 NaN 또는 무한대입니다(0으로 나눈 경우 등). 0을 뜻하지 않습니다.`,
  });
}
