import type { SpanSummary, SpanTree } from '../catalog/api.ts';
import { nanosToMillis, type Span } from './otlp.ts';

const MAX_TREE_SPANS = 200;
const MAX_ERRORS = 20;
const MAX_SLOWEST = 5;
/** The status code of a failed span, both as a name and as the number that some proxies write. */
const ERROR_CODES: unknown[] = ['STATUS_CODE_ERROR', 2];

interface Node {
  span: Span;
  parent: Node | undefined;
  summary: SpanSummary;
}

/**
 * Builds the tree of a trace. `spans` must be sorted by start time. Errors and slow spans are picked from all the
 * spans, even if the tree shows only some.
 */
export function spanTree(spans: Span[]): SpanTree {
  const nodes = walk(spans);
  const failed = nodes.filter(({ summary }) => summary.error !== undefined);
  const errors = failed.sort((a, b) => b.summary.depth - a.summary.depth).slice(0, MAX_ERRORS);
  const slowest = nodes.toSorted((a, b) => b.summary.selfMs - a.summary.selfMs).slice(0, MAX_SLOWEST);

  // Choose the spans to show: first the failed and slow spans with their ancestors, then the spans nearest to the root.
  const shown = new Set<Node>();
  for (const node of [...errors, ...slowest, ...nodes.toSorted((a, b) => a.summary.depth - b.summary.depth)]) {
    if (shown.size >= MAX_TREE_SPANS) break;
    const path: Node[] = [];
    for (let step: Node | undefined = node; step && !shown.has(step); step = step.parent) path.push(step);
    for (const step of path.reverse().slice(0, MAX_TREE_SPANS - shown.size)) shown.add(step);
  }

  const detailed = ({ summary, span }: Node): SpanTree['errors'][number] => ({
    ...summary,
    attributes: span.attributes,
  });
  return {
    errorCount: failed.length,
    errors: errors.map(detailed),
    slowest: slowest.map(detailed),
    tree: nodes.filter((node) => shown.has(node)).map(({ summary }) => summary),
  };
}

/**
 * Lists the spans depth first, without recursion. Every span is visited once, even if parents are missing or form a
 * loop.
 */
function walk(spans: Span[]): Node[] {
  const origin = spans[0]?.startTimeUnixNano ?? 0n;
  const ids = new Set(spans.map(({ spanId }) => spanId));
  const childrenById = Map.groupBy(spans, ({ parentSpanId }) => parentSpanId);
  const roots = spans.filter(({ parentSpanId }) => !ids.has(parentSpanId));
  const stack = [...roots, ...spans].reverse().map((span): [Span, Node?] => [span]);
  const nodes = new Map<Span, Node>();

  for (let next = stack.pop(); next; next = stack.pop()) {
    const [span, parent] = next;
    if (nodes.has(span)) continue;
    const children = childrenById.get(span.spanId) ?? [];
    childrenById.delete(span.spanId);
    const error = spanError(span);
    const summary = {
      depth: parent ? parent.summary.depth + 1 : 0,
      service: span.service,
      name: span.name,
      startMs: nanosToMillis(span.startTimeUnixNano - origin),
      durationMs: nanosToMillis(uncovered(span, [])),
      selfMs: nanosToMillis(uncovered(span, children)),
      ...(error !== undefined && { error }),
    };
    const node = { span, parent, summary };
    nodes.set(span, node);
    for (const child of children.toReversed()) stack.push([child, node]);
  }
  return [...nodes.values()];
}

/**
 * The time within a span in which none of `children` ran. Children may overlap each other and outlast their parent, so
 * their durations cannot just be subtracted.
 */
function uncovered({ startTimeUnixNano: start, endTimeUnixNano: end }: Span, children: Span[]): bigint {
  let [free, reached] = [0n, start];
  for (const child of children) {
    if (child.startTimeUnixNano >= end) break;
    if (child.startTimeUnixNano > reached) free += child.startTimeUnixNano - reached;
    for (const time of [child.startTimeUnixNano, child.endTimeUnixNano]) if (time > reached) reached = time;
  }
  return end > reached ? free + end - reached : free;
}

function spanError({ status, events }: Span): string | undefined {
  if (!ERROR_CODES.includes(status.code)) return undefined;
  const thrown = events.find(({ name }) => name === 'exception')?.attributes;
  return status.message || String(thrown?.['exception.message'] ?? thrown?.['exception.type'] ?? 'error');
}
