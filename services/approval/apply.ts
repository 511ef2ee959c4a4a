import { APPLY_WITHIN_MS } from '#libs/changes';
import type { Execution } from './execution.ts';
import { gateFor, targetsOf } from './inspection.ts';
import { openLease } from './lease.ts';
import type { Office } from './office.ts';
import { isDone, type Dossier } from './plan.ts';
import { report } from './report.ts';
import { settle } from './step.ts';
import { recordOutcome } from './write-events.ts';

/** A send may start at the last moment, and must still be read back. */
const READ_TIMEOUT_MS = APPLY_WITHIN_MS + 5 * 60_000;

/** Takes an approved plan to its end, from wherever it stands. Stops at the first step that did not take effect. */
export async function apply(office: Office, dossier: Dossier, stopping: AbortSignal): Promise<void> {
  const { service, store } = office;
  const { request, card, steps, attempts, verdict } = dossier;
  if (!verdict?.decision) throw new Error('A plan is applied only on a decision');
  // An approved plan has a share of each quota to itself, whatever its requester has used.
  const gate = gateFor({ ...request, asker: { ...request.asker, person: `plan:${card.id}` } }, READ_TIMEOUT_MS);
  const targets = steps.flatMap((step) => targetsOf(office, step));
  const execution: Execution = {
    office,
    dossier,
    approval: { ...verdict.decision, at: verdict.at },
    deadline: Date.parse(verdict.at) + APPLY_WITHIN_MS,
    run: gate.run,
    trail: service.trail(request),
    lease: openLease(service.redis, store, card.id, targets, service.timings.approval.leaseMs),
    bookings: new Map(),
    stopping,
  };
  let reportedAt = 0;

  try {
    for (const [index, step] of steps.entries()) {
      const shown = card.steps[index];
      if (!shown) throw new Error('A plan has a step that its card lacks');
      if (service.now() - reportedAt > service.timings.approval.progressMs) {
        await report(office, dossier);
        reportedAt = service.now();
      }
      stopping.throwIfAborted();
      const job = { ...execution, index, step, shown };
      const outcome = await settle(job, attempts[index]);
      attempts[index] = outcome;
      await recordOutcome(job, outcome);
      if (isDone(outcome)) continue;
      const original = step.undoes ?? step.retries;
      if (original) await store.release(original, card.id);
      break;
    }
  } finally {
    const { trail, lease, bookings } = execution;
    for (const call of gate.evidence().calls) trail.add('call', call);
    await Promise.all([trail.flush(), lease.release(), ...bookings.values().map((booking) => booking.cancel())]);
  }
  await report(office, dossier);
}
