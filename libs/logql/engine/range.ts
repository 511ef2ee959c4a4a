// Evaluates a range aggregation, such as `count_over_time({…}[5m])`, at each point. It uses the store's roll-ups where
// it can, and otherwise reads the entries.
import { ERROR, ERROR_DETAILS, groupByLabels, labelsKey, regroup, type Grouping } from '../labels.ts';
import { refuse, type RangeQuery, type Stage } from '../syntax/query.ts';
import type { Labels, LogStore, Measure, TimeSpan } from '../store.ts';
import { countBefore } from '../time.ts';
import { scanRows, selectStreams } from './logs.ts';
import { rowLabel, rowLabels, markError, passes, parseQuantity, type Row } from './pipeline.ts';
import { checkSize, greatest, least, sum, type Series } from './series.ts';
import { cutWindows } from './windows.ts';

/** The most values that a range aggregation may read. A value counts once for each window that holds it. */
const MAX_READS = 50_000_000;

/**
 * The samples of one series in one span. Only a quantile keeps every value. Other operations keep one running value.
 */
interface Cell {
  span: number;
  count: number;
  values: number[];
}

interface Sampled {
  labels: Labels;
  /** In order of span. */
  cells: Cell[];
}

/** Whether the sum over several series equals the operation over all their entries. */
export const isAdditive = ({ operation }: RangeQuery): boolean => !/^(avg|min|max|quantile)/.test(operation);

export async function evaluateRange(store: LogStore, query: RangeQuery, points: bigint[]): Promise<Series[]> {
  const { spans, reach } = cutWindows(points, query.range);
  const sampled = (await fromRollups(store, query, spans)) ?? (await fromEntries(store, query, spans));
  checkSize(sampled.length, sampled.length * points.length);
  let reads = 0;
  return sampled.map(({ labels, cells }) => {
    const place = (edge: number): number => countBefore(cells, ({ span }) => span >= edge);
    const values = cells.flatMap((cell) => cell.values);
    const [held, counted] = [
      runningTotals(cells.map((cell) => cell.values.length)),
      runningTotals(cells.map(({ count }) => count)),
    ];
    const windows = reach.map(([from, to]) => {
      const [first, end] = [place(from), place(to)];
      return { from: held[first] ?? 0, to: held[end] ?? 0, count: (counted[end] ?? 0) - (counted[first] ?? 0) };
    });
    reads += sum(windows.map(({ from, to }) => to - from));
    if (reads > MAX_READS)
      refuse('The windows of the query overlap too much. Use a shorter range in […], or a longer step.');
    return {
      labels,
      values: windows.map(({ from, to, count }) =>
        count === 0 ? undefined : windowValue(values.slice(from, to), count, query),
      ),
    };
  });
}

/** Returns the sum of the numbers before each position, and then the total: [2, 3] gives [0, 2, 5]. */
function runningTotals(numbers: number[]): number[] {
  let total = 0;
  return [0, ...numbers.map((number) => (total += number))];
}

function rangeMeasure({ operation, unwrap }: RangeQuery): Measure {
  if (unwrap) return { label: unwrap.label };
  return operation.startsWith('bytes') ? 'bytes' : 'entries';
}

function rangeFold({ operation }: RangeQuery): (values: number[]) => number {
  if (operation === 'min_over_time') return least;
  return operation === 'max_over_time' ? greatest : sum;
}

function windowValue(values: number[], count: number, query: RangeQuery): number {
  if (query.quantile !== undefined) return interpolateQuantile(values, query.quantile);
  const value = rangeFold(query)(values);
  if (query.operation === 'avg_over_time') return value / count;
  return query.operation.endsWith('rate') ? value / (Number(query.range) / 1e9) : value;
}

/** Interpolates between the two nearest ranks, as Loki and Prometheus do. */
function interpolateQuantile(values: number[], quantile: number): number {
  const sorted = Float64Array.from(values).sort();
  const rank = quantile * (sorted.length - 1);
  const [below = NaN, above = below] = sorted.subarray(Math.floor(rank));
  return below + (above - below) * (rank % 1);
}

