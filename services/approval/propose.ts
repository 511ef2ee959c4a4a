import { clipBetweenValues, OpsError, refusal, type Phrase } from '#libs/base';
import { FROZEN, FROZEN_KEY, needsSecondPerson, ONLY_READS, stoppedAfter } from '#libs/changes';
import { requireRecent } from '#libs/gate';
import { combineEvidence, failure, requestText, type Card, type CardStep, type Proposal } from '#libs/messages';
import { catalogs } from '#libs/sources';
import type { Run } from '#libs/sources/kit';
import { timingWarnings } from '#libs/understanding';
import { draftChange, type Draft } from './draft.ts';
import { gateFor } from './inspection.ts';
import type { Office } from './office.ts';
import { cardOf, planIdOf, type Dossier, type Plan } from './plan.ts';
import { report } from './report.ts';
import { draftRevisit } from './revisit.ts';

const MAX_WORDS_CHARS = 2_000;

const MORE_MAY_FOLLOW = {
  en: 'The program needs the result of these changes to go on, so another card may follow.',
  ko: '프로그램이 이 변경의 결과를 받아야 계속할 수 있어, 카드가 더 이어질 수 있습니다.',
};

const inDoubt = (step: number): Phrase => ({
  en: `Step ${step} was sent before, and its outcome is unknown. Check first, or it may be done twice.`,
  ko: `${step}단계는 이전에 보냈으나 결과를 알 수 없습니다. 두 번 적용될 수 있으니 먼저 확인하세요.`,
});

/** Turns a proposal into a stored plan and its card, or tells the requester why not. */
export async function propose(office: Office, proposal: Proposal): Promise<void> {
  const { service, store, verify } = office;
  const { request, round } = proposal;
  const id = planIdOf(request.id, round);
  const earlier = await store.roundsOf(request.id, round - 1);
  if (!verify('request', request) || !followsOn(proposal, earlier)) {
    throw new OpsError('The proposal is not backed by a signed request and its earlier rounds.', {
      code: 'proposal_unbacked',
    });
  }

  try {
    if (!(await store.read(id))) {
      // This also keeps query from raising a card in the name of an old request.
      requireRecent(earlier.at(-1)?.verdict?.at ?? request.asOf, request, service.now());
      await storePlan(office, proposal, id, earlier[0]?.card);
    }
  } catch (error) {
    if (!(error instanceof OpsError)) throw error;
    return turnDown(office, proposal, error);
  }

  const dossier = await store.read(id);
  if (!dossier) return;
  // Before the card is shown, so that whatever it applies is within reach of an undo.
  if (request.revisits?.to === 'resume') await store.addResumption(request.revisits.id, request.id);
  const { steps, highRisk, expiresAt } = dossier.card;
  const trail = service.trail(request);
  trail.add(
    'plan',
    {
      planId: id,
      round,
      highRisk,
      expiresAt,
      diff: steps.map(({ action, instance, before, after }) => ({ action, instance, before, after })),
    },
    id,
  );
  // On a redelivery the plan may be decided already, and its event lost all the same.
  const isDecided = dossier.verdict && dossier.verdict.kind !== 'needless';
  await Promise.all([trail.flush(), isDecided || report(office, dossier)]);
}

export async function turnDown(
  { service, store }: Office,
  { request, round, provenance }: Proposal,
  error: OpsError,
): Promise<void> {
  const cards = (await store.roundsOf(request.id, round - 1)).map(cardOf);
  const body = cards.length > 0 ? stoppedAfter(cards, request, error.phrase) : failure(error, request);
  const { route, recipe, evidence } = provenance;
  await service.reply(request, { ...body, stage: { phase: 'refused', round }, route, recipe, evidence });
}

function followsOn({ round }: Proposal, earlier: Dossier[]): boolean {
  const before = earlier.at(-1);
  return earlier.length === round - 1 && (!before || cardOf(before).state === 'applied');
}

