import { isoFromNanos, noteCut, noteEmpty, reportWarnings, type TelemetryClient } from '#libs/sources/kit';
import type { Trace } from '../catalog/api.ts';
import { nanosToMillis, TraceReply, type Span } from './otlp.ts';
import { spanTree } from './span-tree.ts';

const LINK_MARGIN_NANOS = 60_000_000_000n;

export async function readTrace(client: TelemetryClient, traceId: string): Promise<Trace> {
  const summary = `trace ${traceId}`;
  const reply = await client.get(summary, `/api/v2/traces/${traceId}`, {}, TraceReply);
  const spans = reply.trace.resourceSpans.flat().sort((a, b) => Number(a.startTimeUnixNano - b.startTimeUnixNano));
  const partial = reportWarnings(client, {
    warnings: reply.status === 'PARTIAL' ? [reply.message ?? 'partial trace'] : [],
  });
  const tree = spanTree(spans);
  const start = spans[0]?.startTimeUnixNano;
  if (start === undefined) {
    if (!partial) noteEmpty(client, summary);
    return { traceId, found: false, truncated: partial, at: null, durationMs: null, spanCount: 0, ...tree };
  }

  const end = spans.reduce((latest, { endTimeUnixNano: time }) => (time > latest ? time : latest), start);
  const around = { from: isoFromNanos(start - LINK_MARGIN_NANOS), to: isoFromNanos(end + LINK_MARGIN_NANOS) };
  client.link(traceId, { queryType: 'traceql', query: traceId }, around);
  if (hasOrphans(spans)) {
    client.run.notice({
      en: `Some spans of trace ${traceId} have a parent that Tempo lacks: it may still be running, or was not recorded.`,
      ko: `트레이스 ${traceId}의 일부 스팬은 부모 스팬이 Tempo에 없습니다. 아직 실행 중이거나 기록되지 않았을 수 있습니다.`,
    });
  }
  const cut = tree.tree.length < spans.length || tree.errors.length < tree.errorCount;
  if (cut) {
    noteCut(client, summary, {
      en: `${tree.tree.length} of ${spans.length} spans and ${tree.errors.length} of ${tree.errorCount} errors`,
      ko: `스팬 ${spans.length}개 중 ${tree.tree.length}개, 오류 ${tree.errorCount}개 중 ${tree.errors.length}개`,
    });
  }
  const [at, durationMs] = [isoFromNanos(start), nanosToMillis(end - start)];
  return { traceId, found: true, truncated: cut || partial, at, durationMs, spanCount: spans.length, ...tree };
}

function hasOrphans(spans: Span[]): boolean {
  const ids = new Set(['', ...spans.map(({ spanId }) => spanId)]);
  return spans.some(({ parentSpanId }) => !ids.has(parentSpanId));
}
