import { OpsError, type Phrase } from '#libs/base';
import {
  APPLY_WITHIN_MS,
  ASKER_REVOKED,
  cardHash,
  FROZEN,
  FROZEN_KEY,
  whyMayNotDecide,
  openClicks,
  openRevocations,
} from '#libs/changes';
import { checkAction } from '#libs/gate';
import type { Decision } from '#libs/messages';
import type { Worker } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { apply } from './apply.ts';
import { requireAllowed } from './inspection.ts';
import type { Office } from './office.ts';
import type { Dossier } from './plan.ts';
import { report } from './report.ts';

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

type Delivery = Parameters<Worker<'decided'>['handle']>[1];

/** The first valid decision settles a plan. Only a redelivery of that same decision goes on with it. */
export async function decide(office: Office, decision: Decision, { signal, aside }: Delivery): Promise<void> {
  const { service, store, verify } = office;
  const { planId, verdict, decider, at } = decision;
  if (!verify('decision', decision))
    throw new OpsError('Ingest did not sign this decision.', { code: 'decision_unsigned' });
  const dossier = await store.read(planId);
  if (!dossier) throw new OpsError('The decision names no stored plan.', { code: 'plan_unknown' });

  const record = async (counted: boolean, reason?: Phrase): Promise<void> => {
    const trail = service.trail({ ...dossier.request, asker: decider });
    trail.add(
      'decision',
      { planId, verdict, counted, requester: dossier.card.requester, reason: reason?.en },
      // One that was turned away may count when it is delivered again.
      `${decision.id}:${counted}`,
    );
    await Promise.all([trail.flush(), openClicks(service.redis).markHeard(decision, counted)]);
  };

  if (!dossier.verdict) {
    if (Date.parse(at) >= Date.parse(dossier.card.expiresAt)) await expire(office, planId);
    else {
      const objection = await objectionOf(office, decision, dossier);
      if (objection) return record(false, objection).then(() => report(office, dossier, objection));
      await store.decide(planId, { kind: verdict, at, decision });
    }
  }

  const decided = await store.read(planId);
  const counted = decided?.verdict?.decision?.id === decision.id;
  await record(counted);
  if (!decided || !counted) return;
  if (verdict === 'reject') return report(office, decided);
  await store.timers.reschedule(planId, Date.parse(at) + APPLY_WITHIN_MS);
  // A plan may wait minutes for quota or for another plan, and must not hold up other decisions.
  await aside(apply(office, decided, signal));
}

/** Ends a plan whose timer has fired, also if its deadline passed while no replica ran. */
export async function endOverduePlan(office: Office, id: string, stopping: AbortSignal): Promise<void> {
  await expire(office, id, stopping).catch(async (error: unknown) => {
    if (error instanceof OpsError && error.code === 'plan_altered') await office.store.close(id);
    throw error;
  });
}

async function expire(office: Office, id: string, stopping?: AbortSignal): Promise<unknown> {
  const { service, store } = office;
  const undecided = await store.read(id);
  if (!undecided) return store.close(id);
  if (!undecided.verdict) {
    // A click that was in time counts, also when it has waited in the queue past the deadline.
    if (await openClicks(service.redis).isAnyOnItsWay(id)) return;
    await store.decide(id, { kind: 'expire', at: new Date(service.now()).toISOString() });
  }

  const dossier = await store.read(id);
  if (!dossier?.verdict) return;
  if (dossier.verdict.kind !== 'approve') return report(office, dossier);
  // Approved, yet its end was never told: its decision was lost. It is too late to send, but not to find out.
  if (stopping && isStale(dossier.verdict, service.now())) return apply(office, dossier, stopping);
}

async function objectionOf(
  { service }: Office,
  decision: Decision,
  { card, steps, request }: Dossier,
): Promise<Phrase | undefined> {
  const { policy, redis } = service;
  if (decision.hash !== cardHash(card)) return OTHER_CARD;
  if (isStale(decision, service.now())) return STALE;
  const objection = whyMayNotDecide(decision, card, policy);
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
  return isFrozen ? FROZEN : undefined;
}

const isStale = ({ at }: { at: string }, now: number): boolean => now - Date.parse(at) > APPLY_WITHIN_MS;
