import { OpsError, refusal, type Phrase } from '#libs/base';
import { failureAfter, FROZEN, FROZEN_KEY, ONLY_READS } from '#libs/changes';
import { requireRecent } from '#libs/gate';
import { combineEvidence, textReply, type Card, type Proposal, type Verify } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { Run } from '#libs/sources/kit';
import { gateFor } from '../checked-step.ts';
import { currentCard, planIdFor, type StoredPlan, type Plan } from '../plan.ts';
import type { Report } from '../reporting/report.ts';
import { afterTimedStep } from '../timed/steps.ts';
import { buildCard } from './card.ts';
import { draftChange, type Draft } from './draft.ts';
import { draftRevisit, type DraftingDeps } from './resume.ts';

export interface PlanningDeps extends DraftingDeps, Pick<Service, 'trail' | 'reply' | 'now'> {
  verify: Verify;
  report: Report;
}

/** Turns a proposal into a stored plan and its card, or tells the requester why not. */
export async function propose(deps: PlanningDeps, proposal: Proposal): Promise<void> {
  const { store, verify, report } = deps;
  const { request, round } = proposal;
  const id = planIdFor(request.id, round);
  const earlier = await store.readRounds(request.id, round - 1);
  if (!verify('request', request) || !followsOn(proposal, earlier)) {
    throw new OpsError('The proposal is not backed by a signed request and its earlier rounds.', {
      code: 'proposal_unbacked',
    });
  }

  try {
    if (!(await store.read(id))) {
      // The age check also keeps the query service from creating a card in the name of an old request.
      requireRecent(earlier.at(-1)?.verdict?.at ?? request.asOf, request, deps.now());
      await storePlan(deps, proposal, id, earlier[0]?.card);
    }
  } catch (error) {
    if (!(error instanceof OpsError)) throw error;
    return refuseProposal(deps, proposal, error);
  }

  const plan = await store.read(id);
  if (!plan) return;
  // Link a resume to the original request before the card is shown, so that an undo finds the resume's writes too.
  if (request.revisits?.to === 'resume') await store.addResumption(request.revisits.id, request.id);
  // An undo may have found that a timed change was already removed by hand.
  if (plan.verdict?.kind === 'needless')
    for (const step of plan.steps) await afterTimedStep(deps, { plan, step }, { state: 'in_place' });
  const { steps, highRisk, expiresAt } = plan.card;
  const trail = deps.trail(request);
  trail.add(
    'plan',
    {
      planId: id,
      round,
      highRisk,
      expiresAt,
      diff: steps.map(({ action, instance, before, after, forMs }) => ({ action, instance, before, after, forMs })),
    },
    id,
  );
  // On a redelivery the plan may be decided already. Its card is then not shown again. Its audit event may still be
  // missing, so the event is always published.
  const isDecided = plan.verdict && plan.verdict.kind !== 'needless';
  await Promise.all([trail.flush(), isDecided || report(plan)]);
}

export async function refuseProposal(
  { store, reply }: Pick<PlanningDeps, 'store' | 'reply'>,
  { request, round, provenance }: Proposal,
  error: OpsError,
): Promise<void> {
  const cards = (await store.readRounds(request.id, round - 1)).map(currentCard);
  const body = failureAfter(cards, error, request);
  const { route, recipe, evidence } = provenance;
  await reply(request, { ...body, stage: { phase: 'refused', round }, route, recipe, evidence });
}

/** A round may be proposed only when every round before it is stored, and the last of them was applied. */
function followsOn({ round }: Proposal, earlier: StoredPlan[]): boolean {
  const before = earlier.at(-1);
  return earlier.length === round - 1 && (!before || currentCard(before).state === 'applied');
}

/**
 * Drafts and stores the plan of one round. Every round belongs to the requester on the `first` card. That requester is
 * not the asker if someone else resumed the change.
 */
async function storePlan(deps: PlanningDeps, proposal: Proposal, id: string, first: Card | undefined): Promise<void> {
  const { store } = deps;
  const { request, round } = proposal;
  if (request.readOnly) throw refusal('only_reads', ONLY_READS);
  if (await deps.redis.exists(FROZEN_KEY)) throw refusal('frozen', FROZEN);

  const gate = gateFor(request, undefined, tellOfWait(deps, proposal));
  const trail = deps.trail(request);
  const draft = await draftProposal(deps, proposal, gate.run).finally(() => {
    for (const call of gate.evidence().calls) trail.add('call', call);
    return trail.flush();
  });
  const plan: Plan = {
    version: 2,
    request,
    round,
    steps: draft.steps.map(({ step, inspection }) => ({ ...step, holds: inspection.timing?.name })),
    card: buildCard(deps, request, { author: first, ...draft }, id),
    provenance: { ...draft.provenance, evidence: combineEvidence(draft.provenance.evidence, gate.evidence()) },
    responses: draft.responses,
    undoOf: draft.undoOf,
    covers: draft.covers,
    reads: gate.evidence().calls.length,
  };

  // If the source is already as every step would leave it, there is nothing to decide. The plan is stored as settled.
  const inPlace = draft.steps.flatMap(({ inspection }) => inspection.inPlace ?? []);
  const limit = deps.policy.approval.openPlansPerPerson;
  if (!(await store.create(plan, limit, inPlace.length === plan.steps.length ? inPlace : undefined))) {
    throw refusal('too_many_open', {
      en: `You have ${limit} plans waiting for a decision, which is the limit. Have some decided, or let them expire.`,
      ko: `승인 대기 중인 계획이 한도(${limit}건)에 이르렀습니다. 일부가 처리되거나 만료된 뒤에 다시 요청하세요.`,
    });
  }
}

/** The reads for a large card may wait minutes for the quota. The asker is told so, once. */
function tellOfWait(
  { reply }: Pick<PlanningDeps, 'reply'>,
  { request, round, provenance }: Proposal,
): (why: Phrase) => void {
  let isTold = round > 1;
  return (why) => {
    if (isTold) return;
    isTold = true;
    // This comes after any progress that the query service has reported. If it is lost, the card still follows.
    const stage = { phase: 'working', update: Infinity } as const;
    reply(request, { ...textReply('working', why, request), stage, evidence: provenance.evidence }).catch(
      () => undefined,
    );
  };
}

function draftProposal(deps: DraftingDeps, proposal: Proposal, run: Run): Promise<Draft> {
  const { request, round, steps } = proposal;
  if (request.revisits && round === 1) return draftRevisit(deps, proposal, request.revisits, run);
  if (!steps?.length) throw new Error('A proposal has no steps');
  return draftChange(deps, { ...proposal, steps }, run);
}
