// An undo or a resume changes what the cards of earlier requests should say. This file works out those amendments.
import { RESUMED, resumedRequests, stepAmendment } from '#libs/changes';
import type { Amendments, Card, Request } from '#libs/messages';
import type { StoredPlan } from '../plan.ts';
import type { PlanStore } from '../storage/store.ts';
import { amendCards } from '../timed/change.ts';
import { passOverUnreadable, type TimedStore } from '../timed/store.ts';
import { timedOfUndo } from '../timed/writer.ts';

type Plans = Pick<PlanStore, 'read' | 'readRounds'>;

/** Works out the amendments that a finished undo or resume causes, keyed by the id of the request to amend. */
export async function amendmentsFrom(
  { store: plans, timed }: { store: Plans; timed: TimedStore },
  { request, steps: planned }: StoredPlan,
  card: Card,
): Promise<Record<string, Amendments>> {
  const found: Record<string, Amendments> = {};
  const add = (requests: Request[], name: string): void => {
    for (const { id } of requests) (found[id] ??= {})[name] = card.id;
  };
  const firstPlanOf = async (id: string): Promise<StoredPlan | undefined> => (await plans.readRounds(id, 1))[0];

  const wasApplied = card.state === 'applied' || card.steps.some(({ state }) => state === 'applied');
  const resumed = await resumedRequests(request, firstPlanOf);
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
    const earlier = await resumedRequests(original.request, firstPlanOf);
    for (const step of steps) {
      add([original.request], stepAmendment('undone', step));
      const firstPlanned = original.steps[step.index]?.retries;
      if (firstPlanned) add(earlier, stepAmendment('undone', firstPlanned));
    }
  }
  // Undoing a timed change also takes back the other requests that started or extended it.
  for (const id of planned.flatMap((step) => timedOfUndo(step)?.id ?? [])) {
    const change = (await timed.read(id).catch(passOverUnreadable))?.change;
    if (change?.end?.undo?.planId === card.id) amendCards(found, change);
  }
  return found;
}
