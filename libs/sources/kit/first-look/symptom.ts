// What a source declares to be examined, and what it gives to read from.
import type { OpsError } from '#libs/base';
import type { Query, Store, Term } from '../forms/measure/dataset.ts';
import type { Unit } from './finding.ts';
import type { Direction } from './score.ts';

export interface Symptom {
  /** The figure is `of` divided by `per`: a share or a mean. Without `per`, it is `of` in a minute. */
  of: Term;
  per?: Term;
  unit: Unit;
  direction: Direction;
  /** The least move that matters: in times over, and as a difference in the `unit`. */
  least: { times: number; difference?: number };
  /** How bad one affected event is, beside those of other symptoms. It orders the findings. */
  gravity: number;
  /** The fields to look for the change in. Of two that select the same events, the first is named. */
  dimensions: string[];
  /** The fields that tell kinds of bad events apart. If one value of the first has nearly all, it joins the slice. */
  split?: string[];
  /** The symptoms that move this one by arithmetic alone, as a surge dilutes a share. They must not form a circle. */
  follows?: string[];
}

export interface Examinable {
  symptoms: Record<string, Symptom>;
  /** If events are sampled, the quantity that adds up their sampling intervals, each as often as it is counted. */
  sampling?: string;
  /** The figures of this many of the latest minutes may still rise. */
  unsettledMinutes: number;
  keptDays: number;
  /** Opens a store for one member of the scope. */
  open(member: string): Store;
  /** Opens a store for a quick look at many. Its pages name their members, and one that failed has no pages. */
  openAll(members: string[]): Store;
  /** Whether a failure is only about something that this query asks for, so that other queries can go on without it. */
  isRefused?(query: Query, error: OpsError): boolean;
}
