// An undo or a resume changes what the cards of earlier requests should say. This file works out those amendments.
import { RESUMED, stepAmendment } from '#libs/changes';
import type { Amendments, Card, Request } from '#libs/messages';
import type { PlanStore } from '../storage/store.ts';

type Plans = Pick<PlanStore, 'read' | 'readRounds'>;

/** Works out the amendments that a finished undo or resume causes, keyed by the id of the request to amend. */
export async function amendmentsFrom(plans: Plans, request: Request, card: Card): Promise<Record<string, Amendments>> {
  const found: Record<string, Amendments> = {};
  const add = (requestIds: string[], name: string): void => {
    for (const id of requestIds) (found[id] ??= {})[name] = card.id;
  };

  const wasApplied = card.state === 'applied' || card.steps.some(({ state }) => state === 'applied');
  const resumed = await resumedRequests(plans, request);
  if (wasApplied) add(resumed, RESUMED);
  for (const { state, retries } of card.steps)
    if (retries && (state === 'applied' || state === 'unknown')) add(resumed, stepAmendment(state, retries));

  // An undo step that was already in place counts only if its plan was applied, at least in part.
  const takenBack = card.steps.flatMap(({ state, undoes }) =>
    undoes && (state === 'applied' || (state === 'in_place' && wasApplied)) ? undoes : [],
  );
  for (const [planId, steps] of Map.groupBy(takenBack, (step) => step.planId)) {
    const original = await plans.read(planId);
    if (!original) continue;
    const earlier = await resumedRequests(plans, original.request);
    for (const step of steps) {
      add([original.request.id], stepAmendment('undone', step));
      const firstPlanned = original.steps[step.index]?.retries;
      if (firstPlanned) add(earlier, stepAmendment('undone', firstPlanned));
    }
  }
  return found;
}

/** Lists the ids of the chain of requests that this request resumes, from the most recent back to the original. */
async function resumedRequests(plans: Plans, { revisits }: Request): Promise<string[]> {
  if (revisits?.to !== 'resume') return [];
  const [earlier] = await plans.readRounds(revisits.id, 1);
  return earlier ? [revisits.id, ...(await resumedRequests(plans, earlier.request))] : [];
}
