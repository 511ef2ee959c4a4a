// The story is the game's generated history: its tables, its stream entries and all that its services did. Every source
// serves a view of it, so the sources agree with each other.
import type { Tables } from './tables.ts';

/** The Loki and Tempo tenant that holds the game's logs and traces. */
export const TENANT = 'game';

type Fields = Record<string, string | number>;

export interface Step {
  name: string;
  ms: number;
  attributes?: Fields;
  error?: string;
}

/** One thing that a service did. Its log line, trace and metrics are all generated from this record, so they agree. */
export interface Activity {
  at: number;
  service: string;
  level?: 'warn' | 'error';
  message: string;
  joinCode?: string;
  fields?: Fields;
  /** The traced operation, if any. An operation with a `status` is an HTTP request, and its `name` is the route. */
  operation?: { name: string; status?: number; steps: Step[] };
}

interface StreamEntry {
  key: string;
  at: number;
  fields: Fields;
  /** The consumer that read this entry and never acknowledged it. */
  heldBy?: string;
}

export interface Story {
  /** The time when the story was generated. No table row or stream entry is later than this. */
  generatedAt: number;
  tables: Tables;
  entries: StreamEntry[];
  /** What the services did for the rooms. `allActivities` adds the background traffic. */
  activities: Activity[];
}

export const queryStep = (name: string, ms: number): Step => ({ name, ms, attributes: { 'db.system': 'postgresql' } });

/** Returns an operation's duration: the sum of its steps, plus one millisecond at each end. */
export const operationMs = (steps: Step[]): number => steps.reduce((total, { ms }) => total + ms, 2);
