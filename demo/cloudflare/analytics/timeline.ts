import { LRUCache } from 'lru-cache';
import { seededRandom, type Random } from '../../synthetic/random.ts';
import { DAY, HOUR, SECOND, floorTo } from '../../synthetic/time.ts';

/** Milliseconds since the epoch: from `since` up to, but not including, `until`. */
export interface Window {
  since: number;
  until: number;
}

/** One sampled event, standing for `count` real ones. Its sums already cover all of them. */
export interface Sample {
  time: number;
  count: number;
}

interface Stream {
  id: string;
  name: string;
  eventsPerHour: number;
  samplesPerHour: number;
}

/** Busiest at 12:00 UTC, and some days busier than others. */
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
 * Makes a reader of sampled events. An hour's rows depend only on the stream and the hour, so every window and
 * every grouping is a view of the same events, and they all add up.
 */
export function timeline<Row extends Sample>(
  kind: string,
  describe: (sample: Sample, random: Random, name: string) => Row,
): (stream: Stream, window: Window) => Readonly<Row>[] {
  // Room for a day of the default 300 zones, which is what a fleet question reads.
  const recent = new LRUCache<string, Row[]>({ maxSize: 100_000, sizeCalculation: (rows) => rows.length });

  function rowsForHour({ id, name, eventsPerHour, samplesPerHour }: Stream, hour: number): Row[] {
    const key = `${id}/${eventsPerHour}/${hour}`;
    const cached = recent.get(key);
    if (cached !== undefined) return cached;

    const random = seededRandom(kind, id, hour);
    const meanCount = (eventsPerHour / samplesPerHour) * busyness(hour);
    const rows = Array.from({ length: samplesPerHour }, (_, slot) => {
      const time = hour + floorTo(((slot + random()) * HOUR) / samplesPerHour, SECOND);
      return describe({ time, count: Math.ceil(meanCount * (0.5 + random())) }, random, name);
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
