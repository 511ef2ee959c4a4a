// Reads the audit log through the audit service's Loki API.
import { z } from 'zod';
import { clip, OpsError } from '#libs/base';

/** This is longer than the audit service's own deadline, so that the service's error message arrives first. */
const TIMEOUT_MS = 35_000;
const PAGE = 500;

const Labels = z.record(z.string(), z.string());
const Sample = z.tuple([z.number(), z.string()]);
const OwnLabels = z.object({ structuredMetadata: Labels.optional(), parsed: Labels.optional() });
const lokiResult = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.object({ data: z.object({ result: z.array(item) }) }).transform(({ data }) => data.result);

const Streams = lokiResult(z.object({ stream: Labels, values: z.array(z.tuple([z.string(), z.string(), OwnLabels])) }));
const Vector = lokiResult(z.object({ metric: Labels, value: Sample }));
const Matrix = lokiResult(z.object({ metric: Labels, values: z.array(Sample) }));

/** Instants in RFC 3339; `to` is not included. */
export interface AuditPeriod {
  from: string;
  to: string;
}

export interface EntryQuery extends AuditPeriod {
  query: string;
  limit: number;
  /** Entries come newest first, unless this is `forward`. */
  direction?: 'forward' | 'backward';
}

export interface AuditEntry {
  at: string;
  /** The labels of the entry's stream, its structured metadata, and any labels that the query parsed. */
  labels: Record<string, string>;
  /** The entry's log line, parsed as JSON. */
  event: Record<string, unknown>;
}

export interface AuditSeries {
  labels: Record<string, string>;
  /** `at` is the end of the window that a value covers. */
  points: { at: string; value: number }[];
}

/** On a failure, each method except `get` throws an `OpsError` with the audit service's reason. */
export interface AuditClient {
  /** Sends one request to an endpoint under `/loki/api/v1/`, and returns the response unchanged. */
  get(endpoint: string, parameters: Record<string, string> | URLSearchParams, signal?: AbortSignal): Promise<Response>;
  /** The events of a log query, fetched a page at a time. */
  entries(query: EntryQuery, signal?: AbortSignal): AsyncIterable<AuditEntry>;
  /** Evaluates a metric query at one instant. */
  instant(query: string, at: string, signal?: AbortSignal): Promise<{ labels: AuditSeries['labels']; value: number }[]>;
  /** Evaluates a metric query at each multiple of `step`, such as `1h`. */
  range(query: string, period: AuditPeriod, step: string, signal?: AbortSignal): Promise<AuditSeries[]>;
}

/** `key` is an API key, or a service's own `audit` key in hex. */
export function createAuditClient({ url, key }: { url: string; key: string }): AuditClient {
  const get: AuditClient['get'] = (endpoint, parameters, signal) =>
    fetch(`${url.replace(/\/+$/, '')}/loki/api/v1/${endpoint}?${new URLSearchParams(parameters).toString()}`, {
      headers: { authorization: `Bearer ${key}`, 'x-loki-response-encoding-flags': 'categorize-labels' },
      redirect: 'error',
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    }).catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw new OpsError(
        {
          en: 'The audit service does not answer. Check that it is running, and OPSGATE_AUDIT_URL.',
          ko: '감사 서비스가 응답하지 않습니다. 서비스가 실행 중인지와 OPSGATE_AUDIT_URL을 확인해 주세요.',
        },
        { code: 'audit_unreachable', cause },
      );
    });

  async function read<T>(reply: z.ZodType<T>, kind: 'log' | 'metric', sent: Promise<Response>): Promise<T> {
    const response = await sent;
    if (!response.ok) {
      const reason = clip(await response.text(), 500);
      throw new OpsError(
        { en: `The audit log could not be read: ${reason}`, ko: `감사 로그를 조회하지 못했습니다: ${reason}` },
        { code: response.status === 400 ? 'audit_query_invalid' : 'audit_failed' },
      );
    }
    const parsed = reply.safeParse(await response.json());
    if (parsed.success) return parsed.data;
    throw new OpsError(`This needs a ${kind} query.`, { code: 'audit_query_invalid' });
  }

  return {
    get,

    async *entries({ query, from, to, limit, direction = 'backward' }, signal) {
      const sign = direction === 'forward' ? 1n : -1n;
      const parameters = { query, direction, start: from, end: to };
      for (let left = limit; left > 0; left -= PAGE) {
        const sent = get('query_range', { ...parameters, limit: String(Math.min(left, PAGE)) }, signal);
        const page = (await read(Streams, 'log', sent))
          .flatMap(({ stream, values }) =>
            values.map(([time, line, own]) => ({ time: BigInt(time), line, own, stream })),
          )
          .sort((a, b) => Number(sign * (a.time - b.time)));
        for (const { time, line, own, stream } of page) {
          yield {
            at: new Date(Number(time / 1_000_000n)).toISOString(),
            labels: { ...stream, ...own.structuredMetadata, ...own.parsed },
            event: JSON.parse(line) as AuditEntry['event'],
          };
        }
        const last = page[PAGE - 1]?.time;
        if (last === undefined) return;
        // No two events share a nanosecond, so the next page can start right after this page's last event.
        Object.assign(parameters, direction === 'forward' ? { start: String(last + 1n) } : { end: String(last) });
      }
    },

    async instant(query, time, signal) {
      const result = await read(Vector, 'metric', get('query', { query, time }, signal));
      return result.map(({ metric, value }) => ({ labels: metric, value: sampleValue(value) }));
    },

    async range(query, { from, to }, step, signal) {
      const result = await read(Matrix, 'metric', get('query_range', { query, start: from, end: to, step }, signal));
      return result.map(({ metric, values }) => ({
        labels: metric,
        points: values.map((sample) => ({ at: new Date(sample[0] * 1000).toISOString(), value: sampleValue(sample) })),
      }));
    },
  };
}

const sampleValue = ([, text]: z.infer<typeof Sample>): number => Number(text.replace('Inf', 'Infinity'));

/** The queries for usage figures, each over a `range` such as `24h`. They are shared so that all reports agree. */
export const USAGE_QUERIES = {
  tokens: (range: string) => `sum by (service) (sum_over_time({kind="model"} | unwrap tokens [${range}]))`,
  modelCalls: (range: string) => `sum by (service) (count_over_time({kind="model"} [${range}]))`,
  answersByRoute: (range: string) => `sum by (route) (count_over_time({kind="outcome", status="answered"} [${range}]))`,
  /** A quantile of the time to answer, in milliseconds, for each route. */
  latency: (range: string, quantile: number) =>
    `quantile_over_time(${quantile}, {kind="outcome", status="answered"} | unwrap ms [${range}]) by (route)`,
  /** The questions that no recipe covered, most frequent first. */
  uncovered: (range: string, count: number) =>
    `topk(${count}, sum by (question) (count_over_time({kind="outcome", covered="false"} | json question [${range}])))`,
};

/** The `audit` section of `opsgate.yaml`. */
export const AuditPolicy = z.strictObject({
  retentionDays: z.int().min(1).max(36_500).default(400).describe('How long events are kept.'),
});
