// Decides a plan: by a person's signed decision, or by its timer when nobody decided in time.
import { OpsError, type Phrase } from '#libs/base';
import {
  APPLY_WITHIN_MS,
  applyWithinMs,
  ASKER_REVOKED,
  cardHash,
  FROZEN,
  FROZEN_KEY,
  whyMayNotDecide,
  openClicks,
  openRevocations,
} from '#libs/changes';
import { checkAction } from '#libs/gate';
import type { Decision, Verify } from '#libs/messages';
import type { Service, Worker } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { requireAllowed } from '../checked-step.ts';
import type { StoredPlan } from '../plan.ts';
import type { Report } from '../reporting/report.ts';
import type { PlanStore } from '../storage/store.ts';
import { whyNotAloneNow } from '../timed/steps.ts';
import type { TimedStore } from '../timed/store.ts';
import { tellIfAlone } from '../notices/news.ts';
import { stopPlan } from './stop.ts';

const OTHER_CARD = {
  en: 'A decision was ignored because it was for another version of this card.',
  ko: '이 카드와 내용이 다른 카드에 대한 결정이어서 무시했습니다.',
};
const STALE = {
  en: 'A decision arrived too late to be trusted. Decide again.',
  ko: '결정이 너무 늦게 도착해 반영하지 않았습니다. 다시 결정해 주세요.',
};
const DECIDER_REVOKED = {
  en: 'An approval was ignored because its author has since lost the right to give it.',
  ko: '승인자가 그 뒤에 승인 권한을 잃어 승인을 반영하지 않았습니다.',
};

export interface DecidingDeps extends Pick<Service, 'bus' | 'redis' | 'policy' | 'trail' | 'now'> {
  store: PlanStore;
  timed: TimedStore;
  verify: Verify;
  report: Report;
  apply: (plan: StoredPlan, stopping: AbortSignal) => Promise<void>;
}

type Delivery = Parameters<Worker<'decided'>['handle']>[1];

/**
 * Handles a decision. The first valid decision settles the plan, and later decisions are only audited. If the first
 * decision is delivered again, work on the plan continues from where it stopped.
 */
export async function decide(deps: DecidingDeps, decision: Decision, { signal, aside }: Delivery): Promise<void> {
  const { store, redis, verify, report, apply } = deps;
  const { planId, verdict, decider, at } = decision;
  if (!verify('decision', decision))
    throw new OpsError('Ingest did not sign this decision.', { code: 'decision_unsigned' });
  const plan = await store.read(planId);
  if (!plan) throw new OpsError('The decision names no stored plan.', { code: 'plan_unknown' });

  const record = async (counted: boolean, reason?: Phrase): Promise<void> => {
    const trail = deps.trail({ ...plan.request, asker: decider });
    trail.add(
      'decision',
      { planId, verdict, counted, requester: plan.card.requester, reason: reason?.en },
      // The event's id includes `counted`, because a refused decision may count when it is delivered again.
      `${decision.id}:${counted}`,
    );
    await Promise.all([trail.flush(), openClicks(redis).markHeard(decision, counted)]);
  };

  if (verdict === 'stop') {
    const objection = await stopPlan(deps, decision, plan);
    return record(!objection, objection);
  }
  if (!plan.verdict) {
    if (Date.parse(at) >= Date.parse(plan.card.expiresAt)) await expire(deps, planId);
    else {
      const objection = await whyNotCounted(deps, decision, plan);
      if (objection) return record(false, objection).then(() => report(plan, objection));
      await store.decide(planId, { kind: verdict, at, decision });
    }
  }

  const decided = await store.read(planId);
  const counted = decided?.verdict?.decision?.id === decision.id;
  await record(counted);
  if (!decided || !counted) return;
  if (verdict === 'reject') return report(decided);
  await store.timers.reschedule(planId, Date.parse(at) + applyWithinMs(decided));
  await tellIfAlone(deps, decided, decision);
  // A plan may wait minutes for quota or for another plan, and must not hold up other decisions.
  await aside(apply(decided, signal));
}

/** Ends a plan whose timer has fired, even if its deadline passed while no replica was running. */
export async function endOverduePlan(deps: DecidingDeps, id: string, stopping: AbortSignal): Promise<void> {
  await expire(deps, id, stopping).catch(async (error: unknown) => {
    if (error instanceof OpsError && error.code === 'plan_altered') await deps.store.close(id);
    throw error;
  });
}

async function expire(deps: DecidingDeps, id: string, stopping?: AbortSignal): Promise<unknown> {
  const { store, redis, report, apply, now } = deps;
  const undecided = await store.read(id);
  if (!undecided) return store.close(id);
  if (!undecided.verdict) {
    // A decision that was made in time counts, even if it has waited in the queue past the deadline.
    if (await openClicks(redis).isAnyOnItsWay(id)) return;
    await store.decide(id, { kind: 'expire', at: new Date(now()).toISOString() });
  }

  const plan = await store.read(id);
  if (!plan?.verdict) return;
  if (plan.verdict.kind !== 'approve') return report(plan);
  // The plan was approved but never finished, so the message with its decision was lost. Nothing may be sent any
  // more, but applying it still finds out what happened to each step, and reports that.
  if (stopping && isOlder(plan.verdict, applyWithinMs(plan), now())) return apply(plan, stopping);
}

/**
 * Returns the reason why a decision must not count, if there is one. The policy and people's rights may have changed
 * since the card was made.
 */
async function whyNotCounted(
  deps: Pick<DecidingDeps, 'timed' | 'policy' | 'redis' | 'now'>,
  decision: Decision,
  plan: StoredPlan,
): Promise<Phrase | undefined> {
  const { policy, redis, now } = deps;
  const { card, steps, request } = plan;
  if (decision.hash !== cardHash(card)) return OTHER_CARD;
  if (isOlder(decision, APPLY_WITHIN_MS, now())) return STALE;
  const objection = whyMayNotDecide(decision, card, policy, now());
  if (objection || decision.verdict === 'reject') return objection;
  try {
    for (const step of steps) checkAction(step, { catalogs, policy });
    for (const [index, step] of steps.entries()) {
      const shown = card.steps[index];
      if (shown) requireAllowed(step, shown, policy);
    }
  } catch (error) {
    if (error instanceof OpsError) return error.phrase;
    throw error;
  }
  const revocations = openRevocations(redis);
  const [isFrozen, isAskerRevoked, isDeciderRevoked] = await Promise.all([
    redis.exists(FROZEN_KEY),
    revocations.isRevoked(request.asker.id, 'ask', request.asOf),
    revocations.isRevoked(decision.decider.id, 'approve', decision.at),
  ]);
  if (isDeciderRevoked) return DECIDER_REVOKED;
  if (isAskerRevoked) return ASKER_REVOKED;
  return isFrozen ? FROZEN : whyNotAloneNow(deps, plan, decision);
}

const isOlder = ({ at }: { at: string }, ms: number, now: number): boolean => now - Date.parse(at) > ms;
