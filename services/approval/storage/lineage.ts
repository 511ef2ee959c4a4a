// A change that stopped halfway can be resumed more than once, so one change can span several requests. This file finds
// all those requests, so that an undo takes back the whole change and a resume never follows an undo.
import { refusal } from '#libs/base';
import type { StepId } from '#libs/messages';
import { currentCard, isDone, type StoredPlan } from '../plan.ts';
import type { PlanStore } from './store.ts';

const UNDONE = {
  en: 'What that request applied has been undone, so it cannot go on. Ask for the change again.',
  ko: '그 요청에서 적용한 내용을 되돌렸으므로 이어서 진행할 수 없습니다. 변경을 새로 요청하세요.',
};
const GREW = {
  en: 'More of the change has been applied since this card was made, so it would take back only part. Ask for the undo again.',
  ko: '이 카드를 만든 뒤에 변경이 더 적용되어, 이 카드로는 일부만 되돌리게 됩니다. 되돌리기를 다시 요청하세요.',
};

/** One change: a request, and every request that resumed it. */
export interface Lineage {
  /** The plans of all the requests, in the order in which they were decided. */
  plans: StoredPlan[];
  /** False when the change's first plans are too old and are no longer stored. */
  isWhole: boolean;
}

/** Reads the lineage of a change. The id of any request of that change gives the same result. */
export async function readLineage(store: PlanStore, requestId: string): Promise<Lineage> {
  const plans: StoredPlan[] = [];
  let isWhole = true;
  const requestIds = new Set([requestId]);
  for (const id of requestIds) {
    const rounds = await store.readRounds(id);
    plans.push(...rounds);
    isWhole &&= rounds.length > 0;
    const revisits = rounds[0]?.request.revisits;
    if (revisits?.to === 'resume') requestIds.add(revisits.id);
    for (const later of [...(await store.readResumptions(id)), ...(await findClaimants(store, rounds.at(-1)))])
      requestIds.add(later);
  }
  const decidedAt = ({ verdict }: StoredPlan): number => (verdict ? Date.parse(verdict.at) : Number.MAX_SAFE_INTEGER);
  return { plans: plans.sort((a, b) => decidedAt(a) - decidedAt(b)), isWhole };
}

/**
 * Finds the requests that resumed a plan of version 1. No list of them was stored, so they are found through their
 * claims on the plan's steps.
 */
async function findClaimants(store: PlanStore, plan: StoredPlan | undefined): Promise<string[]> {
  if (plan?.version !== 1) return [];
  const left = plan.steps.flatMap((_, index) => (isDone(plan.attempts[index]) ? [] : firstPlannedAt(plan, index)));
  const planIds = new Set(await Promise.all(left.map((step) => store.claimant(step))));
  const claimants = await Promise.all(planIds.values().map(async (id) => (id ? store.read(id) : undefined)));
  return claimants.flatMap((claimant) => claimant?.request.id ?? []);
}

/** Where a step was first planned. */
export function firstPlannedAt({ steps, card }: StoredPlan, index: number): StepId {
  return steps[index]?.retries ?? { planId: card.id, index };
}

/** Whether any of the plan may have reached its source, or is about to. */
export function mayHaveEffect(plan: StoredPlan): boolean {
  const { state, steps } = currentCard(plan);
  return state === 'applying' || steps.some((step) => step.state === 'applied' || step.state === 'unknown');
}

export async function requireNotUndone(store: PlanStore, { plans }: Lineage): Promise<void> {
  const applied = plans.flatMap(({ card, attempts }) =>
    attempts.flatMap((attempt, index) => (attempt?.state === 'applied' ? { planId: card.id, index } : [])),
  );
  if ((await Promise.all(applied.map((step) => store.claimant(step)))).some(Boolean)) throw refusal('undone', UNDONE);
}

/**
 * Throws if a plan is out of date. An undo and a resume of one change can both be waiting, and applying either makes
 * the other out of date.
 */
export async function requireCurrent(store: PlanStore, { request, round, undoOf, covers }: StoredPlan): Promise<void> {
  if (undoOf) {
    const { plans } = await readLineage(store, undoOf);
    if (covers && plans.some((plan) => mayHaveEffect(plan) && !covers[plan.card.id])) throw refusal('outdated', GREW);
  } else if (request.revisits || round > 1) {
    await requireNotUndone(store, await readLineage(store, request.id));
  }
}
