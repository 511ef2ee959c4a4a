// The part of Tempo's HTTP API that opsgate calls, with Tempo's own error messages.
import type { FastifyInstance } from 'fastify';
import { QueryError } from '../query/syntax.ts';
import { compile, type Search } from '../query/traceql/compile.ts';
import { INTRINSICS, named } from '../query/traceql/fields.ts';
import { spanIdOf, type Span, type Trace, type Value } from '../query/traceql/spans.ts';

const MAX_RANGE_SECONDS = 168 * 3_600;
const METRICS = { completedJobs: 1, totalJobs: 1 };
/** Matches the span fields that a search result reports separately, and so leaves out of its attributes. */
const NOT_ATTRIBUTES = /^name$|duration$|^root|:id$/i;

type Query = Record<string, string | undefined>;
type Route = { Querystring: Query; Params: { id: string; tag: string } };

/** Adds Tempo's routes to the app. `tracesFor` returns the traces that a tenant can see now, oldest first. */
export function serveTempo(app: FastifyInstance, tracesFor: (tenant: unknown) => Trace[]): void {
  app.setErrorHandler((error: Error, _request, reply) =>
    reply.code(error instanceof QueryError ? 400 : 500).send(error.message),
  );

  app.get<Route>('/api/v2/traces/:id', ({ params: { id }, headers }) => {
    const stray = /[^\da-f]/i.exec(id);
    if (stray) {
      throw new QueryError(
        `trace IDs can only contain hex characters: invalid character '${stray[0]}' at position ${stray.index + 1}`,
      );
    }
    const wanted = id.toLowerCase().padStart(32, '0');
    const trace = tracesFor(headers['x-scope-orgid']).find((each) => each.id === wanted);
    return { trace: trace ? toOtlp(trace) : {}, metrics: {} };
  });

  app.get<Route>('/api/search', ({ query, headers }) => {
    const traces = within(query, tracesFor(headers['x-scope-orgid']));
    const search = compileSearch(query.q ?? '{}');
    // Tempo stops at the first traces that it finds. They are the newest only if the query sets `most_recent`.
    const matches = (search.mostRecent ? traces.toReversed() : traces)
      .values()
      .map((trace) => ({ trace, spans: search.match(trace) }))
      .filter(({ spans }) => spans.length > 0)
      .take(integerParameter(query, 'limit') ?? 20)
      .toArray()
      .sort((a, b) => b.trace.spans[0].start - a.trace.spans[0].start);
    const shown = integerParameter(query, 'spss') ?? 3;
    return { traces: matches.map(({ trace, spans }) => toSearchResult(trace, spans, search, shown)), metrics: METRICS };
  });

  app.get<Route>('/api/v2/search/tags', ({ query, headers }) => {
    const traces = within(query, tracesFor(headers['x-scope-orgid']));
    const keys = traces.flatMap(({ spans }) => spans.flatMap(({ attributes }) => Object.keys(attributes)));
    const scopes = [
      { name: 'span', tags: [...new Set(keys)].sort() },
      { name: 'resource', tags: traces.length > 0 ? ['service.name'] : [] },
      { name: 'intrinsic', tags: Object.keys(INTRINSICS) },
    ];
    return {
      scopes: scopes.filter(({ name, tags }) => tags.length > 0 && name === (query.scope ?? name)),
      metrics: {},
    };
  });

  app.get<Route>('/api/v2/search/tag/:tag/values', ({ query, params, headers }) => {
    const { read } = named(params.tag, new Map());
    const { match } = compileSearch(query.q ?? '{}');
    const traces = within(query, tracesFor(headers['x-scope-orgid']));
    const values = new Set(traces.flatMap((trace) => match(trace).flatMap((span) => read(span, trace) ?? [])));
    const tagValues = [...values].map((value) => ({
      type: typeof value === 'number' ? 'int' : 'string',
      value: String(value),
    }));
    return { tagValues, metrics: {} };
  });
}

function compileSearch(query: string): Search {
  try {
    return compile(query);
  } catch (cause) {
    throw cause instanceof QueryError ? new QueryError(`invalid TraceQL query: ${cause.message}`) : cause;
  }
}

function integerParameter(query: Query, name: string): number | undefined {
  const text = query[name];
  if (text === undefined) return undefined;
  const fault = /^\d+$/.test(text) ? Number(text) >= 2 ** 32 && 'value out of range' : 'invalid syntax';
  if (fault) throw new QueryError(`invalid ${name}: strconv.ParseInt: parsing "${text}": ${fault}`);
  return Number(text);
}

function within(query: Query, traces: Trace[]): Trace[] {
  const [start, end] = [integerParameter(query, 'start'), integerParameter(query, 'end')];
  if (start === undefined || end === undefined) return traces;
  const received = `received start=${start} end=${end}`;
  if (end <= start) throw new QueryError(`http parameter start must be before end. ${received}`);
  if (end - start > MAX_RANGE_SECONDS)
    throw new QueryError(`range specified by start and end exceeds 168h0m0s. ${received}`);
  return traces.filter(({ spans: [root] }) => root.start + root.ms >= start * 1_000 && root.start <= end * 1_000);
}

const nanos = (ms: number): string => `${ms}000000`;
const base64 = (hex: string): string => Buffer.from(hex, 'hex').toString('base64');

function toAttributes(entries: [string, Value | undefined][]): object[] {
  return entries.flatMap(([key, value]) =>
    value === undefined
      ? []
      : { key, value: { [typeof value === 'number' ? 'intValue' : 'stringValue']: String(value) } },
  );
}

/** Converts a trace to OTLP's JSON format. Ids are base64 in that format, and hex in the rest of the API. */
function toOtlp(trace: Trace): object {
  const spans = trace.spans.map((span) => ({
    traceId: base64(trace.id),
    spanId: base64(spanIdOf(trace, span)),
    parentSpanId: span.parent && base64(spanIdOf(trace, span.parent)),
    name: span.name,
    kind: `SPAN_KIND_${span.kind.toUpperCase()}`,
    startTimeUnixNano: nanos(span.start),
    endTimeUnixNano: nanos(span.start + span.ms),
    attributes: toAttributes(Object.entries(span.attributes)),
    status: span.error === undefined ? {} : { message: span.error || undefined, code: 'STATUS_CODE_ERROR' },
  }));
  const resource = { attributes: toAttributes([['service.name', trace.service]]) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'game' }, spans }] }] };
}

function toSearchResult(trace: Trace, matched: Span[], { mentions }: Search, shown: number): object {
  const [root] = trace.spans;
  const fields = [...mentions].filter(([key]) => !NOT_ATTRIBUTES.test(key));
  const spans = matched.slice(0, shown).map((span) => ({
    spanID: spanIdOf(trace, span),
    name: mentions.has('name') ? span.name : undefined,
    startTimeUnixNano: nanos(span.start),
    durationNanos: nanos(span.ms),
    attributes: toAttributes(fields.map(([key, { read }]) => [key, read(span, trace)])),
  }));
  const spanSet = { spans, matched: matched.length };
  return {
    traceID: trace.id.replace(/^0+/, ''),
    rootServiceName: trace.service,
    rootTraceName: root.name,
    startTimeUnixNano: nanos(root.start),
    durationMs: root.ms,
    spanSet,
    spanSets: [spanSet],
  };
}
