import type { TimeSpan } from '../store.ts';
import { countBefore } from '../time.ts';

/** The windows `(point - range, point]`, cut at each other's edges so that an entry is counted once however they overlap. */
interface Windows {
  spans: TimeSpan[];
  /** For each point, the first of its spans and the one after its last. */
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
