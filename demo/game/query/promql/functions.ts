import { lookUp, compilePattern, QueryError } from '../syntax.ts';
import { groupSamples, only, parseValue, quantile, ranked, REDUCERS, typed, vector, without } from './values.ts';
import type { Expression, Range, Sample, Series } from './values.ts';

/** A PromQL function: the most arguments that it takes, and how to build its expression from those arguments. */
type Definition = [arity: number, build: (...args: Expression[]) => Expression];

type OverRange = (series: Series, range: Range) => number | undefined;

function overRange(argument: Expression | undefined, reduce: OverRange, keepName = false): Expression {
  const rangeAt = typed('matrix', argument);
  return vector((time) => {
    const range = rangeAt(time);
    return range.series.flatMap((series) => {
      const value = reduce(series, range);
      return value === undefined ? [] : [{ labels: keepName ? series.labels : without(series.labels), value }];
    });
  });
}

const ranged = (reduce: OverRange): Definition => [1, (range) => overRange(range, reduce)];

function pointwise(change: (value: number, ...bounds: number[]) => number, least = 0, most = least): Definition {
  const build = (operand?: Expression, ...rest: Expression[]): Expression => {
    const samplesAt = typed('vector', operand);
    const scalars = Array.from({ length: Math.max(least, rest.length) }, (_, at) => typed('scalar', rest[at]));
    return vector((time) => {
      const bounds = scalars.map((at) => at(time));
      return samplesAt(time).map(({ labels, value }) => ({ labels: without(labels), value: change(value, ...bounds) }));
    });
  };
  return [1 + most, build];
}

const steps = (values: number[]): [before: number, after: number][] =>
  values.slice(1).map((value, at) => [values[at] ?? NaN, value]);

/**
 * Computes a series' change over a range. Like Prometheus, it extrapolates the change to the edges of the range, so an
 * increase is seldom a whole number.
 */
function extrapolated({ times, values }: Series, { from, to }: Range, isCounter: boolean): number | undefined {
  if (values.length < 2) return undefined;
  const [first = NaN, last = NaN, start = NaN, end = NaN] = [values[0], values.at(-1), times[0], times.at(-1)];
  const resets = isCounter ? steps(values).reduce((sum, [a, b]) => sum + (b < a ? a : 0), 0) : 0;
  const change = last - first + resets;
  const sampled = end - start;
  const usual = sampled / (values.length - 1);
  const reach = (gap: number): number => (gap < usual * 1.1 ? gap : usual / 2);
  const toZero = isCounter && change > 0 && first >= 0 ? (sampled * first) / change : Infinity;
  return (change * (sampled + Math.min(reach(start - from), toZero) + reach(to - end))) / sampled;
}

function rate(series: Series, range: Range): number | undefined {
  const increase = extrapolated(series, range, true);
  return increase === undefined ? undefined : (increase * 1_000) / (range.to - range.from);
}

function instantRate({ times, values }: Series): number | undefined {
  const [before = NaN, after] = values.slice(-2);
  const [start = NaN, end = NaN] = times.slice(-2);
  return after === undefined ? undefined : ((after < before ? after : after - before) * 1_000) / (end - start);
}

function bucketQuantile(share: number, samples: Sample[]): number {
  if (share < 0 || share > 1) return share * Infinity;
  const buckets = samples.map(({ labels, value }) => ({ bound: parseValue(labels.le ?? ''), count: value }));
  const all = buckets.sort((a, b) => a.bound - b.bound).at(-1);
  if (all?.bound !== Infinity || buckets.length < 2 || all.count === 0) return NaN;
  const rank = share * all.count;
  const index = buckets.findIndex(({ count }) => count >= rank);
  const [below = { bound: 0, count: 0 }, within] = [buckets[index - 1], buckets[index]];
  if (!within) return NaN;
  if (within === all) return below.bound;
  return below.bound + ((within.bound - below.bound) * (rank - below.count)) / (within.count - below.count);
}

