// Stops an approved plan before its next write. The replica that applies the plan finds the stop, and reports the end.
import { whyMayNotDecide } from '#libs/changes';
import type { Phrase } from '#libs/base';
import type { Policy } from '#libs/config';
import type { Decision } from '#libs/messages';
import { currentCard, type StoredPlan } from '../plan.ts';
import type { PlanStore } from '../storage/store.ts';

const ENDED = { en: 'The plan had ended already.', ko: '계획이 이미 끝났습니다.' };
const STOPPED_FIRST = { en: 'Someone else stopped it first.', ko: '다른 사람이 먼저 중지했습니다.' };

/**
 * Stores a stop, or returns why it does not count. A stop can overtake the approval on the bus, so a plan that is still
 * pending takes one too. No hash is compared, since stopping is safe whatever card was shown.
 */
export async function stopPlan(
  { store, policy }: { store: PlanStore; policy: Policy },
  decision: Decision,
  plan: StoredPlan,
): Promise<Phrase | undefined> {
  if (plan.stop) return plan.stop.id === decision.id ? undefined : STOPPED_FIRST;
  const objection = whyMayNotDecide(decision, plan.card, policy, Date.parse(decision.at));
  if (objection) return objection;
  const { state } = currentCard(plan);
  if (state !== 'applying' && state !== 'pending') return ENDED;
  const { id, decider, at } = decision;
  return (await store.stop(plan.card.id, { id, by: decider.id, at })) ? undefined : STOPPED_FIRST;
}
