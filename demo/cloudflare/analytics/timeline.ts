import { LRUCache } from 'lru-cache';
import { seededRandom, type Random } from '../../synthetic/random.ts';
import { DAY, HOUR, SECOND, floorTo } from '../../synthetic/time.ts';

/** Milliseconds since the epoch: from `since` up to, but not including, `until`. */
export interface Window {
  since: number;
  until: number;
}

/** One sampled event, which stands for `count` real events. A summed field, such as bytes, covers all of them. */
export interface Sample {
  time: number;
  count: number;
  /** When the API begins to show the event. Without it, the event shows at once. */
  arrivesAt?: number;
}

export interface Stream {
  id: string;
  name: string;
  eventsPerHour: number;
  samplesPerHour: number;
}

/** Returns the factor that scales an hour's traffic. It peaks at 12:00 UTC, and varies from day to day. */
function busyness(hour: number): number {
  return 1 - 0.45 * Math.cos((2 * Math.PI * hour) / DAY) + 0.15 * Math.sin(hour / DAY);
}

export function hourStarts({ since, until }: Window): number[] {
  const first = floorTo(since, HOUR);
  return Array.from({ length: Math.max(0, Math.ceil((until - first) / HOUR)) }, (_, index) => first + index * HOUR);
}

export function within({ since, until }: Window): (row: { time: number }) => boolean {
  return ({ time }) => time >= since && time < until;
}

/**
 * Makes a function that generates the sampled events of a stream, such as a zone's traffic, for a time window. An
 * hour's rows depend only on the stream and the hour, so totals agree however a query splits or groups them.
 */
export function timeline<Row extends Sample, Source extends Stream = Stream>(
  kind: string,
  describe: (sample: Sample, random: Random, stream: Source) => Row,
): (stream: Source, window: Window) => Readonly<Row>[] {
  // The cache fits one day of rows for the default 300 zones, because a question about all zones reads that much.
  const recent = new LRUCache<string, Row[]>({ maxSize: 100_000, sizeCalculation: (rows) => rows.length });

  function rowsForHour(stream: Source, hour: number): Row[] {
    const { id, eventsPerHour, samplesPerHour } = stream;
    const key = `${id}/${eventsPerHour}/${hour}`;
    const cached = recent.get(key);
    if (cached !== undefined) return cached;

    const random = seededRandom(kind, id, hour);
    const meanCount = (eventsPerHour / samplesPerHour) * busyness(hour);
    const rows = Array.from({ length: samplesPerHour }, (_, slot) => {
      const time = hour + floorTo(((slot + random()) * HOUR) / samplesPerHour, SECOND);
      return describe({ time, count: Math.ceil(meanCount * (0.5 + random())) }, random, stream);
    });
    recent.set(key, rows);
    return rows;
  }

  return (stream, window) => {
    const rows: Row[] = [];
    if (stream.eventsPerHour === 0) return rows;
    for (const hour of hourStarts(window)) rows.push(...rowsForHour(stream, hour));
    return rows.filter(within(window));
  };
}