function histogramQuantile(share?: Expression, buckets?: Expression): Expression {
  const [shareAt, bucketsAt] = [typed('scalar', share), typed('vector', buckets)];
  return vector((time) => {
    const bounded = bucketsAt(time).filter(({ labels }) => 'le' in labels);
    return groupSamples(bounded, (labels) => without(labels, ['le'])).map(([labels, members]) => ({
      labels,
      value: bucketQuantile(shareAt(time), members),
    }));
  });
}

function labelReplace(operand?: Expression, ...rest: Expression[]): Expression {
  const samplesAt = typed('vector', operand);
  const [target = '', replacement = '', source = '', regex = ''] = [0, 1, 2, 3].map((at) =>
    typed('string', rest[at])(0),
  );
  const pattern = compilePattern(regex);
  return vector((time) =>
    samplesAt(time).map(({ labels, value }) => {
      const match = pattern.matcher(labels[source] ?? '');
      if (!match.matches()) return { labels, value };
      const text = replacement.replace(/\$\{?(\w+)\}?/g, (_, group: string) =>
        Number(group) <= match.groupCount() ? (match.group(Number(group)) ?? '') : '',
      );
      return { labels: only({ ...labels, [target]: text }, [...Object.keys(labels), target]), value };
    }),
  );
}

function sorted(sign: 1 | -1, operand?: Expression): Expression {
  const samplesAt = typed('vector', operand);
  return vector((time) => ranked(samplesAt(time), sign));
}

function toScalar(operand?: Expression): Expression {
  const samplesAt = typed('vector', operand);
  const sole = ([first, second]: Sample[]): number => (first && !second ? first.value : NaN);
  return { type: 'scalar', at: (time) => sole(samplesAt(time)) };
}

function toVector(operand?: Expression): Expression {
  const valueAt = typed('scalar', operand);
  return vector((time) => [{ labels: {}, value: valueAt(time) }]);
}

function quantileOverTime(share?: Expression, range?: Expression): Expression {
  const shareAt = typed('scalar', share);
  return overRange(range, ({ values }, { to }) => quantile(shareAt(to), values));
}

const FUNCTIONS: Record<string, Definition> = {
  ...Object.fromEntries(
    Object.entries(REDUCERS).map(([name, reduce]) => [`${name}_over_time`, ranged(({ values }) => reduce(values))]),
  ),
  last_over_time: [1, (range) => overRange(range, ({ values }) => values.at(-1), true)],
  present_over_time: ranged(() => 1),
  quantile_over_time: [2, quantileOverTime],
  rate: ranged(rate),
  irate: ranged(instantRate),
  increase: ranged((series, range) => extrapolated(series, range, true)),
  delta: ranged((series, range) => extrapolated(series, range, false)),
  changes: ranged(({ values }) => steps(values).filter(([a, b]) => a !== b).length),
  resets: ranged(({ values }) => steps(values).filter(([a, b]) => b < a).length),
  histogram_quantile: [2, histogramQuantile],
  label_replace: [5, labelReplace],
  abs: pointwise(Math.abs),
  ceil: pointwise(Math.ceil),
  floor: pointwise(Math.floor),
  round: pointwise((value, nearest = 1) => Math.round(value * (1 / nearest)) / (1 / nearest), 0, 1),
  clamp_min: pointwise(Math.max, 1),
  clamp_max: pointwise(Math.min, 1),
  sort: [1, (operand) => sorted(1, operand)],
  sort_desc: [1, (operand) => sorted(-1, operand)],
  scalar: [1, toScalar],
  vector: [1, toVector],
  time: [0, () => ({ type: 'scalar', at: (time) => time / 1_000 })],
};

export function call(name: string, args: Expression[]): Expression {
  const [arity, build] = lookUp(FUNCTIONS, name, 'function');
  if (args.length > arity) throw new QueryError(`parse error: expected ${arity} argument(s) in call to "${name}"`);
  return build(...args);
}
