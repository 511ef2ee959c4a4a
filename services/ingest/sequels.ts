import { cardsReply } from '#libs/approvals';
import type { Card, Reply, StepId } from '#libs/messages';
import type { Ledger } from './ledger.ts';

/** What later requests did about a request's cards. They are kept beside its reply, and only ever added to. */
export type Sequels = Record<string, string>;

const RESUMED = 'resumed';
const undone = ({ planId, index }: StepId): string => `undone:${planId}:${index}`;

/** What this reply means for earlier requests, by their ids. */
export async function sequelsOf({ request, cards = [] }: Reply, ledger: Ledger): Promise<Map<string, Sequels>> {
  const found = new Map<string, Sequels>();
  const [card] = cards;
  if (!request.revisits || !card || card.state === 'pending' || card.state === 'applying') return found;
  const add = (id: string, name: string): unknown => found.set(id, { ...found.get(id), [name]: card.id });

  const wentOn = card.state === 'applied' || card.steps.some(({ state }) => state === 'applied');
  if (request.revisits.to === 'resume' && wentOn) add(request.revisits.id, RESUMED);

  // A step that found its work done counts only once its plan has been carried out.
  const takenBack = card.steps.flatMap(({ state, undoes }) =>
    undoes && (state === 'applied' || (state === 'in_place' && wentOn)) ? undoes : [],
  );
  for (const [planId, steps] of Map.groupBy(takenBack, (step) => step.planId)) {
    const original = await ledger.byPlan(planId);
    if (original) for (const step of steps) add(original.request.id, undone(step));
  }
  return found;
}

/** The reply as things stand now. Its status stays what the request itself came to. */
export function withSequels(reply: Reply, sequels: Sequels): Reply {
  if (!reply.cards || Object.keys(sequels).length === 0) return reply;
  const cards = reply.cards.map((card, round, all): Card => ({
    ...card,
    steps: card.steps.map((step, index) =>
      undone({ planId: card.id, index }) in sequels ? { ...step, state: 'undone' } : step,
    ),
    resumedAs: round === all.length - 1 ? sequels[RESUMED] : undefined,
  }));
  const { headline } = cardsReply(cards, reply.request).answer;
  return { ...reply, cards, answer: { ...reply.answer, headline } };
}
