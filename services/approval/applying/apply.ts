// Applies an approved plan in waves. A wave has its own lease and its own share of the quota. Most plans are one wave.
// A large plan has many short ones, so that an urgent change to the same target can go between two of them.
import { setTimeout as sleep } from 'node:timers/promises';
import { applyWithinMs, isLarge } from '#libs/changes';
import { gateFor, targetsOf } from '../checked-step.ts';
import { isDone, type StoredPlan } from '../plan.ts';
import { openLease } from '../storage/lease.ts';
import { afterTimedStep } from '../timed/steps.ts';
import { recordOutcome } from './audit-events.ts';
import type { ApplyingDeps, Execution, Wave } from './execution.ts';
import { openProgress, type Progress } from './progress.ts';
import { settleStep } from './step.ts';

/** The reads of a plan outlast its approval by this long, since a write sent at the last moment is still read back. */
const READ_BACK_MS = 5 * 60_000;
/** The most steps in a wave of a large plan. The first is small, so that a mistake can be stopped while it is cheap. */
const WAVE_STEPS = { first: 5, later: 25 };

/** Applies an approved plan, or carries on where another replica stopped. Ends at the first step that fails. */
export async function applyPlan(deps: ApplyingDeps, plan: StoredPlan, stopping: AbortSignal): Promise<void> {
  const { firstPauseMs, wavePauseMs } = deps.timings.approval;
  const progress = openProgress(deps, plan);
  for (let number = 1, from = 0; ; number++) {
    const next = await applyWave(deps, plan, nextWave(plan, number, from), progress, stopping);
    if (next === undefined || next === plan.steps.length) break;
    from = next;
    if (number === 1) await progress.report();
    await sleep(number === 1 ? firstPauseMs : wavePauseMs, undefined, { signal: stopping });
  }
  await deps.report({ ...plan, stop: await deps.store.readStop(plan.card.id) });
}

/** Steps that another replica has done are passed over quickly, so they do not count towards the wave's size. */
function nextWave(plan: StoredPlan, number: number, from: number): Wave {
  const { length } = plan.steps;
  let open = from;
  while (isDone(plan.attempts[open])) open++;
  const size = isLarge(plan) ? WAVE_STEPS[number === 1 ? 'first' : 'later'] : length;
  return { number, from, open, to: Math.min(open + size, length) };
}

/** Returns the index of the step that the next wave starts at, or undefined if the plan must stop. */
async function applyWave(
  deps: ApplyingDeps,
  plan: StoredPlan,
  wave: Wave,
  progress: Progress,
  stopping: AbortSignal,
): Promise<number | undefined> {
  const { store, redis, writers, now, timings } = deps;
  const { request, card, steps, attempts, verdict } = plan;
  if (!verdict?.decision) throw new Error('A plan is applied only on a decision');
  // API quotas are divided among people. The plan counts as a separate person, so that its asker's reads cannot use up
  // its share.
  const asker = { ...request.asker, person: `plan:${card.id}` };
  const gate = gateFor({ ...request, asker }, applyWithinMs(plan) + READ_BACK_MS);
  const targets = steps.slice(wave.open, wave.to).flatMap((step) => targetsOf(writers, step));
  const execution: Execution = {
    plan,
    wave,
    approval: { ...verdict.decision, at: verdict.at },
    deadline: Date.parse(verdict.at) + applyWithinMs(plan),
    run: gate.run,
    trail: deps.trail(request),
    lease: openLease(redis, store, card.id, targets, timings.approval.leaseMs),
    bookings: new Map(),
    stopping,
  };

  try {
    for (let index = wave.from; index < wave.to; index++) {
      const [step, shown] = [steps[index], card.steps[index]];
      if (!step || !shown) throw new Error('A plan has a step that its card lacks');
      if (isLarge(plan) && now() - (wave.leasedAt ?? Infinity) > timings.approval.waveMs) return index;
      await progress.reportIfDue();
      stopping.throwIfAborted();
      const job = { ...execution, index, step, shown };
      const outcome = await settleStep(deps, job, attempts[index]);
      attempts[index] = outcome;
      await recordOutcome(deps, job, outcome);
      await afterTimedStep(deps, job, outcome);
      if (isDone(outcome)) continue;
      const original = step.undoes ?? step.retries;
      // The step did not take effect, so a later undo or resume may try it.
      if (original) await store.release(original, card.id);
      return undefined;
    }
    return wave.to;
  } finally {
    const { trail, lease, bookings } = execution;
    for (const call of gate.evidence().calls) trail.add('call', call);
    await Promise.all([trail.flush(), lease.release(), ...bookings.values().map((booking) => booking.cancel())]);
  }
}
