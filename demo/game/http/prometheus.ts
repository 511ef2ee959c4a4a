// The part of Prometheus's HTTP API that opsgate calls, with Prometheus's own error messages.
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { compile, parse, parseSeconds, type Storage } from '../query/promql/compile.ts';
import { overSteps, select, slice } from '../query/promql/selection.ts';
import { ExecutionError, formatValue, type Expression, type Sample, type Series } from '../query/promql/values.ts';
import { QueryError } from '../query/syntax.ts';

const MAX_POINTS = 11_000;

const paramsOf = ({ url }: FastifyRequest): URLSearchParams => new URL(url, 'http://demo').searchParams;

export function servePrometheus(app: FastifyInstance, storage: () => Storage): void {
  app.setErrorHandler((error: Error, _request, reply) => {
    const [status, errorType] =
      error instanceof QueryError
        ? [400, 'bad_data']
        : error instanceof ExecutionError
          ? [422, 'execution']
          : [500, 'internal'];
    return reply.code(status).send({ status: 'error', errorType, error: error.message });
  });

  const expressionOf = (params: URLSearchParams): Expression =>
    read(params, 'query', (query) => compile(query, storage()));

  app.get('/api/v1/query', (request) => {
    const params = paramsOf(request);
    const time = params.has('time') ? read(params, 'time', parseTime) : storage().now;
    const { type: resultType, at } = expressionOf(params);
    const value = at(time);
    if (typeof value !== 'object') return { status: 'success', data: { resultType, result: toPoint(time, value) } };
    const result: object[] = Array.isArray(value)
      ? value.map((sample) => ({ metric: sample.labels, value: toPoint(time, sample.value) }))
      : value.series.map(toMatrixRow);
    return limited(params, result, (kept) => ({ resultType, result: kept }));
  });

  app.get('/api/v1/query_range', (request) => {
    const params = paramsOf(request);
    const [start, end] = [read(params, 'start', parseTime), read(params, 'end', parseTime)];
    const step = read(params, 'step', parseSeconds) * 1_000;
    if (end < start) throw new QueryError('invalid parameter "end": end timestamp must not be before start time');
    if (!(step > 0))
      throw new QueryError('invalid parameter "step": zero or negative query resolution step widths are not accepted');
    if ((end - start) / step > MAX_POINTS) {
      throw new QueryError(
        'exceeded maximum resolution of 11,000 points per timeseries. Try decreasing the query resolution (?step=XX)',
      );
    }
    const series = overSteps(samplesOf(expressionOf(params)), start, end, step);
    return limited(params, series.map(toMatrixRow), (result) => ({ resultType: 'matrix', result }));
  });

  function discover(request: FastifyRequest, wordsOf: (series: Series) => string | string[]): object {
    const params = paramsOf(request);
    const { series, now } = storage();
    const selectors = params.getAll('match[]').map(parse);
    if (selectors.some(({ name }) => name !== 'VectorSelector')) throw new QueryError('invalid parameter "match[]"');
    const matching = selectors.length > 0 ? selectors.flatMap((selector) => select(selector, series)) : series;
    const [start = 0, end = now] = ['start', 'end'].map((name) =>
      params.has(name) ? read(params, name, parseTime) : undefined,
    );
    const words = slice(matching, start - 1, Math.min(end, now)).flatMap(wordsOf);
    return limited(params, [...new Set(words)].sort(), (kept) => kept);
  }

  app.get('/api/v1/labels', (request) => discover(request, ({ labels }) => Object.keys(labels)));
  app.get<{ Params: { name: string } }>('/api/v1/label/:name/values', (request) =>
    discover(request, ({ labels }) => labels[request.params.name] ?? []),
  );
}

function read<Value>(params: URLSearchParams, name: string, convert: (text: string) => Value): Value {
  try {
    return convert(params.get(name) ?? '');
  } catch (cause) {
    throw cause instanceof QueryError ? new QueryError(`invalid parameter "${name}": ${cause.message}`) : cause;
  }
}

/**
 * Parses a time parameter. As in Prometheus, a number always means seconds, so a time that is sent in milliseconds lies
 * in the far future and matches nothing.
 */
function parseTime(text: string): number {
  const time = /^[\d.]+$/.test(text)
    ? Math.round(Number(text) * 1_000)
    : /^\d{4}-.*T/.test(text)
      ? Date.parse(text)
      : NaN;
  if (Number.isNaN(time)) throw new QueryError(`cannot parse "${text}" to a valid timestamp`);
  return time;
}

function samplesOf(expression: Expression): (time: number) => Sample[] {
  if (expression.type === 'vector') return expression.at;
  if (expression.type === 'scalar') return (time) => [{ labels: {}, value: expression.at(time) }];
  throw new QueryError('invalid expression type for range query, must be Scalar or instant Vector');
}

function toPoint(time: number, value: number | string): [number, string] {
  return [time / 1_000, typeof value === 'string' ? value : formatValue(value)];
}

function toMatrixRow({ labels, times, values }: Series): object {
  return { metric: labels, values: times.map((time, at) => toPoint(time, values[at] ?? NaN)) };
}

/** Applies `limit`. As in Prometheus, only a warning tells that results were left out. */
function limited<Item>(params: URLSearchParams, items: Item[], dataOf: (kept: Item[]) => unknown): object {
  const limit = Number(params.get('limit')) || Infinity;
  const warnings = items.length > limit ? ['results truncated due to limit'] : undefined;
  return { status: 'success', data: dataOf(items.slice(0, limit)), warnings };
}
