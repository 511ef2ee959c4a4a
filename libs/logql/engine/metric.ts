import { groupByLabels, labelsKey, regroup } from '../labels.ts';
import { refuse, type Aggregation, type Arithmetic, type MetricQuery } from '../syntax/query.ts';
import type { LogStore } from '../store.ts';
import { evaluateRange, isAdditive } from './range.ts';
import { checkSize, greatest, hasValues, least, sum, type Series } from './series.ts';

const FOLDS = {
  sum,
  avg: (values) => sum(values) / values.length,
  min: least,
  max: greatest,
  count: (values) => values.length,
} satisfies Record<string, (values: number[]) => number>;

const OPERATIONS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  // Loki answers NaN where Prometheus answers infinity.
  '/': (a, b) => (b === 0 ? NaN : a / b),
  '%': (a, b) => a % b,
  '^': (a, b) => a ** b,
} satisfies Record<string, (a: number, b: number) => number>;

export const isScalar = (query: MetricQuery): boolean =>
  query.kind === 'scalar' || (query.kind === 'arithmetic' && isScalar(query.left) && isScalar(query.right));

/** The query's series at the given times, in order of labels unless the query sorts them. */
export async function evaluate(store: LogStore, query: MetricQuery, points: bigint[]): Promise<Series[]> {
  const series = (await evaluateUnsorted(store, query, points)).filter(hasValues);
  const sorted = query.kind === 'aggregation' && !(query.operation in FOLDS);
  return sorted ? series : groupByLabels(series, ({ labels }) => labels).flatMap(({ items }) => items);
}

async function evaluateUnsorted(store: LogStore, query: MetricQuery, points: bigint[]): Promise<Series[]> {
  switch (query.kind) {
    case 'scalar':
    case 'vector':
      return [{ labels: {}, values: points.map(() => query.value) }];
    case 'range':
      return evaluateRange(store, query, points);
    case 'aggregation': {
      const { operation, of, grouping } = query;
      // Sum while the entries are read. This avoids holding a series for every request id, and lets the store answer
      // from its roll-ups.
      if (operation === 'sum' && of.kind === 'range' && isAdditive(of)) {
        return evaluateRange(store, { ...of, grouping }, points);
      }
      return aggregate(query, await evaluate(store, of, points), points);
    }
    case 'arithmetic':
      return combine(query, await evaluate(store, query.left, points), await evaluate(store, query.right, points));
  }
}

function aggregate({ operation, grouping, count }: Aggregation, series: Series[], points: bigint[]): Series[] {
  return groupByLabels(series, ({ labels }) => regroup(labels, grouping)).flatMap(({ labels, items }) => {
    switch (operation) {
      case 'topk':
      case 'sort_desc':
        return rank(items, points, -1, count);
      case 'bottomk':
      case 'sort':
        return rank(items, points, 1, count);
      default: {
        const values = points.map((_, point) => {
          const present = items.flatMap((item) => item.values[point] ?? []);
          return present.length > 0 ? FOLDS[operation](present) : undefined;
        });
        return [{ labels, values }];
      }
    }
  });
}

/** Keeps the `count` best-ranked series at each point, and orders the series by their value at the last point. */
function rank(series: Series[], points: bigint[], sign: number, count = Infinity): Series[] {
  const weight = (value = NaN): number => (Number.isNaN(value) ? Number.MAX_VALUE : sign * value);
  const ranked = series.map(({ labels, values }) => ({ labels, values: [...values] }));
  for (const point of points.keys()) {
    ranked.sort((a, b) => weight(a.values[point]) - weight(b.values[point]));
    const present = ranked.filter(({ values }) => values[point] !== undefined);
    for (const { values } of present.slice(count)) values[point] = undefined;
  }
  return ranked;
}

function combine({ operator, ...sides }: Arithmetic, left: Series[], right: Series[]): Series[] {
  const [scalarLeft, scalarRight] = [isScalar(sides.left), isScalar(sides.right)];
  if (operator === 'or') {
    if (scalarLeft || scalarRight) refuse('or needs series on both sides. Write a number as vector(0).');
    const united = groupByLabels([...left, ...right], ({ labels }) => labels);
    checkSize(united.length, united.length * (united[0]?.items[0]?.values.length ?? 0));
    return united.map(({ labels, items: [first, second] }) => ({
      labels,
      values: first?.values.map((value, point) => value ?? second?.values[point]) ?? [],
    }));
  }

  const partners = new Map(right.map((series) => [labelsKey(series.labels), series]));
  return (scalarLeft ? right : left).map((series) => {
    const first = scalarLeft ? left[0] : series;
    const second = scalarRight ? right[0] : partners.get(labelsKey(series.labels));
    const values = series.values.map((_, point) => {
      const [a, b] = [first?.values[point], second?.values[point]];
      return a === undefined || b === undefined ? undefined : OPERATIONS[operator](a, b);
    });
    return { labels: series.labels, values };
  });
}