/**
 * Whether a stage only clears parser errors. Grafana adds such stages. In a query with no parser there are no errors,
 * so these stages do nothing.
 */
function onlyClearsErrors(stage: Stage): boolean {
  if (stage.kind === 'drop') return stage.labels.every(({ label }) => label === ERROR || label === ERROR_DETAILS);
  if (stage.kind !== 'filter' || stage.condition.kind !== 'match') return false;
  return stage.condition.label === ERROR && stage.condition.only === '';
}

async function fromRollups(store: LogStore, query: RangeQuery, spans: TimeSpan[]): Promise<Sampled[] | undefined> {
  const { logs, unwrap, grouping } = query;
  const measure = rangeMeasure(query);
  const plain = [...logs.stages, ...(unwrap?.filters ?? [])].every(onlyClearsErrors) && unwrap?.unit !== 'duration';
  if (!plain || !isAdditive(query) || grouping?.mode !== 'by') return undefined;
  if (!store.rollups?.covers(measure, grouping.labels)) return undefined;

  const groups = groupByLabels(await selectStreams(store, logs), (stream) => regroup(stream, grouping));
  if (groups.length === 0) return [];
  const totals = await store.rollups.totals({ measure, spans, groups: groups.map(({ items }) => items) });
  const byGroup = Map.groupBy(totals, ({ group }) => group);
  return groups.map(({ labels }, group) => ({
    labels,
    cells: (byGroup.get(group) ?? [])
      .map(({ span, sum }) => ({ span, count: 1, values: [sum] }))
      .sort((a, b) => a.span - b.span),
  }));
}

async function fromEntries(store: LogStore, query: RangeQuery, spans: TimeSpan[]): Promise<Sampled[]> {
  const whole = { start: spans[0]?.start ?? 0n, end: spans.at(-1)?.end ?? 0n };
  const grouping: Grouping = query.grouping ?? { mode: 'without', labels: [] };
  const fold = rangeFold(query);
  const sampled = new Map<string, Sampled>();
  let held = 0;

  for await (const rows of scanRows(store, query.logs, whole, 'forward')) {
    for (const row of rows) {
      const span = countBefore(spans, ({ end }) => end > row.time);
      const value = (spans[span]?.start ?? whole.end) <= row.time ? readSample(row, query) : undefined;
      if (value === undefined) continue;

      const labels = regroup(rowLabels(row), grouping);
      if (query.unwrap && grouping.mode === 'without') delete labels[query.unwrap.label];
      const key = labelsKey(labels);
      const series = sampled.get(key) ?? { labels, cells: [] };
      sampled.set(key, series);

      const cell = series.cells.at(-1);
      if (cell?.span !== span) series.cells.push({ span, count: 1, values: [value] });
      else if (query.quantile !== undefined) cell.values.push(value);
      else Object.assign(cell, { count: cell.count + 1, values: [fold([...cell.values, value])] });
      if (cell?.span !== span || query.quantile !== undefined) held += 1;
    }
    checkSize(sampled.size, held);
  }
  return [...sampled.values()];
}

/** The value that a row adds to its series. Undefined when the row lacks the unwrapped label or is filtered out. */
function readSample(row: Row, { operation, unwrap }: RangeQuery): number | undefined {
  let value = operation.startsWith('bytes') ? Buffer.byteLength(row.line) : 1;
  if (unwrap) {
    const text = rowLabel(row, unwrap.label);
    if (text === '') return undefined;
    value = parseQuantity(text, unwrap.unit);
    if (Number.isNaN(value)) markError(row, 'SampleExtractionErr', `${unwrap.label} is not a ${unwrap.unit}`);
    if (!passes(row, unwrap.filters)) return undefined;
  }
  const error = rowLabel(row, ERROR);
  if (error)
    refuse(`pipeline error: '${error}': ${rowLabel(row, ERROR_DETAILS)}. Skip such lines with | __error__="".`);
  return value;
}
