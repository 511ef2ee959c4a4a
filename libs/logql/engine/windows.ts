import type { TimeSpan } from '../store.ts';
import { countBefore } from '../time.ts';

/**
 * The windows `(point - range, point]` of a query, cut into spans at every window's edges. Each entry lies in one span,
 * so it is counted once even when the windows overlap.
 */
interface Windows {
  spans: TimeSpan[];
  /** For each point, the spans of its window: the index of the first span, and the index after the last span. */
  reach: [from: number, to: number][];
}

export function cutWindows(points: bigint[], range: bigint): Windows {
  const windows = points.map((point) => ({ start: point - range + 1n, end: point + 1n }));
  const edges = [...new Set(windows.flatMap(({ start, end }) => [start, end]))].sort((a, b) => Number(a - b));
  const spans = edges.flatMap((start, index) => {
    const end = edges[index + 1];
    const window = windows[countBefore(windows, (one) => one.end > start)];
    return end !== undefined && window && window.start <= start ? [{ start, end }] : [];
  });
  const place = (edge: bigint): number => countBefore(spans, ({ start }) => start >= edge);
  return { spans, reach: windows.map(({ start, end }) => [place(start), place(end)]) };
}
