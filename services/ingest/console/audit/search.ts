import { counted, type Locale } from '#libs/base';
import { formatCount } from '#libs/messages';
import type { AuditClient, AuditEntry, EntryQuery } from '#libs/runtime';
import { sumValues } from '../chart-view.ts';
import { eventView, LEVELS } from './event-view.ts';
import { chartGrid, histogramView, logqlRange, readHistogram, type Sample } from './histogram.ts';
import type { Facet, SearchView, TimelineView } from '../views.ts';

const FACETS = ['kind', 'level', 'status', 'route', 'source', 'action', 'service'];
const MAX_TIMELINE_EVENTS = 500;

export async function search(audit: AuditClient, asked: EntryQuery, locale: Locale): Promise<SearchView> {
  const isLogQuery = /^[\s(]*\{/.test(asked.query.replaceAll(/^\s*#.*/gm, ''));
  if (isLogQuery) return searchEvents(audit, asked, locale);
  // This module is loaded on demand, because it imports the LogQL parser, which ingest needs for nothing else.
  const { searchMetric } = await import('./metric-search.ts');
  return searchMetric(audit, asked, locale);
}

async function searchEvents(audit: AuditClient, asked: EntryQuery, locale: Locale): Promise<SearchView> {
  // The query runs unchanged first, so that a syntax error is reported for what the person typed.
  const entries = await Array.fromAsync(audit.entries({ ...asked, limit: asked.limit + 1 }));
  if (entries.length === 0) return { charts: [], facets: [], events: [], cut: false };
  // The line break ends any comment at the end of the query.
  const countBy = (labels: string[], range: string): string =>
    `sum by (${labels.join(', ')}) (count_over_time(${asked.query}\n| drop __error__ [${range}]))`;
  const [counts, histogram] = await Promise.all([
    audit.instant(countBy(FACETS, logqlRange(asked)), asked.to),
    readHistogram(audit, (step) => countBy(['level'], step), chartGrid(asked)),
  ]);

  const total = sumValues(counts);
  const title = { en: counted(total, 'event'), ko: `이벤트 ${formatCount(total)}건` }[locale.language];
  const byLevel = Object.groupBy(histogram.series, ({ labels }) => LEVELS[labels.level ?? ''] ?? 'neutral');
  const parts = (['neutral', 'warn', 'bad'] as const).map((tone) => ({ tone, series: byLevel[tone] ?? [] }));
  return {
    charts: [histogramView(title, histogram, parts, locale)],
    facets: FACETS.map((label) => toFacet(label, counts)).filter(({ values }) => values.length > 0),
    events: entries.slice(0, asked.limit).map((entry) => eventView(entry, locale)),
    cut: entries.length > asked.limit,
  };
}

function toFacet(label: string, counts: Sample[]): Facet {
  const total = sumValues(counts);
  const values = [...Map.groupBy(counts, ({ labels }) => labels[label])]
    .flatMap(([value, group]) => (value ? [{ value, count: sumValues(group) }] : []))
    .sort((a, b) => b.count - a.count || a.value.localeCompare(b.value));
  return {
    label,
    values: values.map(({ value, count }) => ({ value, count: formatCount(count), share: count / total })),
  };
}

/**
 * Reads a request's events. Calls to sources are read separately, so that thousands of calls cannot crowd out the
 * outcome.
 */
export async function timeline(
  audit: AuditClient,
  requestId: string,
  locale: Locale,
  nowMs: number,
): Promise<TimelineView> {
  const read = (matcher: string): Promise<AuditEntry[]> =>
    Array.fromAsync(
      audit.entries({
        query: `{app="opsgate", ${matcher}} | request_id=${JSON.stringify(requestId)}`,
        from: new Date(0).toISOString(),
        to: new Date(nowMs + 60_000).toISOString(),
        direction: 'forward',
        limit: MAX_TIMELINE_EVENTS,
      }),
    );
  const found = await Promise.all([read('kind!="call"'), read('kind="call"')]);
  return {
    events: found
      .flat()
      .sort((a, b) => a.at.localeCompare(b.at))
      .map((entry) => eventView(entry, locale)),
    cut: found.some(({ length }) => length === MAX_TIMELINE_EVENTS),
  };
}
