import { lookUp, QueryError } from '../syntax.ts';
import { formatValue, groupSamples, only, quantile, ranked, REDUCERS, typed, vector, without } from './values.ts';
import type { Expression, Labels, Sample } from './values.ts';

export interface Grouping {
  /** Whether the labels are those to keep (`by`, `on`) or those to drop (`without`, `ignoring`). */
  keep: boolean;
  names: string[];
}

export const groupLabels = ({ keep, names }: Grouping, labels: Labels): Labels =>
  (keep ? only : without)(labels, names);

type Fold = (labels: Labels, members: Sample[], time: number) => Sample[];

const WITH_PARAMETER = new Set(['topk', 'bottomk', 'quantile', 'count_values']);

const valuesOf = (samples: Sample[]): number[] => samples.map(({ value }) => value);

export function aggregate(name: string, grouping: Grouping, args: Expression[]): Expression {
  const fold = createFold(name, args[0]);
  if (args.length !== (WITH_PARAMETER.has(name) ? 2 : 1)) {
    throw new QueryError('parse error: wrong number of arguments for aggregate expression provided');
  }
  const samplesAt = typed('vector', args.at(-1));
  return vector((time) =>
    groupSamples(samplesAt(time), (labels) => groupLabels(grouping, labels)).flatMap((group) => fold(...group, time)),
  );
}

function createFold(name: string, parameter: Expression | undefined): Fold {
  if (name === 'count_values') {
    const label = typed('string', parameter)(0);
    return (labels, members) =>
      [...Map.groupBy(members, ({ value }) => formatValue(value))].map(([text, { length }]) => ({
        labels: { ...labels, [label]: text },
        value: length,
      }));
  }
  if (!WITH_PARAMETER.has(name)) {
    const reduce = name === 'group' ? () => 1 : lookUp(REDUCERS, name, 'aggregation');
    return (labels, members) => [{ labels, value: reduce(valuesOf(members)) }];
  }
  const numberAt = typed('scalar', parameter);
  return name === 'quantile'
    ? (labels, members, time) => [{ labels, value: quantile(numberAt(time), valuesOf(members)) }]
    : (_, members, time) => ranked(members, name === 'topk' ? -1 : 1).slice(0, Math.max(0, numberAt(time)));
}
