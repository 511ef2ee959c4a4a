import type { Job } from './execution.ts';
import { isDone, type Intent, type Outcome } from './plan.ts';

/** Resolves once the intent is on the bus. A step that a rate limit turns away keeps its one intent. */
export function recordIntent(job: Job): Promise<void> {
  job.trail.add('intent', describe(job), idOf(job));
  return job.trail.flush();
}

export function recordThrottled({ office, trail, step: { source, instance, action } }: Job, { sentAt }: Intent): void {
  const summary = `${action}, turned away by the rate limit`;
  trail.add('call', { source, instance, summary, outcome: 'failed', ms: office.service.now() - sentAt });
}

/** An undo is also told under the request that it takes back, so that each leads to the other. */
export async function recordOutcome(job: Job, outcome: Outcome): Promise<void> {
  const { office, dossier, step, shown, trail } = job;
  const note = 'note' in outcome ? outcome.note?.en : undefined;
  trail.add('write', { ...describe(job), state: outcome.state, note }, idOf(job));

  const undone = undoneBy(job);
  if (!undone || !isDone(outcome)) return;
  const original = office.service.trail({ ...dossier.request, id: undone.requestId });
  const detail = { planId: undone.planId, step: undone.index + 1, action: step.action, zone: shown.zone };
  const by = { planId: dossier.card.id, requestId: dossier.request.id };
  original.add('undone', { ...detail, title: shown.title.en, undoneBy: by }, `${undone.planId}:${undone.index}`);
  await original.flush();
}

const idOf = ({ dossier, index }: Job): string => `${dossier.card.id}:${index}`;

function undoneBy({ step, dossier }: Job): { planId: string; index: number; requestId: string } | undefined {
  if (!step.undoes || !dossier.undoOf) return undefined;
  return { ...step.undoes, requestId: dossier.covers?.[step.undoes.planId] ?? dossier.undoOf };
}

/** An undo keeps the `action` of the step that it takes back, so `effect` tells which way a write went. */
function effectOf({ step, shown }: Job): 'create' | 'change' | 'remove' | 'restore' {
  if (step.undoes) return shown.after === null ? 'remove' : 'restore';
  return shown.before === null ? 'create' : 'change';
}

function describe(job: Job): Record<string, unknown> {
  const { source, instance, action } = job.step;
  const { title, zone, before, after } = job.shown;
  return {
    planId: job.dossier.card.id,
    step: job.index + 1,
    source,
    instance,
    action,
    effect: effectOf(job),
    title: title.en,
    zone,
    undoes: undoneBy(job),
    approver: job.approval.decider.id,
    diff: { before, after },
  };
}
