import { lookUp, ORDERINGS, QueryError } from '../syntax.ts';
import { groupLabels, type Grouping } from './aggregation.ts';
import { ExecutionError, labelsKey, only, typed, vector, without } from './values.ts';
import type { Expression, Labels, Sample } from './values.ts';

export interface Operator {
  symbol: string;
  bool: boolean;
  matching: Grouping;
  /**
   * Set by `group_left` or `group_right`: the side that may have many series, and the labels it copies from the other.
   */
  many?: { side: 'left' | 'right'; extra: string[] };
}

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '^': (a, b) => a ** b,
};
const COMPARISONS: typeof ORDERINGS = { ...ORDERINGS, '==': (a, b) => a === b };

/**
 * Applies an operator to two values, and returns one sample or none. A comparison without `bool` is a filter: it
 * returns `kept` unchanged if the comparison is true.
 */
type Combine = (a: number, b: number, kept: Sample) => Sample[];

export function operate(operator: Operator, left: Expression, right: Expression): Expression {
  const { symbol, bool } = operator;
  const compare = COMPARISONS[symbol];
  if (bool && !compare) throw new QueryError('parse error: bool modifier can only be used on comparison operators');
  if (['and', 'or', 'unless'].includes(symbol)) return setOperation(operator, left, right);

  const compute = compare ? (a: number, b: number) => Number(compare(a, b)) : lookUp(ARITHMETIC, symbol, 'operator');
  const filters = compare !== undefined && !bool;
  const combine: Combine = filters
    ? (a, b, kept) => (compute(a, b) ? [kept] : [])
    : (a, b, { labels }) => [{ labels: without(labels), value: compute(a, b) }];

  if (left.type === 'scalar' && right.type === 'scalar') {
    if (filters) throw new QueryError('parse error: comparisons between scalars must use BOOL modifier');
    return { type: 'scalar', at: (time) => compute(left.at(time), right.at(time)) };
  }
  if (left.type === 'scalar') {
    const samplesAt = typed('vector', right);
    return vector((time) => samplesAt(time).flatMap((sample) => combine(left.at(time), sample.value, sample)));
  }
  const leftAt = typed('vector', left);
  if (right.type === 'scalar') {
    return vector((time) => leftAt(time).flatMap((sample) => combine(sample.value, right.at(time), sample)));
  }
  const rightAt = typed('vector', right);
  return vector((time) => match(operator, leftAt(time), rightAt(time), combine));
}

const signatureOf = ({ matching }: Operator, { labels }: Sample): string => labelsKey(groupLabels(matching, labels));

function setOperation(operator: Operator, left: Expression, right: Expression): Expression {
  const [leftAt, rightAt] = [typed('vector', left), typed('vector', right)];
  function having(wanted: boolean, samples: Sample[], others: Sample[]): Sample[] {
    const signatures = new Set(others.map((other) => signatureOf(operator, other)));
    return samples.filter((sample) => signatures.has(signatureOf(operator, sample)) === wanted);
  }
  return vector((time) => {
    const [a, b] = [leftAt(time), rightAt(time)];
    return operator.symbol === 'or' ? [...a, ...having(false, b, a)] : having(operator.symbol === 'and', a, b);
  });
}

function match(operator: Operator, left: Sample[], right: Sample[], combine: Combine): Sample[] {
  const { many, matching } = operator;
  const swapped = many?.side === 'right';
  const [several, single] = swapped ? [right, left] : [left, right];
  const partners = new Map(single.map((sample) => [signatureOf(operator, sample), sample]));
  const duplicate = single.find((sample) => partners.get(signatureOf(operator, sample)) !== sample);
  if (duplicate && several.length > 0) {
    throw new ExecutionError(
      `found duplicate series ${JSON.stringify(duplicate.labels)};many-to-many matching not allowed: matching labels must be unique on one side`,
    );
  }

  function labelsOf({ labels }: Sample, partner: Sample): Labels {
    const name = only(labels, ['__name__']);
    if (many) return { ...name, ...without(labels, many.extra), ...only(partner.labels, many.extra) };
    return { ...(!matching.keep && name), ...groupLabels(matching, labels) };
  }

  const matched = new Set<Sample>();
  return several.flatMap((sample) => {
    const partner = partners.get(signatureOf(operator, sample));
    if (!partner) return [];
    const [a, b] = swapped ? [partner.value, sample.value] : [sample.value, partner.value];
    const results = combine(a, b, { labels: labelsOf(sample, partner), value: a });
    if (results.length === 0 || many) return results;
    if (matched.has(partner)) {
      throw new ExecutionError(
        'multiple matches for labels: many-to-one matching must be explicit (group_left/group_right)',
      );
    }
    matched.add(partner);
    return results;
  });
}
