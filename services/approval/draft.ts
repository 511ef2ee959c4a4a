import pMap from 'p-map';
import { refusal, type Phrase } from '#libs/base';
import { checkStep } from '#libs/gate';
import { MAX_ROUNDS, MAX_STEPS, type Card, type Proposal, type Step } from '#libs/messages';
import { catalogs } from '#libs/sources';
import type { Inspection, Run } from '#libs/sources/kit';
import { checked } from './inspection.ts';
import type { Office } from './office.ts';
import type { Plan, PlanStep } from './plan.ts';

const INSPECTIONS_AT_ONCE = 8;

/** The steps of a plan-to-be, each with what reading the source showed. */
export interface Draft extends Pick<Plan, 'provenance' | 'responses' | 'undoOf' | 'covers'> {
  steps: { step: PlanStep; inspection: Inspection }[];
  /** Whose change it is, when that is not the one who asks now. */
  author?: Pick<Card, 'requester' | 'person'>;
  /** About the plan as a whole. */
  warnings?: Phrase[];
  /** For an undo: one line for each original change that it cannot take back. */
  leftBehind?: Phrase[];
}

/** Nothing that query says is taken on trust: every step is checked and read here. */
export async function draftChange(
  office: Office,
  { round, steps, provenance }: Proposal & { steps: Step[] },
  run: Run,
): Promise<Draft> {
  if (round > MAX_ROUNDS) {
    throw refusal('too_many_rounds', {
      en: `One request may ask for approval ${MAX_ROUNDS} times.`,
      ko: `요청 하나는 승인을 ${MAX_ROUNDS}번까지 요청할 수 있습니다.`,
    });
  }
  if (steps.length > MAX_STEPS) {
    throw refusal('too_many_steps', {
      en: `That is ${steps.length} changes, and one plan may hold ${MAX_STEPS}. Nothing of it was applied. Ask for it in parts.`,
      ko: `변경이 ${steps.length}건인데 계획 하나에는 ${MAX_STEPS}건까지 담을 수 있습니다. 적용하지 않았으니 나누어 요청해 주세요.`,
    });
  }

  const valid = steps.map((step) => checkStep(step, { catalogs, policy: office.service.policy }));
  const inspect = async (step: PlanStep, index: number): Promise<Draft['steps'][number]> => ({
    step,
    inspection: await checked(office, step, run).inspect(valid.slice(0, index)),
  });
  const inspected = await pMap(valid, inspect, { concurrency: INSPECTIONS_AT_ONCE });
  // One at a time: a source may turn away writes to one thing that arrive together, also those with no effect.
  for (const { step, inspection } of inspected) await checked(office, step, run).rehearse(inspection);
  return { steps: inspected, provenance, responses: {} };
}
