import { offersOf } from '#libs/approvals';
import { OpsError, refusal } from '#libs/errors';
import type { Phrase } from '#libs/language';
import type { CardStep, Proposal, Request } from '#libs/messages';
import type { Run, Undoing } from '#libs/source';
import { draftChange, type Draft } from './draft.ts';
import { checked } from './inspection.ts';
import type { Office } from './office.ts';
import { cardOf, isDone, responsesOf, type Dossier, type PlanStep } from './plan.ts';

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
  undone: {
    en: 'What that request applied has been undone, so it cannot go on. Ask for the change again.',
    ko: '그 요청에서 적용한 내용을 되돌렸으므로 이어서 진행할 수 없습니다. 변경을 새로 요청하세요.',
  },
  nothing: { en: 'There is nothing to undo.', ko: '되돌릴 내용이 없습니다.' },
  undoOfUndo: {
    en: 'An undo cannot be undone. Ask for the change again.',
    ko: '되돌리기는 다시 되돌릴 수 없습니다. 변경을 새로 요청하세요.',
  },
  unknown: { en: 'It is not known whether it was applied.', ko: '적용 여부를 알 수 없습니다.' },
};

/** Drafts the undo of an earlier request, or what it left undone, from this service's own records. */
export async function draftRevisit(
  office: Office,
  proposal: Proposal,
  { id, to }: NonNullable<Request['revisits']>,
  run: Run,
): Promise<Draft> {
  const rounds = await office.store.roundsOf(id);
  const last = rounds.at(-1);
  if (!last) throw refusal('nothing_stored', REASONS.gone);
  const cards = rounds.map(cardOf);
  if (cards.some(({ state }) => state === 'pending' || state === 'applying')) throw refusal('still_open', REASONS.open);

  if (to === 'undo') {
    if (last.undoOf) throw refusal('undo_of_undo', REASONS.undoOfUndo);
    return { ...(await draftUndo(office, rounds, run)), provenance: proposal.provenance, responses: {}, undoOf: id };
  }
  if (!offersOf(cards).resume) throw refusal('finished', REASONS.finished);

  // The change stays its author's, so that planning it again is no way round a second person.
  const author = last.card;
  if (last.undoOf) return { ...(await draftRevisit(office, proposal, { id: last.undoOf, to: 'undo' }, run)), author };
  return { ...(await draftRest(office, proposal, rounds, last, run)), author };
}

async function draftRest(
  office: Office,
  proposal: Proposal,
  rounds: Dossier[],
  last: Dossier,
  run: Run,
): Promise<Draft> {
  const { evidence } = last.provenance;
  // The program goes on from all that it has read, and its answer goes to whoever asks now.
  for (const { source, outcome } of evidence.calls) if (outcome !== 'refused') run.requireGrant(source);

  for (const { step } of rounds.flatMap(undoStepsOf)) {
    if (step?.undoes && (await office.store.isClaimed(step.undoes))) throw refusal('undone', REASONS.undone);
  }
  const steps: PlanStep[] = [];
  for (const [index, step] of last.steps.entries()) {
    const attempt = last.attempts[index];
    if (isDone(attempt)) continue;
    const retries = step.retries ?? { planId: last.card.id, index };
    if (await office.store.isClaimed(retries)) throw refusal('resumed', REASONS.resumed);
    steps.push({ ...step, retries, inDoubt: step.inDoubt || attempt?.state === 'unknown' });
  }
  const provenance = { ...last.provenance, evidence: { ...evidence, modelCalls: 0, tokens: 0 } };
  return { ...(await draftChange(office, { ...proposal, steps, provenance }, run)), responses: responsesOf(last) };
}

/** Newest step first. One that cannot be taken back is named on the card, and the rest go ahead. */
async function draftUndo(office: Office, rounds: Dossier[], run: Run): Promise<Pick<Draft, 'steps' | 'leftBehind'>> {
  const steps: Draft['steps'] = [];
  const leftBehind: Phrase[] = [];

  for (const { shown, step } of rounds.flatMap(undoStepsOf).reverse()) {
    const leave = (why: Phrase): number =>
      leftBehind.push({ en: `Stays: ${shown.title.en}. ${why.en}`, ko: `그대로 둠: ${shown.title.ko}. ${why.ko}` });
    if (shown.irreversible || !step?.undoes) leave(shown.irreversible ?? REASONS.unknown);
    else if (!(await office.store.isClaimed(step.undoes))) {
      try {
        const operation = checked(office, step, run);
        const inspection = await operation.inspect(steps.map((earlier) => earlier.step));
        await operation.rehearse(inspection);
        steps.push({ step, inspection });
      } catch (error) {
        if (!(error instanceof OpsError) || error.retryable) throw error;
        leave(error.phrase);
      }
    }
  }
  if (steps.length > 0) return { steps, leftBehind };
  const lines = [REASONS.nothing, ...leftBehind];
  throw refusal('nothing_to_undo', {
    en: lines.map(({ en }) => en).join('\n'),
    ko: lines.map(({ ko }) => ko).join('\n'),
  });
}

/** The steps of a plan that may have taken effect. Only one that certainly did has an undo step. */
function undoStepsOf({ card, steps, attempts }: Dossier): { shown: CardStep; step?: PlanStep }[] {
  return steps.flatMap(({ source, instance, action, args }, index) => {
    const [shown, attempt] = [card.steps[index], attempts[index]];
    if (shown && attempt?.state === 'unknown') return [{ shown }];
    if (!shown || attempt?.state !== 'applied') return [];
    const undoing: Undoing = { args, ...attempt.inspection, proof: attempt.proof };
    return [{ shown, step: { source, instance, action, args: undoing, undoes: { planId: card.id, index } } }];
  });
}
