// How often a card is updated while its plan is applied.
import { MAX_STEPS } from '#libs/messages';
import type { StoredPlan } from '../plan.ts';
import type { ApplyingDeps } from './execution.ts';

export interface Progress {
  report(): Promise<void>;
  reportIfDue(): Promise<void>;
}

/** A report holds the whole card. A larger card is reported less often, so that its reports cost no more per second. */
export const scaledToSize = (ms: number, { steps }: StoredPlan): number => ms * Math.ceil(steps.length / MAX_STEPS);

export function openProgress(deps: Pick<ApplyingDeps, 'report' | 'now' | 'timings'>, plan: StoredPlan): Progress {
  let reportedAt = 0;

  async function report(): Promise<void> {
    await deps.report(plan);
    reportedAt = deps.now();
  }

  return {
    report,
    async reportIfDue() {
      if (deps.now() - reportedAt > scaledToSize(deps.timings.approval.progressMs, plan)) await report();
    },
  };
}
