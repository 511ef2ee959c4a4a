// One try to lift a change whose time is up. It is sent as a step is: under the lease, after its intent is stored, at
// most once. But it asks nobody's leave. The approval of the change covered it, whatever has happened since.
import { setTimeout as sleep } from 'node:timers/promises';
import { OpsError, type Phrase } from '#libs/base';
import type { Preview } from '#libs/messages';
import type { Inspection, Operation } from '#libs/sources/kit';
import { recordOutcome } from '../applying/audit-events.ts';
import type { ApplyingDeps, SendJob } from '../applying/execution.ts';
import { failed, sendOnce, settle, type StepEnd } from '../applying/send-once.ts';
import { gateFor, noWriteToken, targetsOf } from '../checked-step.ts';
import type { StepOutcome } from '../plan.ts';
import { openLease, type Lease } from '../storage/lease.ts';
import { latestTerm, liftingId, type TimedChange } from '../timed/change.ts';
import { isForeign } from '../timed/taking-back.ts';

const REASONS = {
  throttled: { en: 'The API rate limit turned it away.', ko: 'API 호출 한도에 걸렸습니다.' },
  interrupted: { en: 'opsgate was interrupted before it could send it.', ko: '보내기 전에 opsgate가 중단되었습니다.' },
  unread: { en: 'Its state could not be read.', ko: '현재 상태를 읽지 못했습니다.' },
};

export type LiftResult =
  | { kind: 'lifted' | 'gone' }
  /** `isForeign` means that what is there is not opsgate's own any more. */
  | { kind: 'failed'; reason: Phrase; isForeign: boolean; retryAfterMs?: number | undefined };

type LiftDeps = Omit<ApplyingDeps, 'report'>;

/** Takes the lease on what the change holds. Returns nothing if it is not free within `liftWaitMs`. */
export async function takeLease(deps: LiftDeps, change: TimedChange, signal: AbortSignal): Promise<Lease | undefined> {
  const { redis, store, writers, now, timings } = deps;
  const { leaseMs, leaseRetryMs, liftWaitMs } = timings.approval;
  // The change is a target too, so that only one replica works on it even if its source names no target.
  const targets = [...targetsOf(writers, change.terms[0].step), `timed ${change.id}`];
  const lease = openLease(redis, store, liftingId(change), targets, leaseMs);
  for (const until = now() + liftWaitMs; !(await lease.take()); await sleep(leaseRetryMs, undefined, { signal }))
    if (now() > until) return undefined;
  return lease;
}

/** Makes the change's current try, or finds out how it ended if a replica has begun it. */
export async function lift(
  deps: LiftDeps,
  change: TimedChange,
  lease: Lease,
  stopping: AbortSignal,
): Promise<LiftResult> {
  const { store, writers, now, timings, log } = deps;
  const { id: undoes, request, card, approver } = latestTerm(change);
  const { step: original, inspection: first } = change.terms[0];
  const { source, instance, action, args } = original;
  const { title, zone, before, after } = first.preview;
  const lifted = { en: `Lift: ${title.en}`, ko: `해제: ${title.ko}` };
  const shown: Preview = { title: lifted, zone, before: after, after: before, warnings: [], highRisk: false };
  // Liftings have their own share of an API quota, so that the asker's reads cannot use it up.
  const asker = { ...request.asker, sources: [source], person: `lifting:${undoes.planId}` };
  const gate = gateFor({ ...request, asker }, timings.approval.liftWaitMs);
  const job: SendJob = {
    plan: { request, card: { id: liftingId(change), requester: card.requester }, undoOf: request.id },
    index: 0,
    step: { source, instance, action, args: { args, ...first }, undoes },
    shown,
    approval: { decider: approver },
    isLifting: true,
    deadline: now() + timings.approval.liftWaitMs,
    run: gate.run,
    trail: deps.trail(request),
    lease,
    stopping,
  };
  let cause: unknown;

  async function send(): Promise<StepEnd> {
    const ready = await prepare().catch((error: unknown) => void (cause = error));
    if (!ready) {
      if (!(cause instanceof OpsError)) log.warn({ err: cause, changeId: change.id }, 'lifting not prepared');
      return failed(cause instanceof OpsError ? cause.phrase : REASONS.unread);
    }
    if (ready.inspection.inPlace) return { outcome: { state: 'in_place' } };
    const end = await sendOnce(deps, job, ready.operation, { ...ready.inspection, preview: shown });
    if ('cause' in end) return failed(REASONS.interrupted);
    if (!('retryAfterMs' in end)) return end;
    cause = new OpsError(REASONS.throttled, { code: 'rate_limited', retryAfterMs: end.retryAfterMs ?? 0 });
    return failed(REASONS.throttled);
  }

  async function prepare(): Promise<{ operation: Operation; inspection: Inspection }> {
    const writer = writers.get(source);
    if (!writer?.writable.includes(instance)) throw noWriteToken(original);
    const operation = writer.undo(job.step, gate.run);
    // The quota comes first, so that no wait comes between reading the state and writing it.
    await operation.reserve();
    return { operation, inspection: await operation.inspect([]) };
  }

  try {
    const outcome = await settle(deps, job, await store.attempt(job.plan.card.id, 0), send);
    // Once a failure is on record, a try that does not get as far as a write adds nothing to it.
    if (!cause || !change.trouble) await recordOutcome(deps, job, outcome);
    return resultOf(outcome, cause);
  } finally {
    for (const call of gate.evidence().calls) job.trail.add('call', call);
    await Promise.all([job.trail.flush(), store.expireAttempts(job.plan.card.id)]);
  }
}

function resultOf(outcome: StepOutcome, cause: unknown): LiftResult {
  if (outcome.state === 'applied') return { kind: 'lifted' };
  if (outcome.state === 'in_place') return { kind: 'gone' };
  const retryAfterMs = cause instanceof OpsError ? cause.retryAfterMs : undefined;
  return { kind: 'failed', reason: outcome.note, isForeign: isForeign(cause), retryAfterMs };
}
