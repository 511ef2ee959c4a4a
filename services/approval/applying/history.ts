// Puts a write that was sent on the timeline of changes.
import type { StepOutcome, WriteIntent } from '../plan.ts';
import type { ApplyingDeps, SendJob } from './execution.ts';

/** A failure here is only logged, because it must not stop a plan halfway. */
export async function addToHistory(
  { history, writers, log }: Pick<ApplyingDeps, 'history' | 'writers' | 'log'>,
  { plan, step, approval }: SendJob,
  { sentAt, inspection: { preview, memo, timed } }: WriteIntent,
  { state }: StepOutcome,
): Promise<void> {
  if (timed?.isRenewal || (state !== 'applied' && state !== 'unknown')) return;
  const { title, zone, before, after } = preview;
  try {
    await history.add({
      at: new Date(sentAt).toISOString(),
      source: step.source,
      action: step.action,
      effect: before === null ? 'create' : after === null ? 'delete' : 'update',
      path: writers.get(step.source)?.pathOf?.(memo),
      title,
      zone,
      before,
      after,
      confirmed: state === 'applied',
      asker: plan.card.requester,
      request: { id: plan.request.id, approver: approval.decider.id, undoOf: plan.undoOf },
    });
  } catch (error) {
    log.warn({ err: error, planId: plan.card.id }, 'write not added to the history');
  }
}
