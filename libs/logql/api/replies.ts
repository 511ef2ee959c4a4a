import { rowLabels, type Row } from '../engine/pipeline.ts';
import type { Series } from '../engine/series.ts';
import { groupByLabels } from '../labels.ts';
import { refuse } from '../syntax/query.ts';
import type { Labels } from '../store.ts';
import { toSeconds } from '../time.ts';

const MAX_SERIES = 500;

// Grafana reads a reply as it arrives, so the order of keys in this file matters.

export const success = (data: unknown): object => ({ status: 'success', data });

const unlessEmpty = (labels: Labels): Labels | undefined => (Object.keys(labels).length > 0 ? labels : undefined);

/**
 * Groups rows into the streams of a reply. With `categorized`, each entry carries its own labels. Otherwise an entry's
 * labels are merged into the labels of its stream.
 */
export function streamList(rows: Row[], categorized: boolean): object[] {
  return groupByLabels(rows, categorized ? ({ stream }) => stream : rowLabels).map(({ labels, items }) => ({
    stream: labels,
    values: items.map(({ time, line, metadata, parsed }) => [
      String(time),
      line,
      ...(categorized ? [{ structuredMetadata: unlessEmpty(metadata), parsed: unlessEmpty(parsed) }] : []),
    ]),
  }));
}

export function streams(rows: Row[], categorized: boolean): object {
  const encodingFlags = categorized ? ['categorize-labels'] : undefined;
  return success({ resultType: 'streams', encodingFlags, result: streamList(rows, categorized) });
}

function samples({ values }: Series, points: bigint[]): [seconds: number, value: string][] {
  return points.flatMap((point, index) => {
    const value = values[index];
    if (value === undefined) return [];
    return [
      [
        toSeconds(point),
        String(value)
          .replace(/^Infinity/, '+Inf')
          .replace('-Infinity', '-Inf'),
      ],
    ];
  });
}

function limited(series: Series[]): Series[] {
  if (series.length <= MAX_SERIES) return series;
  return refuse(`The query has more than ${MAX_SERIES} series. Group it with sum by (…), or wrap it in topk.`);
}

export function matrix(series: Series[], points: bigint[]): object {
  const result = limited(series).map((one) => ({ metric: one.labels, values: samples(one, points) }));
  return success({ resultType: 'matrix', result });
}

export function vector(series: Series[], point: bigint): object {
  const result = limited(series).map((one) => ({ metric: one.labels, value: samples(one, [point])[0] }));
  return success({ resultType: 'vector', result });
}

export function scalar(series: Series[], point: bigint): object {
  return success({ resultType: 'scalar', result: series.flatMap((one) => samples(one, [point]))[0] });
}
