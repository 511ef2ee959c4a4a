// Drafts the undo of a change from what was stored when each of its steps was applied.
import { isDeepStrictEqual } from 'node:util';
import { OpsError, type Phrase } from '#libs/base';
import type { CardStep, StepId } from '#libs/messages';
import type { Run, UndoArgs } from '#libs/sources/kit';
import { checkedStep, type StepCheckDeps } from '../checked-step.ts';
import { isDone, type StoredPlan, type PlanStep } from '../plan.ts';
import { mayHaveEffect, firstPlannedAt, type Lineage } from '../storage/lineage.ts';
import type { PlanStore } from '../storage/store.ts';
import type { Draft } from './draft.ts';

/** Matches the error codes that any source uses for an outage or an exhausted quota. */
const TRANSIENT_CODE = /^rate_limited$|_(?:unavailable|timeout)$/;

const MESSAGES = {
  nothing: { en: 'There is nothing to undo.', ko: '되돌릴 내용이 없습니다.' },
  allStays: { en: 'Nothing of it can be undone.', ko: '되돌릴 수 있는 변경이 없습니다.' },
  unread: {
    en: 'The undo could not be planned, so the change still stands. Ask for the undo again later.',
    ko: '되돌리기를 계획하지 못해 변경이 그대로 남아 있습니다. 나중에 되돌리기를 다시 요청하세요.',
  },
  unknown: { en: 'It is not known whether it was applied.', ko: '적용 여부를 알 수 없습니다.' },
  older: {
    en: 'Stays: whatever the first request applied. It is more than 7 days old.',
    ko: '그대로 둠: 첫 요청에서 적용한 내용. 7일이 지났습니다.',
  },
};

/** Drafts the undo steps, newest first. A step that cannot be undone is named on the card, and the rest go ahead. */
export async function draftUndo(
  deps: StepCheckDeps & { store: PlanStore },
  { plans, isWhole }: Lineage,
  run: Run,
  only?: StepId[],
): Promise<Pick<Draft, 'steps' | 'leftBehind' | 'covers'>> {
  const steps: Draft['steps'] = [];
  const leftBehind: Phrase[] = [];
  let isAnyUnread = false;

  for (const { shown, step } of stepsToUndo(plans, only).reverse()) {
    const leave = (why: Phrase): number =>
      leftBehind.push({ en: `Stays: ${shown.title.en}. ${why.en}`, ko: `그대로 둠: ${shown.title.ko}. ${why.ko}` });
    if (shown.irreversible || !step?.undoes) leave(shown.irreversible ?? MESSAGES.unknown);
    else if (!(await isTakenBack(deps.store, step.undoes))) {
      try {
        const operation = checkedStep(deps, step, run);
        const inspection = await operation.inspect(steps.map((earlier) => earlier.step));
        await operation.rehearse(inspection);
        steps.push({ step, inspection });
      } catch (error) {
        if (!(error instanceof OpsError)) throw error;
        if (error.retryable || TRANSIENT_CODE.test(error.code)) throw cannotRead([error.phrase]);
        isAnyUnread ||= error.failure !== 'refused';
        leave(error.phrase);
      }
    }
  }
  if (!isWhole && !only) leftBehind.push(MESSAGES.older);
  const covers = Object.fromEntries(plans.filter(mayHaveEffect).map(({ card, request }) => [card.id, request.id]));
  if (steps.length > 0) return { steps, leftBehind, covers };
  if (isAnyUnread) throw cannotRead(leftBehind);
  const lines = leftBehind.length > 0 ? [MESSAGES.allStays, ...leftBehind] : [MESSAGES.nothing];
  throw new OpsError(joined(lines), { code: 'nothing_to_undo', failure: 'refused' });
}

/**
 * Whether another plan has already undone this step. A claim on the step is no proof, since a plan claims a step before
 * it sends the write.
 */
async function isTakenBack(store: PlanStore, original: StepId): Promise<boolean> {
  const claimant = await store.claimant(original);
  const undo = claimant === undefined ? undefined : await store.read(claimant);
  const index = undo?.steps.findIndex(({ undoes }) => isDeepStrictEqual(undoes, original)) ?? -1;
  return isDone(undo?.attempts[index]);
}

const cannotRead = (causes: Phrase[]): OpsError =>
  new OpsError(joined([MESSAGES.unread, ...causes]), { code: 'undo_unread' });

function joined(lines: Phrase[]): Phrase {
  return { en: lines.map(({ en }) => en).join('\n'), ko: lines.map(({ ko }) => ko).join('\n') };
}

const stepName = ({ planId, index }: StepId): string => `${planId}:${index}`;

/** Lists the steps that may have taken effect, oldest first. Only a step that certainly did gets an undo `step`. */
function stepsToUndo(plans: StoredPlan[], only?: StepId[]): { shown: CardStep; step?: PlanStep }[] {
  // Keyed by where a step was first planned, so that an unknown outcome is replaced if a resume applied the step.
  const found = new Map<string, { shown: CardStep; step?: PlanStep }>();
  const meant = only && new Set(only.map(stepName));
  for (const plan of plans) {
    for (const [index, { source, instance, action, args }] of plan.steps.entries()) {
      const [shown, attempt] = [plan.card.steps[index], plan.attempts[index]];
      const origin = stepName(firstPlannedAt(plan, index));
      if (meant && !meant.has(origin)) continue;
      if (shown && attempt?.state === 'unknown' && !found.has(origin)) found.set(origin, { shown });
      if (!shown || attempt?.state !== 'applied') continue;
      const undoing: UndoArgs = { args, ...attempt.inspection, proof: attempt.proof };
      const undoes = { planId: plan.card.id, index };
      found.set(origin, { shown, step: { source, instance, action, args: undoing, undoes } });
    }
  }
  return [...found.values()];
}
