// The audit events of a write: its intent before it is sent, and its outcome afterwards.
import { isDone, type StepOutcome } from '../plan.ts';
import type { ApplyingDeps, SendJob } from './execution.ts';

/**
 * Audits the intent to send a step, and resolves once the event is on the bus. The event's id is fixed, so a step that
 * is retried is audited once.
 */
export function recordIntent(job: SendJob): Promise<void> {
  job.trail.add('intent', describe(job), eventId(job));
  return job.trail.flush();
}

export function recordThrottled({ trail, step: { source, instance, action } }: SendJob, ms: number): void {
  const summary = `${action}, turned away by the rate limit`;
  trail.add('call', { source, instance, summary, outcome: 'failed', ms });
}

/**
 * Audits a step's outcome. An undo step is also recorded under the request that it undoes, so that a search for either
 * request finds both.
 */
export async function recordOutcome(
  deps: Pick<ApplyingDeps, 'trail'>,
  job: SendJob,
  outcome: StepOutcome,
): Promise<void> {
  const { plan, step, shown, trail } = job;
  const note = 'note' in outcome ? outcome.note?.en : undefined;
  trail.add('write', { ...describe(job), state: outcome.state, note }, eventId(job));

  const undone = undoneBy(job);
  if (!undone || !isDone(outcome)) return;
  const original = deps.trail({ ...plan.request, id: undone.requestId });
  const detail = { planId: undone.planId, step: undone.index + 1, action: step.action, zone: shown.zone };
  const by = { planId: plan.card.id, requestId: plan.request.id };
  original.add('undone', { ...detail, title: shown.title.en, undoneBy: by }, `${undone.planId}:${undone.index}`);
  await original.flush();
}

const eventId = ({ plan, index }: SendJob): string => `${plan.card.id}:${index}`;

function undoneBy({ step, plan }: SendJob): { planId: string; index: number; requestId: string } | undefined {
  if (!step.undoes || !plan.undoOf) return undefined;
  return { ...step.undoes, requestId: plan.covers?.[step.undoes.planId] ?? plan.undoOf };
}

/** Names what a write does to its target. `action` cannot tell, since an undo keeps the original step's `action`. */
function writeEffect({ step, shown }: SendJob): 'create' | 'change' | 'remove' | 'restore' {
  if (step.undoes) return shown.after === null ? 'remove' : 'restore';
  return shown.before === null ? 'create' : 'change';
}

function describe(job: SendJob): Record<string, unknown> {
  const { source, instance, action } = job.step;
  const { title, zone, before, after } = job.shown;
  return {
    planId: job.plan.card.id,
    step: job.index + 1,
    source,
    instance,
    action,
    effect: writeEffect(job),
    title: title.en,
    zone,
    forMs: job.step.forMs,
    undoes: undoneBy(job),
    lifting: job.isLifting,
    approver: job.approval.decider.id,
    diff: { before, after },
  };
}
