// Puts a write that was sent on the timeline of changes.
import type { OwnWrite } from '#libs/sources/kit';
import type { Inspected, StepOutcome, WriteIntent } from '../plan.ts';
import { changeIdOf } from '../timed/change.ts';
import type { ApplyingDeps, SendJob } from './execution.ts';

/** A failure here is only logged, because it must not stop a plan halfway. */
export async function addToHistory(
  { history, writers, log }: Pick<ApplyingDeps, 'history' | 'writers' | 'log'>,
  job: SendJob,
  { sentAt, inspection }: WriteIntent,
  { state }: StepOutcome,
): Promise<void> {
  if (state !== 'applied' && state !== 'unknown') return;
  const { plan, step, approval } = job;
  const { preview, memo } = inspection;
  const isRenewal = inspection.timed?.isRenewal;
  const { title, zone, before, after } = preview;
  try {
    await history.add({
      at: new Date(sentAt).toISOString(),
      source: step.source,
      action: step.action,
      effect: before === null ? 'create' : after === null ? 'delete' : 'update',
      path: isRenewal ? undefined : writers.get(step.source)?.pathOf?.(memo),
      title,
      zone,
      before,
      after,
      confirmed: state === 'applied',
      asker: plan.card.requester,
      request: { id: plan.request.id, approver: approval.decider.id, undoOf: plan.undoOf },
      timed: timedPart(job, inspection),
    });
  } catch (error) {
    log.warn({ err: error, planId: plan.card.id }, 'write not added to the history');
  }
}

function timedPart({ plan, index, step, isLifting }: SendJob, { preview, timed }: Inspected): OwnWrite['timed'] {
  if (step.undoes) {
    const original = step.args as Inspected;
    return original.timed && { stage: isLifting ? 'lifted' : 'undone', title: original.preview.title };
  }
  if (!timed) return undefined;
  const stage = timed.id === changeIdOf({ planId: plan.card.id, index }) ? 'applied' : 'extended';
  return { stage, title: preview.title, endsAt: timed.endsAt, isRenewal: timed.isRenewal };
}
