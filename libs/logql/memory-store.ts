import { labelsKey } from './labels.ts';
import type { LogEntry, Labels, LogStore, TimeSpan } from './store.ts';
import { countBefore } from './time.ts';

const PAGE = 1_000;

interface LogLine {
  /** Nanoseconds since 1970. */
  time: bigint;
  labels: Labels;
  line: string;
  metadata?: Labels;
}

interface MemoryStore extends LogStore {
  add(lines: LogLine[]): void;
}

/** Creates a store that holds lines in memory. Like Loki, it adds the labels `service_name` and `detected_level`. */
export function createMemoryStore(lines: LogLine[] = []): MemoryStore {
  const streams = new Map<string, Labels>();
  const byArrival: LogEntry[] = [];
  let byTime: LogEntry[] = [];

  function add(added: LogLine[]): void {
    for (const { time, labels, line, metadata } of added) {
      const key = labelsKey(labels);
      const stream = streams.get(key) ?? { service_name: labels.service ?? labels.app ?? 'unknown_service', ...labels };
      streams.set(key, stream);
      byArrival.push({ time, stream, line, metadata: { detected_level: labels.level ?? 'unknown', ...metadata } });
    }
    byTime = byArrival.toSorted((a, b) => Number(a.time - b.time));
  }

  function within({ start, end }: TimeSpan): LogEntry[] {
    const place = (edge: bigint): number => countBefore(byTime, ({ time }) => time >= edge);
    return byTime.slice(place(start), place(end));
  }

  add(lines);
  return {
    add,
    streams: async (span) => [...(span ? new Set(within(span).map(({ stream }) => stream)) : streams.values())],
    *scan(scan) {
      const wanted = new Set(scan.streams);
      const entries = within(scan).filter(({ stream }) => wanted.has(stream));
      if (scan.direction === 'backward') entries.reverse();
      for (let at = 0; at < entries.length; at += PAGE) yield entries.slice(at, at + PAGE);
    },
    arrivals: async (cursor = byArrival.length) => ({ entries: byArrival.slice(cursor), cursor: byArrival.length }),
  };
}
