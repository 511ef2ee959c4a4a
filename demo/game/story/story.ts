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

/** One thing that a service did. Its log line, its trace and its metrics all follow from this, so they agree. */
export interface Activity {
  at: number;
  service: string;
  level?: 'warn' | 'error';
  message: string;
  joinCode?: string;
  fields?: Fields;
  /** With a `status` it is an HTTP request, and `name` is its route. */
  operation?: { name: string; status?: number; steps: Step[] };
}

interface StreamEntry {
  key: string;
  at: number;
  fields: Fields;
  /** The consumer that took it and never acknowledged it. */
  heldBy?: string;
}

export interface Story {
  /** Nothing in the tables or the streams is later. */
  generatedAt: number;
  tables: Tables;
  entries: StreamEntry[];
  /** What the services did for the rooms. `activitiesOf` adds the background traffic. */
  activities: Activity[];
}

export const queryStep = (name: string, ms: number): Step => ({ name, ms, attributes: { 'db.system': 'postgresql' } });

/** An operation lasts as long as its steps, and a millisecond before and after them. */
export const operationMs = (steps: Step[]): number => steps.reduce((total, { ms }) => total + ms, 2);
