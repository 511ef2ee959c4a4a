// What a card says about time limits, and whether its requester may approve it alone.
import type { Phrase } from '#libs/base';
import { endsSoonEnough } from '#libs/changes';
import type { Config } from '#libs/config';
import type { CardStep, Impact } from '#libs/messages';
import type { PlanStep } from '../plan.ts';
import { endOf, startOf } from './change.ts';
import { timedRules } from './limits.ts';
import type { TimedInspection } from './writer.ts';

export interface DraftStep {
  step: PlanStep;
  inspection: TimedInspection;
  impact?: Impact | undefined;
}

const NOT_TIMED = {
  en: 'What is already in place has no time limit from opsgate, and will not be lifted.',
  ko: '이미 적용되어 있는 항목에는 opsgate의 시간 제한이 없어, 자동으로 해제되지 않습니다.',
};

const iso = (at: number): string => new Date(at).toISOString();

export function timedFields({ step, inspection, impact }: DraftStep): Pick<CardStep, 'forMs' | 'extends' | 'impact'> {
  if (inspection.inPlace) return {};
  const change = inspection.timing?.extended?.change;
  const until = step.until === undefined ? undefined : iso(step.until);
  return {
    forMs: step.forMs,
    extends: change && { startedAt: iso(startOf(change)), endsAt: iso(endOf(change)), until },
    impact,
  };
}

/** The warnings about the plan as a whole. */
export function timedWarnings(steps: DraftStep[]): Phrase[] {
  return steps.some(({ step, inspection }) => step.forMs !== undefined && inspection.inPlace) ? [NOT_TIMED] : [];
}

/**
 * Whether every step is a short and narrow mitigation of one zone, or takes back one that `person` could have approved
 * alone. `shown` holds the same steps as the card shows them.
 */
export function mayBeAlone(
  steps: DraftStep[],
  shown: CardStep[],
  { person, policy, now }: { person: string; policy: Config; now: number },
): boolean {
  const toSend = steps.filter(({ inspection }) => !inspection.inPlace);
  const zones = new Set(
    toSend.map(({ step, inspection }) => inspection.preview.zone && step.source + inspection.preview.zone),
  );
  if (policy.approval.secondPerson === 'always' || zones.size !== 1 || zones.has(undefined)) return false;

  const qualifies = ({ step, inspection: { timing, takesBack }, impact }: DraftStep): boolean =>
    takesBack
      ? takesBack.terms.every(({ card }) => card.mayBeAlone && card.person === person)
      : timing !== undefined && timedRules(step)?.aloneIfNarrow === true && !impact?.wide.length;
  return toSend.every(qualifies) && endsSoonEnough(shown, policy, now);
}
