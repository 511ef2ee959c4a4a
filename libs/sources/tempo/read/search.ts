import { z } from 'zod';
import type { Window } from '#libs/base';
import {
  capItems,
  isoFromNanos,
  noteEmpty,
  reportWarnings,
  epochSeconds,
  type TelemetryClient,
} from '#libs/sources/kit';
import type { SearchResult } from '../catalog/api.ts';
import { Attributes, nanosToMillis, Nanos, padId } from './otlp.ts';

const SpanSet = z.object({
  spans: z.array(z.object({ name: z.string().optional(), durationNanos: Nanos, attributes: Attributes })).default([]),
});

const Match = z
  .object({
    traceID: z.string(),
    rootServiceName: z.string().default(''),
    rootTraceName: z.string().default(''),
    startTimeUnixNano: Nanos,
    durationMs: z.number().default(0),
    spanSets: z.array(SpanSet).default([]),
  })
  .transform((match) => ({
    traceId: padId(match.traceID),
    service: match.rootServiceName,
    name: match.rootTraceName,
    at: isoFromNanos(match.startTimeUnixNano),
    durationMs: match.durationMs,
    spans: match.spanSets.flatMap(({ spans }) =>
      spans.map(({ durationNanos, ...span }) => ({ ...span, durationMs: nanosToMillis(durationNanos) })),
    ),
  }));

const SearchReply = z
  .object({
    traces: z.array(Match).optional(),
    metrics: z.object({ completedJobs: z.number().default(0), totalJobs: z.number().default(0) }).optional(),
  })
  .refine(({ traces, metrics }) => traces ?? metrics);

export const timeParams = ({ from, to }: Window): Record<string, number> => ({
  start: epochSeconds(from),
  end: epochSeconds(to),
});

/**
 * Searches for traces, and sorts them newest first. Tempo stops at the first traces that it finds, so a cut result may
 * lack the newest traces.
 */
export async function search(
  client: TelemetryClient,
  query: string,
  window: Window,
  limit: number,
): Promise<SearchResult> {
  const params = { q: query, ...timeParams(window), limit: limit + 1 };
  const { traces = [], metrics } = await client.get(query, '/api/search', params, SearchReply);
  client.run.window(window);
  client.link(query, { queryType: 'traceql', query }, window);

  traces.sort((a, b) => b.at.localeCompare(a.at));
  const { items, truncated } = capItems(client, query, traces, limit, {
    en: 'traces, picked arbitrarily',
    ko: '임의의 트레이스',
  });
  // Unfinished search jobs mean a partial result. But reaching the limit also leaves jobs unfinished, and `capItems`
  // has already reported that case.
  const partial = reportWarnings(client, {
    isPartial: !truncated && metrics && metrics.completedJobs < metrics.totalJobs,
  });
  if (traces.length === 0 && !partial) noteEmpty(client, query, window);
  return { truncated: partial || truncated, traces: items };
}
