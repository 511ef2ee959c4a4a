import { z } from 'zod';
import { counted, formatInstant, type Locale } from '#libs/base';
import { formatCount, buildTable, type Answer } from '#libs/messages';
import { defineRecipe, type AllInstances } from '#libs/sources/kit';
import type { SpanSummary, TempoApi, Trace } from './api.ts';

const MAX_INDENT = 12;

export const showTrace = defineRecipe({
  name: 'traces.show',
  topics: ['traces'],
  summary: { en: 'One trace as a tree, with its errors and slow spans', ko: '트레이스 하나의 구조, 오류, 느린 스팬' },
  example: { en: 'trace 4bf92f3577b34da6a3ce929d0e0e4736', ko: '트레이스 4bf92f3577b34da6a3ce929d0e0e4736 보여줘' },
  returns: 'as tempo.trace',
  // An id needs at least 16 hex digits. A shorter run could just as well be a room code or a commit hash.
  params: z.strictObject({ id: z.string().regex(/^[\da-f]{16,32}$/i) }),
  async run(instances: AllInstances<TempoApi>, { id }) {
    const traces = await instances.each((tempo) => tempo.trace(id));
    return traces.reduce((fullest, trace) => (trace.spanCount > fullest.spanCount ? trace : fullest));
  },
  present,
});

function present(
  { traceId, at, durationMs, spanCount, errorCount, errors, slowest, tree, truncated }: Trace,
  locale: Locale,
): Answer {
  const { language, timezone } = locale;
  if (at === null || durationMs === null) {
    const missing = {
      en: `Trace ${traceId} was not found. It may not have been sampled, or may have expired.`,
      ko: `트레이스를 찾지 못했습니다(${traceId}). 샘플링되지 않았거나 보존 기간이 지났을 수 있습니다.`,
    };
    const unsure = {
      en: `Tempo searched only a part of its data, so I cannot tell whether it has trace ${traceId}.`,
      ko: `Tempo가 데이터 일부만 검색해 트레이스(${traceId})가 있는지 알 수 없습니다.`,
    };
    return { headline: (truncated ? unsure : missing)[language] };
  }
  const spanLabel = ({ service, name }: SpanSummary): string => `${service} ${name}`;
  const took = `${formatCount(durationMs)} ms`;
  const headline = {
    en: `Trace ${traceId} took ${took}: ${counted(spanCount, 'span')}, ${counted(errorCount, 'error')}.`,
    ko: `트레이스 ${traceId}: ${took} 소요, 스팬 ${spanCount}개, 오류 ${errorCount}개`,
  };
  const facts = [
    { label: { en: 'Started', ko: '시작' }[language], value: formatInstant(at, timezone) },
    ...slowest.slice(0, 1).map((span) => ({
      label: { en: 'Most time spent in', ko: '가장 오래 걸린 스팬' }[language],
      value: `${spanLabel(span)} (${formatCount(span.selfMs)} ms)`,
    })),
    ...errors.slice(0, 1).map((span) => ({
      label: { en: 'Deepest error', ko: '가장 안쪽 오류' }[language],
      value: `${spanLabel(span)}: ${span.error}`,
    })),
  ];
  const table = buildTable(
    tree,
    [
      [{ en: 'Span', ko: '스팬' }, ({ depth, name }) => '· '.repeat(Math.min(depth, MAX_INDENT)) + name],
      [{ en: 'Service', ko: '서비스' }, ({ service }) => service],
      [{ en: 'Total ms', ko: '전체 ms' }, (span) => span.durationMs, 'count'],
      [{ en: 'Own ms', ko: '자체 ms' }, ({ selfMs }) => selfMs, 'count'],
      [{ en: 'Error', ko: '오류' }, ({ error }) => error],
    ],
    language,
  );
  return { headline: headline[language], facts, tables: [table] };
}
