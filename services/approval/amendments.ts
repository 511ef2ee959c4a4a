import { RESUMED, stepAmendment } from '#libs/changes';
import type { Amendments, Card, Request } from '#libs/messages';
import type { Store } from './store.ts';

type Plans = Pick<Store, 'read' | 'roundsOf'>;

/** What the finished `card` of an undo, or of a change that was planned again, means for earlier requests, by their ids. */
export async function amendmentsFrom(plans: Plans, request: Request, card: Card): Promise<Record<string, Amendments>> {
  const found: Record<string, Amendments> = {};
  const add = (requestIds: string[], name: string): void => {
    for (const id of requestIds) (found[id] ??= {})[name] = card.id;
  };

  const wentOn = card.state === 'applied' || card.steps.some(({ state }) => state === 'applied');
  const resumed = await resumedRequests(plans, request);
  if (wentOn) add(resumed, RESUMED);
  for (const { state, retries } of card.steps)
    if (retries && (state === 'applied' || state === 'unknown')) add(resumed, stepAmendment(state, retries));

  // A step that found its work done counts only once its plan has been carried out.
  const takenBack = card.steps.flatMap(({ state, undoes }) =>
    undoes && (state === 'applied' || (state === 'in_place' && wentOn)) ? undoes : [],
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

/** The id of the request whose rest this one planned again, then the one before that, and so on. */
async function resumedRequests(plans: Plans, { revisits }: Request): Promise<string[]> {
  if (revisits?.to !== 'resume') return [];
  const [earlier] = await plans.roundsOf(revisits.id, 1);
  return earlier ? [revisits.id, ...(await resumedRequests(plans, earlier.request))] : [];
}