/** Every round is the change of whoever the `first` card names, also when someone else planned it again. */
async function storePlan(office: Office, proposal: Proposal, id: string, first: Card | undefined): Promise<void> {
  const { service, store } = office;
  const { request, round } = proposal;
  if (request.readOnly) throw refusal('only_reads', ONLY_READS);
  if (await service.redis.exists(FROZEN_KEY)) throw refusal('frozen', FROZEN);

  const gate = gateFor(request);
  const trail = service.trail(request);
  const draft = await draftOf(office, proposal, gate.run).finally(() => {
    for (const call of gate.evidence().calls) trail.add('call', call);
    return trail.flush();
  });
  const plan: Plan = {
    version: 2,
    request,
    round,
    steps: draft.steps.map(({ step }) => step),
    card: cardFor(office, proposal, { author: first, ...draft }, id),
    provenance: { ...draft.provenance, evidence: combineEvidence(draft.provenance.evidence, gate.evidence()) },
    responses: draft.responses,
    undoOf: draft.undoOf,
    covers: draft.covers,
    reads: gate.evidence().calls.length,
  };

  // With every step in place there is nothing to decide, and the plan is stored as settled.
  const inPlace = draft.steps.flatMap(({ inspection }) => inspection.inPlace ?? []);
  const limit = service.policy.approval.openPlansPerPerson;
  if (!(await store.create(plan, limit, inPlace.length === plan.steps.length ? inPlace : undefined))) {
    throw refusal('too_many_open', {
      en: `You have ${limit} plans waiting for a decision, which is the limit. Have some decided, or let them expire.`,
      ko: `승인 대기 중인 계획이 한도(${limit}건)에 이르렀습니다. 일부가 처리되거나 만료된 뒤에 다시 요청하세요.`,
    });
  }
}

function draftOf(office: Office, proposal: Proposal, run: Run): Promise<Draft> {
  const { request, round, steps } = proposal;
  if (request.revisits && round === 1) return draftRevisit(office, proposal, request.revisits, run);
  if (!steps?.length) throw new Error('A proposal has no steps');
  return draftChange(office, { ...proposal, steps }, run);
}

function cardFor({ service: { policy, now } }: Office, { request }: Proposal, draft: Draft, id: string): Card {
  const steps = draft.steps.map(({ step: { action, instance, undoes, retries }, inspection }): CardStep => ({
    ...inspection.preview,
    action,
    instance,
    undoes,
    retries,
    state: inspection.inPlace ? 'in_place' : 'waiting',
  }));
  const toSend = steps.filter(({ state }) => state === 'waiting');
  const reviews = catalogs.flatMap(
    ({ changes }) =>
      changes?.review?.(toSend.filter(({ action }) => changes.actions.some(({ name }) => name === action))) ?? [],
  );
  const highRisk = [...reviews, ...toSend].some((each) => each.highRisk);
  const titles = toSend.map(({ title }) => title);
  const warnings: Phrase[] = [
    ...(draft.undoOf ? [] : timingWarnings('text' in request.input ? request.input.text : '', titles)),
    ...reviews.flatMap((review) => review.warnings),
    ...(draft.provenance.unfinished && toSend.length > 0 ? [MORE_MAY_FOLLOW] : []),
    ...draft.steps.flatMap(({ step, inspection }, index) =>
      step.inDoubt && !inspection.inPlace ? inDoubt(index + 1) : [],
    ),
    ...(draft.warnings ?? []),
    ...(draft.leftBehind ?? []),
  ];
  return {
    id,
    kind: draft.undoOf ? 'undo' : 'change',
    requester: draft.author?.requester ?? request.asker.id,
    person: draft.author?.person ?? request.asker.person,
    words: clipBetweenValues(requestText(request), MAX_WORDS_CHARS).toWellFormed(),
    expiresAt: new Date(now() + policy.approval.ttl).toISOString(),
    highRisk,
    needsSecondPerson: needsSecondPerson(highRisk, policy),
    warnings,
    steps,
    leavesBehind: draft.leftBehind?.length,
    state: 'pending',
  };
}
