// Applies one step of an approved plan. It waits for quota and the lease, checks the step against its card and its
// approval, and only then hands it to send-once.ts.
import { OpsError } from '#libs/base';
import { isLarge } from '#libs/changes';
import { checkedStep, type CheckedStep } from '../checked-step.ts';
import type { Attempt, StepOutcome, PlanStep } from '../plan.ts';
import { extendsAsShown, timedIntent, whyNotThatLong } from '../timed/steps.ts';
import type { TimedInspection } from '../timed/writer.ts';
import { isAsShown } from './drift.ts';
import type { ApplyingDeps, StepJob } from './execution.ts';
import { reserveQuotaAndLease } from './reserve.ts';
import { failed, sendOnce, settle, type StepEnd, type Throttled } from './send-once.ts';
import { reasonToStop, openWaiter, type Delay } from './waiting.ts';

/** A reading of the source that is older than this is repeated before the write. */
const FRESH_MS = 100;

const NOTES = {
  drifted: {
    en: 'What this step changes is not as the card showed it any more, so it was not sent.',
    ko: '대상의 현재 상태가 카드에 표시된 것과 달라져 보내지 않았습니다.',
  },
  claimed: { en: 'Another plan has taken this step.', ko: '다른 계획이 이 단계를 처리했습니다.' },
};

/** Brings a step to its outcome. If several replicas work on it, they all return the first outcome that was stored. */
export function settleStep(deps: ApplyingDeps, job: StepJob, stored: Attempt | undefined): Promise<StepOutcome> {
  return settle(deps, job, stored, () => sendWhenReady(deps, job));
}

/** Tries the step until it ends, and waits in between for quota or for another plan. */
async function sendWhenReady(deps: ApplyingDeps, job: StepJob): Promise<StepEnd> {
  const wait = openWaiter(deps, job);
  for (let backOffMs = deps.timings.approval.firstBackOffMs; ;) {
    let result = await tryOnce(deps, job);
    if ('retryAfterMs' in result) {
      result = { cause: 'quota', waitMs: Math.max(result.retryAfterMs ?? 0, backOffMs) };
      backOffMs *= 2;
    }
    if (!('cause' in result)) return result;
    const reason = await wait(result);
    if (reason) return failed(reason);
  }
}

/** Makes one attempt at a step: checks it, and sends it if it passes. */
async function tryOnce(deps: ApplyingDeps, job: StepJob): Promise<StepEnd | Delay | Throttled> {
  const ready = await prepare(deps, job).catch((error: unknown): StepEnd | Throttled => {
    if (!(error instanceof OpsError)) throw error;
    return error.code === 'rate_limited' ? { retryAfterMs: error.retryAfterMs } : failed(error.phrase);
  });
  if (!('operation' in ready)) return ready;

  const { operation, inspection } = ready;
  return sendOnce(deps, job, operation, inspection, (sentAt) => timedIntent(deps.timed, job, inspection, sentAt));
}

/** Runs every check that must pass just before a write. */
async function prepare(
  deps: ApplyingDeps,
  job: StepJob,
): Promise<StepEnd | Delay | { operation: CheckedStep; inspection: TimedInspection }> {
  const { plan, index, step, shown, run, deadline } = job;
  const operation = checkedStep(deps, step, run, isLarge(plan) ? 'wave' : undefined);
  // Past its deadline a plan sends nothing, so it needs no quota or lease. It only finds out what is in place.
  const delay = deps.now() > deadline ? undefined : await reserveQuotaAndLease(deps, job);
  if (delay) return delay;

  const inspection = await reserveAndInspect(operation, plan.steps.slice(0, index), deps.now);
  if (inspection.inPlace) return { outcome: { state: 'in_place', response: inspection.inPlace.response } };
  const tooLong = whyNotThatLong(deps, job, inspection);
  if (tooLong) return failed(tooLong);
  if (!isAsShown(inspection.preview, shown, plan) && !extendsAsShown(inspection, shown)) return failed(NOTES.drifted);
  const reason = await reasonToStop(deps, job);
  if (reason) return failed(reason);
  const original = step.undoes ?? step.retries;
  if (original && !(await deps.store.claim(original, plan.card.id))) return failed(NOTES.claimed);
  return { operation, inspection };
}

/**
 * Reserves quota and reads the source at the same time, which saves a round trip. If reserving took a while, the source
 * is read again.
 */
async function reserveAndInspect(
  operation: CheckedStep,
  earlier: PlanStep[],
  now: () => number,
): Promise<TimedInspection> {
  const inspected = operation.inspect(earlier).then((inspection) => ({ inspection, at: now() }));
  const [{ inspection, at }] = await Promise.all([inspected, operation.reserve()]);
  return now() - at > FRESH_MS ? operation.inspect(earlier) : inspection;
}
