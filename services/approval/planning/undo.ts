// Drafts the undo of a change from what was stored when each of its steps was applied.
import { OpsError, type Phrase } from '#libs/base';
import { isLarge } from '#libs/changes';
import { MAX_STEPS, type CardStep, type StepId } from '#libs/messages';
import type { Run, UndoArgs } from '#libs/sources/kit';
import { checkedStep, type StepCheckDeps } from '../checked-step.ts';
import { isDone, type StoredPlan, type PlanStep } from '../plan.ts';
import { mayHaveEffect, firstPlannedAt, type Lineage } from '../storage/lineage.ts';
import type { PlanStore } from '../storage/store.ts';
import { unrelatedBatches } from './batches.ts';
import type { Draft } from './draft.ts';

/** Matches the error codes that any source uses for an outage or an exhausted quota. */
const TRANSIENT_CODE = /^rate_limited$|_(?:unavailable|timeout)$/;

/** The most lines of a refusal. It has room for every step of a program's plan. */
const MAX_LINES = MAX_STEPS + 2;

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

/** A step as its card showed it, and the step that would undo it. */
interface Candidate {
  shown: CardStep;
  step?: PlanStep;
}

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

  const candidates = await notTakenBack(deps.store, stepsToUndo(plans, only).reverse());
  const sharing = isLarge({ steps: candidates }) ? 'card' : undefined;

  /** Returns the step with its inspection, or why it stays. */
  async function inspect({ shown, step }: Candidate, earlier: PlanStep[]): Promise<Draft['steps'][number] | Phrase> {
    const stays = (why: Phrase): Phrase => ({
      en: `Stays: ${shown.title.en}. ${why.en}`,
      ko: `그대로 둠: ${shown.title.ko}. ${why.ko}`,
    });
    if (shown.irreversible || !step) return stays(shown.irreversible ?? MESSAGES.unknown);
    try {
      const operation = checkedStep(deps, step, run, sharing);
      const inspection = await operation.inspect(earlier);
      await operation.rehearse(inspection);
      return { step, inspection };
    } catch (error) {
      if (!(error instanceof OpsError)) throw error;
      if (error.retryable || TRANSIENT_CODE.test(error.code)) throw cannotRead([error.phrase]);
      isAnyUnread ||= error.failure !== 'refused';
      return stays(error.phrase);
    }
  }

  // Whether a step can be undone depends on the undo's earlier steps, but only on those that share a target with it.
  for (const batch of unrelatedBatches(deps.writers, candidates)) {
    const earlier = steps.map(({ step }) => step);
    for (const found of await Promise.all(batch.map((candidate) => inspect(candidate, earlier)))) {
      if ('step' in found) steps.push(found);
      else leftBehind.push(found);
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
 * Leaves out the steps that another plan has already undone. A claim on a step is no proof, since a plan claims a step
 * before it sends the write.
 */
async function notTakenBack(store: PlanStore, candidates: Candidate[]): Promise<Candidate[]> {
  const claimants = await Promise.all(candidates.map(async ({ step }) => step?.undoes && store.claimant(step.undoes)));
  const takenBack = new Set<string>();
  for (const id of new Set(claimants)) {
    const undo = id === undefined ? undefined : await store.read(id);
    for (const [index, { undoes }] of undo?.steps.entries() ?? [])
      if (undoes && isDone(undo?.attempts[index])) takenBack.add(stepName(undoes));
  }
  return candidates.filter(({ step }) => !step?.undoes || !takenBack.has(stepName(step.undoes)));
}

const cannotRead = (causes: Phrase[]): OpsError =>
  new OpsError(joined([MESSAGES.unread, ...causes]), { code: 'undo_unread' });

function joined(all: Phrase[]): Phrase {
  const more = all.length - MAX_LINES;
  const lines = more > 0 ? [...all.slice(0, MAX_LINES), { en: `And ${more} more.`, ko: `외 ${more}건.` }] : all;
  return { en: lines.map(({ en }) => en).join('\n'), ko: lines.map(({ ko }) => ko).join('\n') };
}

const stepName = ({ planId, index }: StepId): string => `${planId}:${index}`;

/**
 * Lists the steps that may have taken effect, oldest first. A step gets an undo `step` if it certainly did, or if it is
 * timed, since its record can then find out.
 */
function stepsToUndo(plans: StoredPlan[], only?: StepId[]): Candidate[] {
  // Keyed by where a step was first planned, so that an unknown outcome is replaced if a resume applied the step.
  const found = new Map<string, Candidate>();
  const meant = only && new Set(only.map(stepName));
  for (const plan of plans) {
    for (const [index, { source, instance, action, args }] of plan.steps.entries()) {
      const [shown, attempt] = [plan.card.steps[index], plan.attempts[index]];
      const origin = stepName(firstPlannedAt(plan, index));
      if (meant && !meant.has(origin)) continue;
      if (shown && attempt?.state === 'unknown' && !found.has(origin)) found.set(origin, { shown });
      if (!shown || (attempt?.state !== 'applied' && attempt?.state !== 'unknown') || !attempt.inspection) continue;
      const undoing: UndoArgs = { args, ...attempt.inspection, proof: 'proof' in attempt ? attempt.proof : undefined };
      const undoes = { planId: plan.card.id, index };
      found.set(origin, { shown, step: { source, instance, action, args: undoing, undoes } });
    }
  }
  return [...found.values()];
}
