// Drafts the plan of a request that revisits an earlier one. A resume plans again the steps that were not applied. An
// undo is handed on to undo.ts.
import { refusal, type Phrase } from '#libs/base';
import { nextActions, openRevocations, resumedRequests } from '#libs/changes';
import type { Proposal, Request } from '#libs/messages';
import type { Run } from '#libs/sources/kit';
import { currentCard, isDone, writeResponses, type StoredPlan, type PlanStep } from '../plan.ts';
import { readLineage, firstPlannedAt, requireNotUndone, type Lineage } from '../storage/lineage.ts';
import { draftChange, type Draft } from './draft.ts';
import type { Service } from '#libs/runtime';
import type { StepCheckDeps } from '../checked-step.ts';
import type { PlanStore } from '../storage/store.ts';
import { stepsToExtend, type ExtendingDeps } from '../timed/extend.ts';
import { draftUndo } from './undo.ts';

const REASONS = {
  gone: {
    en: 'That request changed nothing, or it is more than 7 days old.',
    ko: '그 요청은 변경한 것이 없거나 7일이 지났습니다.',
  },
  open: {
    en: 'That request is still waiting for a decision or being applied. Let it end first.',
    ko: '그 요청은 아직 승인 대기 중이거나 적용 중입니다. 끝난 뒤에 다시 시도하세요.',
  },
  finished: { en: 'That request has nothing left to plan again.', ko: '그 요청에는 다시 계획할 내용이 없습니다.' },
  resumed: {
    en: 'That was already planned again, and applied at least in part. Go on from the newer card.',
    ko: '이미 다시 계획되어 일부 또는 전부 적용되었습니다. 새 카드에서 이어서 진행하세요.',
  },
  undoOfUndo: {
    en: 'An undo cannot be undone. Ask for the change again.',
    ko: '되돌리기는 다시 되돌릴 수 없습니다. 변경을 새로 요청하세요.',
  },
};

const authorRevoked = (author: string): Phrase => ({
  en: `${author}, who first asked for this, has since lost their access.`,
  ko: `이 변경을 처음 요청한 사람(${author})은 그 뒤에 접근 권한을 잃었습니다.`,
});

export interface DraftingDeps extends StepCheckDeps, ExtendingDeps, Pick<Service, 'redis'> {
  store: PlanStore;
}

/** Drafts an undo, a resume or an extension. The steps come from this service's own records, never from the proposal. */
export async function draftRevisit(
  deps: DraftingDeps,
  proposal: Proposal,
  { id, to, steps, byMs }: NonNullable<Request['revisits']>,
  run: Run,
): Promise<Draft> {
  const rounds = await deps.store.readRounds(id);
  const last = rounds.at(-1);
  if (!last) throw refusal('nothing_stored', REASONS.gone);
  const cards = rounds.map(currentCard);
  if (cards.some(({ state }) => state === 'pending' || state === 'applying')) throw refusal('still_open', REASONS.open);

  if (to === 'extend') {
    const { plans } = await readLineage(deps.store, id);
    const provenance = { ...proposal.provenance, route: last.provenance.route };
    const extending = await stepsToExtend(deps, plans, { byMs, steps });
    return draftChange(deps, { ...proposal, steps: extending, provenance }, run);
  }
  if (to === 'undo') {
    if (last.undoOf) throw refusal('undo_of_undo', REASONS.undoOfUndo);
    const lineage = await readLineage(deps.store, id);
    if (lineage.plans.some((plan) => currentCard(plan).state === 'applying')) throw refusal('still_open', REASONS.open);
    return {
      ...(await draftUndo(deps, lineage, run, steps)),
      provenance: proposal.provenance,
      responses: {},
      undoOf: id,
    };
  }
  if (!nextActions(cards).resume) throw refusal('finished', REASONS.finished);

  // The change still belongs to its first author, who could otherwise have someone resume it and then approve it.
  const author = last.card;
  if (last.undoOf) {
    // An undo that named some steps is planned again for the same steps.
    const earlier = await resumedRequests(last.request, async (each) => (await deps.store.readRounds(each, 1))[0]);
    const undo = { id: last.undoOf, to: 'undo', steps: (earlier.at(-1) ?? last.request).revisits?.steps } as const;
    return { ...(await draftRevisit(deps, proposal, undo, run)), author };
  }
  const lineage = await readLineage(deps.store, id);
  const { asOf } = (lineage.plans[0] ?? last).request;
  const isRevoked = await openRevocations(deps.redis).isRevoked(author.requester, 'ask', asOf);
  const warnings = isRevoked ? [authorRevoked(author.requester)] : [];
  return { ...(await draftResume(deps, proposal, lineage, last, run)), author, warnings };
}

async function draftResume(
  deps: DraftingDeps,
  proposal: Proposal,
  lineage: Lineage,
  last: StoredPlan,
  run: Run,
): Promise<Draft> {
  const { evidence } = last.provenance;
  // The program continues with all the data that it has read, and its answer goes to the person who resumes it. So that
  // person must be granted the same sources.
  for (const { source, outcome } of evidence.calls) if (outcome !== 'refused') run.requireGrant(source);

  await requireNotUndone(deps.store, lineage);
  const steps: PlanStep[] = [];
  for (const [index, step] of last.steps.entries()) {
    const attempt = last.attempts[index];
    if (isDone(attempt)) continue;
    const retries = firstPlannedAt(last, index);
    if (await deps.store.claimant(retries)) throw refusal('resumed', REASONS.resumed);
    steps.push({ ...step, retries, inDoubt: step.inDoubt || attempt?.state === 'unknown' });
  }
  const provenance = { ...last.provenance, evidence: { ...evidence, modelCalls: 0, tokens: 0 } };
  return { ...(await draftChange(deps, { ...proposal, steps, provenance }, run)), responses: writeResponses(last) };
}
