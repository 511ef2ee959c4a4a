// A card's state can change after its request has ended: a later plan may undo a step, or resume the remaining steps.
// The approval service reports each such fact as an amendment. The code that shows a card applies the amendments.
import type { Amendments, Card, CardStep, Reply, StepId } from '#libs/messages';
import { cardsReply } from './replies.ts';

/** The name of the amendment which says that a later plan resumed the request. */
export const RESUMED = 'resumed';

/** The name of the amendment which says that a later plan brought a step to this state, or that it was lifted. */
export const stepAmendment = (state: CardStep['state'] | 'lifted', { planId, index }: StepId): string =>
  `${state}:${planId}:${index}`;

/** Applies the amendments to a reply's cards and headline. The reply keeps the status that its request ended with. */
export function amend(reply: Reply, amendments: Amendments): Reply {
  if (!reply.cards || Object.keys(amendments).length === 0) return reply;
  const cards = reply.cards.map((card, round, all): Card => {
    const undoneIn = new Set<string>();
    const steps = card.steps.map((step, index): CardStep => {
      const own = { planId: card.id, index };
      const planThat = (state: CardStep['state'] | 'lifted'): string | undefined =>
        amendments[stepAmendment(state, own)] ?? (step.retries && amendments[stepAmendment(state, step.retries)]);
      const [applied, undone] = [planThat('applied'), planThat('undone')];
      const sentIn = applied ?? planThat('unknown');
      const later = sentIn ? sentLater(step, sentIn, applied ? 'applied' : 'unknown') : step;
      if (undone) undoneIn.add(undone);
      if (!undone && planThat('lifted')) return { ...later, state: 'undone', isLifted: true };
      return undone ? { ...later, state: 'undone' } : later;
    });
    const resumedAs = round === all.length - 1 ? amendments[RESUMED] : undefined;
    return { ...card, steps, resumedAs, undoneIn: undoneIn.size > 0 ? [...undoneIn] : undefined };
  });
  const { headline } = cardsReply(cards, reply.request).answer;
  return { ...reply, cards, answer: { ...reply.answer, headline } };
}

function sentLater(step: CardStep, sentIn: string, state: CardStep['state']): CardStep {
  const note = { en: `Sent by the later plan ${sentIn}.`, ko: `이후의 계획(${sentIn})에서 보냈습니다.` };
  return { ...step, state, sentIn, note };
}
