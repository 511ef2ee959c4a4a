import { childAt, childNamed, compilePattern, QueryError, unquote, unsupported, type Node } from '../syntax.ts';
import { labelsKey, type Labels, type Sample, type Series } from './values.ts';

type Matcher = (labels: Labels) => boolean;

export function select(selector: Node, all: Series[]): Series[] {
  const name = childNamed(selector, 'Identifier')?.text;
  const matchers = (childNamed(selector, 'LabelMatchers')?.children ?? []).map(compileMatcher);
  if (name !== undefined) matchers.push((labels) => labels.__name__ === name);
  const matches: Matcher = (labels) => matchers.every((matcher) => matcher(labels));
  if (matches({})) throw new QueryError('parse error: vector selector must contain at least one non-empty matcher');
  return all.filter(({ labels }) => matches(labels));
}

function compileMatcher(node: Node): Matcher {
  if (node.name !== 'UnquotedLabelMatcher') throw unsupported('quoted label names');
  const [label, operator, wanted] = [childAt(node, 0).text, childAt(node, 1).text, unquote(childAt(node, 2).text)];
  const pattern = operator.endsWith('~') ? compilePattern(wanted) : undefined;
  return ({ [label]: value = '' }) => (pattern?.matches(value) ?? value === wanted) !== operator.startsWith('!');
}

/** How many of the times are at or before `time`. */
function countUpTo(times: number[], time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((times[middle] ?? Infinity) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The samples after `from`, up to and including `to`. A series with none is left out. */
export function slice(series: Series[], from: number, to: number): Series[] {
  return series.flatMap(({ labels, times, values }) => {
    const [start, end] = [countUpTo(times, from), countUpTo(times, to)];
    return start < end ? [{ labels, times: times.slice(start, end), values: values.slice(start, end) }] : [];
  });
}

/** Evaluates at each step, and joins the samples that have the same labels. */
export function overSteps(samplesAt: (time: number) => Sample[], start: number, end: number, step: number): Series[] {
  const found = new Map<string, Series>();
  for (let time = start; time <= end; time += step) {
    for (const { labels, value } of samplesAt(time)) {
      const key = labelsKey(labels);
      const series = found.get(key) ?? { labels, times: [], values: [] };
      series.times.push(time);
      series.values.push(value);
      found.set(key, series);
    }
  }
  return [...found.values()];
}
