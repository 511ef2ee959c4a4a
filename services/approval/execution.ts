import type { Booking } from '#libs/limiter';
import type { CardStep, Decision } from '#libs/messages';
import type { AuditTrail } from '#libs/runtime';
import type { Run } from '#libs/sources/kit';
import type { Lease } from './lease.ts';
import type { Office } from './office.ts';
import type { Dossier, PlanStep } from './plan.ts';

/** One replica's work on an approved plan. */
export interface Execution {
  office: Office;
  dossier: Dossier;
  approval: Pick<Decision, 'verdict' | 'decider' | 'at'>;
  /** In epoch milliseconds. Nothing is sent after it. */
  deadline: number;
  run: Run;
  trail: AuditTrail;
  lease: Lease;
  /** The quota that is set aside for the plan, by source and instance. */
  bookings: Map<string, Booking>;
  stopping: AbortSignal;
}

/** One step of it. */
export interface Job extends Execution {
  index: number;
  step: PlanStep;
  shown: CardStep;
}
