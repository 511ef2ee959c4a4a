import { APPLY_WITHIN_MS } from '#libs/changes';
import { gateFor, targetsOf } from '../checked-step.ts';
import { isDone, type StoredPlan } from '../plan.ts';
import { openLease } from '../storage/lease.ts';
import { recordOutcome } from './audit-events.ts';
import type { ApplyingDeps, Execution } from './execution.ts';
import { settleStep } from './step.ts';

/**
 * The time limit for a plan's reads. It outlasts the approval, since a write sent at the last moment is still read
 * back.
 */
const READ_TIMEOUT_MS = APPLY_WITHIN_MS + 5 * 60_000;

/** Applies an approved plan, or carries on where another replica stopped. Ends at the first step that fails. */
export async function applyPlan(deps: ApplyingDeps, plan: StoredPlan, stopping: AbortSignal): Promise<void> {
  const { store, redis, writers, report, now, timings } = deps;
  const { request, card, steps, attempts, verdict } = plan;
  if (!verdict?.decision) throw new Error('A plan is applied only on a decision');
  // API quotas are divided among people. The plan counts as a separate person, so that its asker's reads cannot use up
  // its share.
  const gate = gateFor({ ...request, asker: { ...request.asker, person: `plan:${card.id}` } }, READ_TIMEOUT_MS);
  const targets = steps.flatMap((step) => targetsOf(writers, step));
  const execution: Execution = {
    plan,
    approval: { ...verdict.decision, at: verdict.at },
    deadline: Date.parse(verdict.at) + APPLY_WITHIN_MS,
    run: gate.run,
    trail: deps.trail(request),
    lease: openLease(redis, store, card.id, targets, timings.approval.leaseMs),
    bookings: new Map(),
    stopping,
  };
  let reportedAt = 0;

  try {
    for (const [index, step] of steps.entries()) {
      const shown = card.steps[index];
      if (!shown) throw new Error('A plan has a step that its card lacks');
      if (now() - reportedAt > timings.approval.progressMs) {
        await report(plan);
        reportedAt = now();
      }
      stopping.throwIfAborted();
      const job = { ...execution, index, step, shown };
      const outcome = await settleStep(deps, job, attempts[index]);
      attempts[index] = outcome;
      await recordOutcome(deps, job, outcome);
      if (isDone(outcome)) continue;
      const original = step.undoes ?? step.retries;
      // The step did not take effect, so a later undo or resume may try it.
      if (original) await store.release(original, card.id);
      break;
    }
  } finally {
    const { trail, lease, bookings } = execution;
    for (const call of gate.evidence().calls) trail.add('call', call);
    await Promise.all([trail.flush(), lease.release(), ...bookings.values().map((booking) => booking.cancel())]);
  }
  await report(plan);
}
