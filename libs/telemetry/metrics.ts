import { capped, Expression, malformed, noteEmpty, takes, windowOptions } from '#libs/reader';
import { resolveWindow, type Window } from '#libs/time';
import type { TelemetryVisit } from './connect.ts';
import { reachesOf, withDurations, type Reach } from './expression.ts';
import { passWarnings, type Labels } from './reply.ts';
import { MetricReply, pointOf, valueOf, type Point, type Sample, type Value } from './samples.ts';
import { instantOf, lengthOf, requireWithinCap, secondsOf, windowOf } from './window.ts';

const MAX_SERIES = { vector: 1_000, matrix: 100 };
const MAX_POINTS = 120;
const STEP_SECONDS = [15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200];
const DAY_SECONDS = 86_400;
/** A selector with no range takes the latest sample of the last five minutes. */
const LOOKBACK: Reach = { range: 300, offset: 0 };
/** A rate needs several samples, and Prometheus scrapes once a minute unless told otherwise. */
const SCRAPE_SECONDS = 60;

/** Where the query APIs of Prometheus and Loki differ. Times are in seconds. */
export interface Dialect {
  source: string;
  root: string;
  selectorParam: string;
  time(seconds: number): string;
  /** Parameters that ask the server itself to stop early. */
  bounds(items: number): Record<string, number>;
  /** The first and last point of a range, and the time that the points cover. */
  grid(from: number, to: number, step: number): Record<'start' | 'end' | 'from', number>;
}

type Query<Result> = (...args: unknown[]) => Promise<Result & { truncated: boolean }>;

/** One value a series, at the end of the window. */
export function instantQuery(
  visit: TelemetryVisit,
  dialect: Dialect,
): Query<{ series: { labels: Labels; value: Value }[] }> {
  return takes(`${dialect.source}.query`, [Expression, windowOptions], async (written, options) => {
    const asked = resolveWindow(options, visit.run);
    const query = withDurations(written, { __range: lengthOf(asked) });
    const at = secondsOf(asked.to);
    const reaches = checkedReaches(visit, query);
    // The query's own ranges decide what is read, whatever window came with it.
    const windows = (reaches.length > 0 ? reaches : [LOOKBACK]).map(({ range, offset }) => ({
      from: instantOf(at - offset - range),
      to: instantOf(at - offset),
    }));
    const found = await evaluate(visit, dialect, 'vector', query, { time: dialect.time(at) }, windows);
    const series = found.series.flatMap(({ labels, samples }) =>
      samples.map((one) => ({ labels, value: valueOf(one) })),
    );
    if (series.some(({ value }) => typeof value === 'string')) noteNonNumbers(visit);
    return { series, truncated: found.truncated };
  });
}

interface Range {
  stepSeconds: number;
  series: { labels: Labels; peak: Point | null; points: Point[] }[];
}

export function rangeQuery(visit: TelemetryVisit, dialect: Dialect): Query<Range> {
  return takes(`${dialect.source}.range`, [Expression, windowOptions], async (written, options) => {
    const asked = windowOf(visit, options);
    const step = stepFor(lengthOf(asked));
    const query = withDurations(written, {
      __interval: step,
      __rate_interval: Math.max(step + SCRAPE_SECONDS, 4 * SCRAPE_SECONDS),
      __auto: step,
      __range: lengthOf(asked),
    });
    const skips = checkedReaches(visit, query).some(({ range }) => range < step);
    const { start, end, from } = dialect.grid(secondsOf(asked.from), secondsOf(asked.to), step);
    const window = { from: instantOf(from), to: instantOf(Math.min(end, secondsOf(visit.run.asOf))) };
    const params = { start: dialect.time(start), end: dialect.time(end), step };
    const found = await evaluate(visit, dialect, 'matrix', query, params, [window]);
    if (skips) noteSkips(visit, step);

    const series = found.series.map(({ labels, samples }) => {
      const all = samples.map(pointOf);
      if (all.some(({ value }) => typeof value === 'string')) noteNonNumbers(visit);
      const points = all.filter(({ value }) => value !== 'NaN');
      const [peak = null] = points.toSorted((a, b) => Number(b.value) - Number(a.value));
      return { labels, peak, points };
    });
    return { stepSeconds: step, series, truncated: found.truncated };
  });
}

async function evaluate(
  visit: TelemetryVisit,
  dialect: Dialect,
  kind: keyof typeof MAX_SERIES,
  query: string,
  times: Record<string, string | number>,
  windows: Window[],
): Promise<{ series: { labels: Labels; samples: Sample[] }[]; truncated: boolean }> {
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

  const instants = windows.flatMap(({ from, to }) => [from, to]).sort();
  const span = { from: instants[0] ?? '', to: instants.at(-1) ?? '' };
  for (const window of windows) visit.run.window(window);
  visit.link(query, { expr: query }, span);
  if (series.length === 0) noteEmpty(visit, query, span);
  const partial = passWarnings(visit, reply);
  const { items, truncated } = capped(visit, query, series, MAX_SERIES[kind], { en: 'series', ko: '시계열' });
  return { series: items, truncated: truncated || partial };
}

/** A range inside the query reads as much as a window does, so it is held to the same cap. */
function checkedReaches(visit: TelemetryVisit, query: string): Reach[] {
  const reaches = reachesOf(query);
  for (const { range } of reaches) requireWithinCap(visit, range);
  return reaches;
}

function stepFor(seconds: number): number {
  const finest = seconds / MAX_POINTS;
  return STEP_SECONDS.find((step) => step >= finest) ?? Math.ceil(finest / DAY_SECONDS) * DAY_SECONDS;
}

function noteNonNumbers({ run, title }: TelemetryVisit): void {
  run.notice({
    en: `Some values from ${title} are NaN or infinite, as after a division by zero. They are not zeros.`,
    ko: `${title} 값 일부가 NaN 또는 무한대입니다(0으로 나눈 경우 등). 0을 뜻하지 않습니다.`,
  });
}

function noteSkips({ run, title }: TelemetryVisit, step: number): void {
  run.notice({
    en: `The points from ${title} are ${step} seconds apart and each covers less, so a short burst may fall between them.`,
    ko: `${title} 데이터 간격은 ${step}초이고 각 점은 그보다 짧은 구간만 반영하므로 짧은 급증은 빠질 수 있습니다.`,
  });
}
