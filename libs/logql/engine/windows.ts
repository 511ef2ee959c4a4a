import type { Span } from '../store.ts';

/** The windows `(point - range, point]`, cut at each other's edges so that an entry is counted once however they overlap. */
export interface Windows {
  spans: Span[];
  /** For each point, the first of its spans and the one after its last. */
  reach: [from: number, to: number][];
}

/** How many of the sorted items come before the first that `isPast`. */
export function countBefore<T>(items: T[], isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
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
