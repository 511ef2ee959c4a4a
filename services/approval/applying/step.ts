// Sends one step at most once. The step is checked against its card, an intent to send it is stored, and only then is
// it sent. A replica that finds an intent with no outcome never sends the write again. It reads the source instead, to
// learn whether the write took effect.
import { OpsError, type Phrase } from '#libs/base';
import { FROZEN, isLarge } from '#libs/changes';
import type { Inspection } from '#libs/sources/kit';
import { checkedStep, readBackOperation, type CheckedStep } from '../checked-step.ts';
import type { Attempt, WriteIntent, StepOutcome, PlanStep } from '../plan.ts';
import { recordIntent, recordThrottled } from './audit-events.ts';
import { isAsShown } from './drift.ts';
import type { ApplyingDeps, StepJob } from './execution.ts';
import { addToHistory } from './history.ts';
import { readBack } from './read-back.ts';
import { reserveQuotaAndLease } from './reserve.ts';
import { reasonToStop, openWaiter, STOPPED, type Delay } from './waiting.ts';

/** A reading of the source that is older than this is repeated before the write. */
const FRESH_MS = 100;

const NOTES = {
  drifted: {
    en: 'What this step changes is not as the card showed it any more, so it was not sent.',
    ko: '대상의 현재 상태가 카드에 표시된 것과 달라져 보내지 않았습니다.',
  },
  stalled: {
    en: 'opsgate stalled just before this step, so it was not sent.',
    ko: '이 단계 직전에 opsgate가 지연되어 보내지 않았습니다.',
  },
  claimed: { en: 'Another plan has taken this step.', ko: '다른 계획이 이 단계를 처리했습니다.' },
};

/** `outcome` is absent when another replica took the step. `intent` is the stored attempt that the outcome replaces. */
interface StepEnd {
  outcome?: StepOutcome;
  intent?: WriteIntent;
}

/** A rate limit refused a call. `retryAfterMs` is how long to wait, if the limit said so. */
interface Throttled {
  retryAfterMs: number | undefined;
}

const failed = (note: Phrase): StepEnd => ({ outcome: { state: 'failed', note } });

/** Brings a step to its outcome. If several replicas work on it, they all return the first outcome that was stored. */
export async function settleStep(deps: ApplyingDeps, job: StepJob, stored: Attempt | undefined): Promise<StepOutcome> {
  const { plan, index, step, run } = job;
  if (stored && stored.state !== 'sending') return stored;
  const { id } = plan.card;
  const latest = (): Promise<Attempt | undefined> => deps.store.attempt(id, index);

  // The replica that stored this intent may have sent the write, so the write is never sent again.
  const { outcome, intent } = stored
    ? {
        intent: stored,
        outcome: await readBack(deps, readBackOperation(deps.writers, step, run), stored, { latest }, job),
      }
    : await sendWhenReady(deps, job);
  const kept = outcome && (await deps.store.advance(id, index, intent ? 'sending' : '', outcome, intent?.sentAt));
  if (!kept) return settleStep(deps, job, await latest());
  if (intent) await addToHistory(deps, job, intent, outcome);
  return outcome;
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

/** Makes one attempt at a step: checks the step, records the intent to send it, and sends it. */
async function tryOnce(deps: ApplyingDeps, job: StepJob): Promise<StepEnd | Delay | Throttled> {
  const { plan, index, lease } = job;
  const { now, timings } = deps;
  const { id } = plan.card;
  const ready = await prepare(deps, job).catch((error: unknown): StepEnd | Throttled => {
    if (!(error instanceof OpsError)) throw error;
    return error.code === 'rate_limited' ? { retryAfterMs: error.retryAfterMs } : failed(error.phrase);
  });
  if (!('operation' in ready)) return ready;

  const { operation, inspection } = ready;
  await recordIntent(job);
  const { preview, memo } = inspection;
  const intent: WriteIntent = { state: 'sending', sentAt: now(), inspection: { preview, memo } };
  const begun = await deps.store.begin(id, index, intent, lease);
  if (begun === 'taken') return {};
  if (begun === 'frozen') return failed(FROZEN);
  if (begun === 'stopped') return failed(STOPPED);
  if (begun === 'overtaken') return lease.release().then(() => ({ cause: 'plan', waitMs: 0 }));

  // A replica that reads back assumes that the send began at `sentAt`. After a stall it could report the step as
  // not applied, so the write must not go out late.
  if (now() - intent.sentAt > timings.approval.settleMs) return { intent, ...failed(NOTES.stalled) };
  const sent = await operation.send(inspection);
  switch (sent.kind) {
    case 'applied':
      return { intent, outcome: { state: 'applied', inspection: intent.inspection, ...sent.receipt } };
    case 'rejected':
      return { intent, ...failed(sent.reason) };
    case 'throttled':
      recordThrottled(job, now() - intent.sentAt);
      return (await deps.store.withdraw(id, index, intent)) ? { retryAfterMs: sent.retryAfterMs } : {};
    case 'unclear':
      return { intent, outcome: await readBack(deps, operation, intent, { unclear: sent.reason }, job) };
  }
}

/** Runs every check that must pass just before a write. */
async function prepare(
  deps: ApplyingDeps,
  job: StepJob,
): Promise<StepEnd | Delay | { operation: CheckedStep; inspection: Inspection }> {
  const { plan, index, step, shown, run, deadline } = job;
  const operation = checkedStep(deps, step, run, isLarge(plan) ? 'wave' : undefined);
  // Past its deadline a plan sends nothing, so it needs no quota or lease. It only finds out what is in place.
  const delay = deps.now() > deadline ? undefined : await reserveQuotaAndLease(deps, job);
  if (delay) return delay;

  const inspection = await reserveAndInspect(operation, plan.steps.slice(0, index), deps.now);
  if (inspection.inPlace) return { outcome: { state: 'in_place', response: inspection.inPlace.response } };
  if (!isAsShown(inspection.preview, shown, plan)) return failed(NOTES.drifted);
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
async function reserveAndInspect(operation: CheckedStep, earlier: PlanStep[], now: () => number): Promise<Inspection> {
  const inspected = operation.inspect(earlier).then((inspection) => ({ inspection, at: now() }));
  const [{ inspection, at }] = await Promise.all([inspected, operation.reserve()]);
  return now() - at > FRESH_MS ? operation.inspect(earlier) : inspection;
}
