// A draft is a plan before it is stored: its steps, each checked and compared with the source's current state.
import pMap from 'p-map';
import { refusal, type Phrase } from '#libs/base';
import { isLarge, LARGE_PLAN } from '#libs/changes';
import { checkStep } from '#libs/gate';
import { formatCount, MAX_ROUNDS, MAX_STEPS, type Card, type Impact, type Proposal, type Step } from '#libs/messages';
import { catalogs } from '#libs/sources';
import type { Run } from '#libs/sources/kit';
import { checkedStep, type StepCheckDeps } from '../checked-step.ts';
import type { Plan, PlanStep } from '../plan.ts';
import type { DraftStep } from '../timed/card.ts';
import { STEPS_AT_ONCE, unrelatedBatches } from './batches.ts';

export interface Draft extends Pick<Plan, 'provenance' | 'responses' | 'undoOf' | 'covers'> {
  steps: DraftStep[];
  /** Who first asked for the change, if someone else is resuming it. */
  author?: Pick<Card, 'requester' | 'person'>;
  /** Warnings about the plan as a whole. */
  warnings?: Phrase[];
  /** For an undo: one line for each original change that it cannot take back. */
  leftBehind?: Phrase[];
}

/**
 * Drafts the plan for proposed steps. The query service runs untrusted programs, so every step is checked again here.
 */
export async function draftChange(
  deps: StepCheckDeps,
  { round, steps, provenance }: Proposal & { steps: Step[] },
  run: Run,
): Promise<Draft> {
  if (round > MAX_ROUNDS) {
    throw refusal('too_many_rounds', {
      en: `One request may ask for approval ${MAX_ROUNDS} times.`,
      ko: `요청 하나는 승인을 ${MAX_ROUNDS}번까지 요청할 수 있습니다.`,
    });
  }
  const maxSteps = provenance.route === 'recipe' && !provenance.journal ? LARGE_PLAN.maxSteps : MAX_STEPS;
  if (steps.length > maxSteps) {
    const [count, most] = [formatCount(steps.length), formatCount(maxSteps)];
    throw refusal('too_many_steps', {
      en: `That is ${count} changes, and one plan may hold ${most}. Nothing of it was applied. Ask for it in parts.`,
      ko: `변경이 ${count}건인데 계획 하나에는 ${most}건까지 담을 수 있습니다. 적용하지 않았으니 나누어 요청해 주세요.`,
    });
  }

  const valid = steps.map((step) => checkStep(step, { catalogs, policy: deps.policy }));
  const sharing = isLarge({ steps }) ? 'card' : undefined;
  const inspect = async (step: PlanStep, index: number): Promise<Draft['steps'][number]> => ({
    step,
    inspection: await checkedStep(deps, step, run, sharing).inspect(valid.slice(0, index)),
  });
  async function inspectAndRehearse(): Promise<Draft['steps']> {
    const inspected = await pMap(valid, inspect, { concurrency: STEPS_AT_ONCE });
    // A source may refuse concurrent writes to one thing, even as dry runs.
    for (const batch of unrelatedBatches(deps.writers, inspected))
      await Promise.all(batch.map(({ step, inspection }) => checkedStep(deps, step, run).rehearse(inspection)));
    return inspected;
  }
  const readImpact = async (step: PlanStep, index: number): Promise<Impact | undefined> =>
    checkedStep(deps, step, run, sharing).impact?.(valid.slice(0, index));
  const [inspected, impacts] = await Promise.all([
    inspectAndRehearse(),
    pMap(valid, readImpact, { concurrency: STEPS_AT_ONCE }),
  ]);
  return { steps: inspected.map((one, index) => ({ ...one, impact: impacts[index] })), provenance, responses: {} };
}
