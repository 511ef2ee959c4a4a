// The types that the files of this folder pass to each other while a plan is applied.
import type { WriteHistory } from '#libs/changes';
import type { Booking } from '#libs/limiter';
import type { Card, CardStep, Decision, Preview } from '#libs/messages';
import type { AuditTrail, Service } from '#libs/runtime';
import type { Run } from '#libs/sources/kit';
import type { StepCheckDeps } from '../checked-step.ts';
import type { StoredPlan, PlanStep } from '../plan.ts';
import type { Report } from '../reporting/report.ts';
import type { Lease } from '../storage/lease.ts';
import type { PlanStore } from '../storage/store.ts';
import type { TimedStore } from '../timed/store.ts';

export interface ApplyingDeps extends StepCheckDeps, Pick<Service, 'redis' | 'trail' | 'log' | 'now' | 'timings'> {
  history: WriteHistory;
  store: PlanStore;
  timed: TimedStore;
  report: Report;
}

/** The steps from the index `from` up to `to`. Those before `open` are done already. */
export interface Wave {
  /** Counted from 1, on each replica that works on the plan. */
  number: number;
  from: number;
  open: number;
  to: number;
  leasedAt?: number;
}

/** One replica's work on one wave of an approved plan. */
export interface Execution {
  plan: StoredPlan;
  wave: Wave;
  approval: Pick<Decision, 'verdict' | 'decider' | 'at'>;
  /** When the approval runs out, in epoch milliseconds. No write is sent after this time. */
  deadline: number;
  run: Run;
  trail: AuditTrail;
  lease: Lease;
  /** The quota that is set aside for the plan, by source and instance. */
  bookings: Map<string, Booking>;
  stopping: AbortSignal;
}

/** One replica's work on one step of an approved plan. */
export interface StepJob extends Execution {
  index: number;
  step: PlanStep;
  /** The step as its approver saw it. */
  shown: CardStep;
}

/** What it takes to send one write at most once, and to record it. A `StepJob` has all of it, and so has a lifting. */
export interface SendJob extends Pick<StepJob, 'index' | 'step' | 'deadline' | 'run' | 'trail' | 'lease' | 'stopping'> {
  plan: Pick<StoredPlan, 'request' | 'undoOf' | 'covers'> & { card: Pick<Card, 'id' | 'requester'> };
  shown: Preview;
  approval: Pick<Decision, 'decider'>;
  /** The write ends a timed change whose time is up. A freeze does not stop it. */
  isLifting?: true;
}
