import { cardsReply } from '#libs/changes';
import type { Card, CardStep, Reply, StepId } from '#libs/messages';
import type { Ledger } from './ledger.ts';

/** What later requests did about a request's cards, each with the plan that did it. They are only ever added to. */
export type Sequels = Record<string, string>;

const RESUMED = 'resumed';
const nameOf = (state: CardStep['state'], { planId, index }: StepId): string => `${state}:${planId}:${index}`;

/** What this reply means for earlier requests, by their ids. */
export async function sequelsOf(reply: Reply, ledger: Ledger): Promise<Map<string, Sequels>> {
  const found = new Map<string, Sequels>();
  const card = reply.cards?.[0];
  if (!reply.request.revisits || !card || card.state === 'pending' || card.state === 'applying') return found;
  const add = (replies: Reply[], name: string): void => {
    for (const { request } of replies) found.set(request.id, { ...found.get(request.id), [name]: card.id });
  };

  const wentOn = card.state === 'applied' || card.steps.some(({ state }) => state === 'applied');
  const resumed = await ledger.resumedBy(reply);
  if (wentOn) add(resumed, RESUMED);
  for (const { state, retries } of card.steps)
    if (retries && (state === 'applied' || state === 'unknown')) add(resumed, nameOf(state, retries));

  // A step that found its work done counts only once its plan has been carried out.
  const takenBack = card.steps.flatMap(({ state, undoes }) =>
    undoes && (state === 'applied' || (state === 'in_place' && wentOn)) ? undoes : [],
  );
  for (const [planId, steps] of Map.groupBy(takenBack, (step) => step.planId)) {
    const original = await ledger.byPlan(planId);
    if (!original) continue;
    const [shown, earlier] = [original.cards?.find(({ id }) => id === planId), await ledger.resumedBy(original)];
    for (const step of steps) {
      add([original], nameOf('undone', step));
      const origin = shown?.steps[step.index]?.retries;
      if (origin) add(earlier, nameOf('undone', origin));
    }
  }
  return found;
}

/** The reply as things stand now. Its status stays what the request itself came to. */
export function withSequels(reply: Reply, sequels: Sequels): Reply {
  if (!reply.cards || Object.keys(sequels).length === 0) return reply;
  const cards = reply.cards.map((card, round, all): Card => {
    const undoneIn = new Set<string>();
    const steps = card.steps.map((step, index): CardStep => {
      const own = { planId: card.id, index };
      const planThat = (state: CardStep['state']): string | undefined =>
        sequels[nameOf(state, own)] ?? (step.retries && sequels[nameOf(state, step.retries)]);
      const [applied, undone] = [planThat('applied'), planThat('undone')];
      const sentIn = applied ?? planThat('unknown');
      const later = sentIn ? sentLater(step, sentIn, applied ? 'applied' : 'unknown') : step;
      if (undone) undoneIn.add(undone);
      return undone ? { ...later, state: 'undone' } : later;
    });
    const resumedAs = round === all.length - 1 ? sequels[RESUMED] : undefined;
    return { ...card, steps, resumedAs, undoneIn: undoneIn.size > 0 ? [...undoneIn] : undefined };
  });
  const { headline } = cardsReply(cards, reply.request).answer;
  return { ...reply, cards, answer: { ...reply.answer, headline } };
}

function sentLater(step: CardStep, sentIn: string, state: CardStep['state']): CardStep {
  const note = { en: `Sent by the later plan ${sentIn}.`, ko: `이후의 계획(${sentIn})에서 보냈습니다.` };
  return { ...step, state, sentIn, note };
}
