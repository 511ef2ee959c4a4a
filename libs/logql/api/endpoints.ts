import { readRows, selects } from '../engine/logs.ts';
import { evaluate, isScalar } from '../engine/metric.ts';
import { sum, type Series } from '../engine/series.ts';
import { groupByLabels, labelIn } from '../labels.ts';
import { refuse, type RangeQuery } from '../syntax/query.ts';
import type { Labels, LogStore } from '../store.ts';
import { parseLogQuery, parseQuery } from '../syntax/parse.ts';
import { detectFields, fieldType, type DetectedField } from './detected-fields.ts';
import { stepPoints, type Parameters } from './parameters.ts';
import { matrix, scalar, streams, success, vector } from './replies.ts';

const DEFAULT_LINES = 100;
const DEFAULT_FIELDS = 1_000;

type Endpoint = (store: LogStore, parameters: Parameters, categorized: boolean) => Promise<object>;

/** The handlers of every endpoint under `/loki/api/v1/`, except `tail`. */
export const ENDPOINTS = {
  async query(store, { query: text, time }) {
    const query = parseQuery(text);
    if (query.kind === 'logs') refuse('A log query needs a range. Send it to query_range.');
    return (isScalar(query) ? scalar : vector)(await evaluate(store, query, [time]), time);
  },

  async query_range(store, parameters, categorized) {
    const query = parseQuery(parameters.query);
    if (query.kind === 'logs') {
      return streams(await readRows(store, query, { limit: DEFAULT_LINES, ...parameters }), categorized);
    }
    const points = stepPoints(parameters);
    return matrix(await evaluate(store, query, points), points);
  },

  async labels(store, parameters) {
    return nameList((await matching(store, parameters, [parameters.query])).flatMap((stream) => Object.keys(stream)));
  },

  async 'label/:name/values'(store, parameters) {
    const found = await matching(store, parameters, [parameters.query]);
    return nameList(found.map((stream) => labelIn(stream, parameters.name)).filter(Boolean));
  },

  async series(store, parameters) {
    const found = await matching(store, parameters, [...parameters['match[]'], ...parameters.match]);
    return success(groupByLabels(found, (stream) => stream).map(({ labels }) => labels));
  },

  async 'index/stats'(store, parameters) {
    const { query, start, end } = parameters;
    const total = async (operation: RangeQuery['operation']): Promise<number> => {
      const series = await evaluate(store, overSelector(query, operation, end - start), [end - 1n]);
      return sum(series.map(({ values }) => values[0] ?? 0));
    };
    const found = await matching(store, parameters, [query]);
    const [bytes, entries] = [await total('bytes_over_time'), await total('count_over_time')];
    return { streams: found.length, chunks: 0, bytes, entries };
  },

  async 'index/volume'(store, parameters) {
    const { start, end } = parameters;
    return vector(await largest(store, parameters, end - start, [end - 1n]), end);
  },

  async 'index/volume_range'(store, parameters) {
    const points = stepPoints(parameters);
    return matrix(await largest(store, parameters, parameters.step, points), points);
  },

  async detected_labels(store, parameters) {
    const found = await matching(store, parameters, [parameters.query]);
    const names = [...new Set(found.flatMap((stream) => Object.keys(stream)))].sort();
    const valuesOf = (label: string): Set<string> => new Set(found.flatMap((stream) => labelIn(stream, label) || []));
    return { detectedLabels: names.map((label) => ({ label, cardinality: valuesOf(label).size })) };
  },

  /** Checks the query and returns it without reformatting it. */
  async format_query(_store, { query }) {
    parseQuery(query);
    return success(query.trim());
  },

  async detected_fields(store, parameters) {
    const { limit = DEFAULT_FIELDS } = parameters;
    const fields = [...(await readFields(store, parameters))].slice(0, limit).map(([label, field]) => ({
      label,
      type: fieldType(field),
      cardinality: field.values.size,
      parsers: field.parsers.size > 0 ? [...field.parsers] : null,
    }));
    return { fields, limit };
  },

  async 'detected_field/:name/values'(store, parameters) {
    const { limit = DEFAULT_FIELDS, name } = parameters;
    const values = (await readFields(store, parameters)).get(name)?.values ?? [];
    return { limit, values: [...values].sort().slice(0, limit) };
  },
} satisfies Record<string, Endpoint>;

/** Builds a reply that lists names. As in Loki, the reply has no `data` when the list is empty. */
const nameList = (names: string[]): object => success(names.length > 0 ? [...new Set(names)].sort() : undefined);

/** Returns the streams that match any of the selectors, or all streams when no selector is given. */
async function matching(store: LogStore, { start, end }: Parameters, selectors: string[]): Promise<Labels[]> {
  const queries = selectors.filter((selector) => !/^\s*(\{\s*\}\s*)?$/.test(selector)).map(parseLogQuery);
  const found = await store.streams({ start, end });
  return found.filter((stream) => queries.length === 0 || queries.some((query) => selects(query, stream)));
}

/**
 * Builds a query that sums by the labels that the selector names. It drops the pipeline stages, because the index
 * endpoints measure whole streams.
 */
function overSelector(text: string, operation: RangeQuery['operation'], range: bigint): RangeQuery {
  const logs = { ...parseLogQuery(text), stages: [] };
  const grouping = { mode: 'by', labels: logs.matchers.map(({ label }) => label) } as const;
  return { kind: 'range', operation, logs, range, grouping, unwrap: undefined, quantile: undefined };
}

function largest(store: LogStore, parameters: Parameters, range: bigint, points: bigint[]): Promise<Series[]> {
  const { query, limit: count = DEFAULT_LINES } = parameters;
  const of = overSelector(query, 'bytes_over_time', range);
  return evaluate(
    store,
    { kind: 'aggregation', operation: 'topk', count, of, grouping: { mode: 'by', labels: [] } },
    points,
  );
}

async function readFields(store: LogStore, parameters: Parameters): Promise<Map<string, DetectedField>> {
  const { query, line_limit: limit = DEFAULT_LINES } = parameters;
  return detectFields(await readRows(store, parseLogQuery(query), { ...parameters, limit }));
}
