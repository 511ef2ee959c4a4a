export type Labels = Record<string, string>;

export interface LogEntry {
  /** Nanoseconds since 1970, as every time in this library. */
  time: bigint;
  stream: Labels;
  line: string;
  /** Labels of the entry alone, which Loki calls structured metadata. */
  metadata: Labels;
}

/** From `start` up to, and not including, `end`. */
export interface TimeSpan {
  start: bigint;
  end: bigint;
}

export interface Scan extends TimeSpan {
  /** Some of those that `streams` returned. */
  streams: Labels[];
  direction: 'forward' | 'backward';
  /** What every wanted entry has. A store may use this to skip others; the query checks each entry again. */
  hints: { substrings: string[]; labels: Labels };
}

/** What is added up: entries, the bytes of their lines, or a number in their metadata. */
export type Measure = 'entries' | 'bytes' | { label: string };

/** A request for sums from the roll-ups. */
interface Tally {
  measure: Measure;
  /** Streams to add up together. */
  groups: Labels[][];
  /** In order, and not overlapping. */
  spans: TimeSpan[];
}

/** The sum over one group and one span, given by their places in the tally. Left out where there is no entry. */
export interface Total {
  group: number;
  span: number;
  sum: number;
}

/** Sums kept ahead of time, so that a chart of a month need not read a month of entries. */
interface Rollups {
  /** False when the measure is not kept, or when one of the labels can be metadata. */
  covers(measure: Measure, groupedBy: string[]): boolean;
  totals(tally: Tally): Promise<Total[]>;
}

/** All that LogQL needs of whatever holds the entries. */
export interface LogStore {
  /** The label sets that have entries in the span. Without one, all label sets. */
  streams(span?: TimeSpan): Promise<Labels[]>;
  /** Pages of entries in order of time. */
  scan(scan: Scan): AsyncIterable<LogEntry[]> | Iterable<LogEntry[]>;
  /** Entries stored since `cursor`, whatever their time. With no cursor: none, and the cursor of the present. */
  arrivals(cursor?: number): Promise<{ entries: LogEntry[]; cursor: number }>;
  rollups?: Rollups;
}
