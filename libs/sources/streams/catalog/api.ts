import type { ProgramFunction, ValueList } from '#libs/sources/kit';

/** The `streams` global of a program. Recipes call the same functions. */
export type StreamsApi = {
  keys: ProgramFunction<ValueList>;
  status: ProgramFunction<{ streams: StreamStatus[]; truncated: boolean }>;
  pending: ProgramFunction<{ entries: PendingEntry[]; truncated: boolean }>;
  entries: ProgramFunction<{ entries: Entry[]; truncated: boolean }>;
};

export type Fields = Record<string, unknown>;

export interface Entry {
  id: string;
  /**
   * When the entry was added. Null if the application chose the id, because only an id that Redis made holds a time.
   */
  at: string | null;
  fields: Fields;
}

/** An entry that was delivered to a consumer and has not been acknowledged. */
export interface PendingEntry {
  id: string;
  group: string;
  consumer: string;
  idleSeconds: number;
  deliveries: number;
  /** Null when the entry was deleted or trimmed while it was pending. */
  fields: Fields | null;
}

export interface Backlog {
  /** The number of entries that have not been delivered to the group yet. */
  lag: number;
  /** Set when counting stopped early, so that `lag` is only a minimum. */
  lagAtLeast?: true;
  /** Given with `lagAtLeast`, when Redis has a figure that the lag cannot exceed. */
  lagAtMost?: number;
  /** How long the oldest undelivered entry has waited. */
  waitingSeconds: number | null;
  /** The number of entries that were trimmed from the stream before they were delivered to the group. */
  trimmedUnread?: number;
}

export interface StuckConsumer {
  consumer: string;
  pending: number;
  idleSeconds: number;
  deliveries: number;
}

export interface GroupStatus extends Backlog {
  group: string;
  consumers: number;
  pending: number;
  stuck: StuckConsumer[];
}

export interface StreamStatus {
  key: string;
  length: number;
  lastEntryAt: string | null;
  groups: GroupStatus[];
}
