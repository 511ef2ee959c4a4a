import { z } from 'zod';
import type { Window } from '#libs/base';
import { capped, noteEmpty, passWarnings, secondsOf, type TelemetryVisit } from '#libs/sources/kit';
import { Attributes, instantOf, millisOf, Nanos } from './otlp.ts';
import { padId } from './trace-id.ts';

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
    at: instantOf(match.startTimeUnixNano),
    durationMs: match.durationMs,
    /** A few of the spans that matched, with the attributes that the query named. */
    spans: match.spanSets.flatMap(({ spans }) =>
      spans.map(({ durationNanos, ...span }) => ({ ...span, durationMs: millisOf(durationNanos) })),
    ),
  }));

const SearchReply = z
  .object({
    traces: z.array(Match).optional(),
    metrics: z.object({ completedJobs: z.number().default(0), totalJobs: z.number().default(0) }).optional(),
  })
  .refine(({ traces, metrics }) => traces ?? metrics);

export interface Matches {
  truncated: boolean;
  traces: z.infer<typeof Match>[];
}

export const timesOf = ({ from, to }: Window): Record<string, number> => ({
  start: secondsOf(from),
  end: secondsOf(to),
});

/** Newest first. Tempo stops at the first traces that it finds, so a cut result is not the newest of all. */
export async function search(visit: TelemetryVisit, query: string, window: Window, limit: number): Promise<Matches> {
  const params = { q: query, ...timesOf(window), limit: limit + 1 };
  const { traces = [], metrics } = await visit.get(query, '/api/search', params, SearchReply);
  visit.run.window(window);
  visit.link(query, { queryType: 'traceql', query }, window);

  traces.sort((a, b) => b.at.localeCompare(a.at));
  const { items, truncated } = capped(visit, query, traces, limit, {
    en: 'traces, picked arbitrarily',
    ko: '임의의 트레이스',
  });
  // Tempo also stops early on reaching the limit, which has been said already.
  const partial = passWarnings(visit, {
    isPartial: !truncated && metrics && metrics.completedJobs < metrics.totalJobs,
  });
  if (traces.length === 0 && !partial) noteEmpty(visit, query, window);
  return { truncated: partial || truncated, traces: items };
}
