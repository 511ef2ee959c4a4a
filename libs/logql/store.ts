export type Labels = Record<string, string>;

export interface LogEntry {
  /** Nanoseconds since 1970. Every time in this library uses that unit. */
  time: bigint;
  stream: Labels;
  line: string;
  /** Labels that belong to this entry and not to its stream. Loki calls them structured metadata. */
  metadata: Labels;
}

/** From `start` up to, and not including, `end`. */
export interface TimeSpan {
  start: bigint;
  end: bigint;
}

export interface Scan extends TimeSpan {
  /** The streams to read. Each is a label set that `LogStore.streams` returned. */
  streams: Labels[];
  direction: 'forward' | 'backward';
  /**
   * The substrings and labels that every wanted entry has. A store may use them to skip other entries. The engine
   * checks each entry again.
   */
  hints: { substrings: string[]; labels: Labels };
}

/** What is added up: entries, the bytes of their lines, or a number in their metadata. */
export type Measure = 'entries' | 'bytes' | { label: string };

/** A request for sums from the roll-ups. */
interface Tally {
  measure: Measure;
  /** Streams to add up together. */
  groups: Labels[][];
  /** The time spans to sum over. They are in order and do not overlap. */
  spans: TimeSpan[];
}

/**
 * The sum over one group and one span. `group` and `span` are indexes into the lists of the `Tally`. There is no total
 * for a group and span that have no entries.
 */
export interface Total {
  group: number;
  span: number;
  sum: number;
}

/** Sums kept ahead of time, so that a chart of a month need not read a month of entries. */
interface Rollups {
  /**
   * Whether the roll-ups can answer. False when they do not keep the measure, or when a label in `groupedBy` can be
   * metadata.
   */
  covers(measure: Measure, groupedBy: string[]): boolean;
  totals(tally: Tally): Promise<Total[]>;
}

/** The interface through which the LogQL engine reads stored entries. */
export interface LogStore {
  /** Returns the label sets that have entries in `span`, or all label sets when no span is given. */
  streams(span?: TimeSpan): Promise<Labels[]>;
  /** Pages of entries in order of time. */
  scan(scan: Scan): AsyncIterable<LogEntry[]> | Iterable<LogEntry[]>;
  /**
   * Returns the entries that were stored since `cursor`, whatever their timestamps, and a new cursor. Without a cursor,
   * it returns no entries and the current cursor.
   */
  arrivals(cursor?: number): Promise<{ entries: LogEntry[]; cursor: number }>;
  rollups?: Rollups;
}
