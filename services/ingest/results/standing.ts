// The steps of earlier changes that still stand, and so can be undone.
import type { Language } from '#libs/base';
import type { ActiveChange, CardStep, Reply, Request, StepId } from '#libs/messages';

export interface StandingStep
  extends
    Pick<ActiveChange, 'request' | 'step' | 'action' | 'title' | 'zone'>,
    Partial<Pick<CardStep, 'before' | 'after'>> {
  /** Present if the step has a time limit. */
  endsAt?: string;
}

export const stepName = ({ planId, index }: StepId): string => `${planId}:${index}`;

/** The steps of a reply that took effect, or may have. A timed one may since have been lifted or extended. */
export function stepsInEffect({ request, cards = [] }: Reply): (StandingStep & Pick<CardStep, 'forMs'>)[] {
  return cards.flatMap(({ id: planId, steps }) =>
    steps.flatMap((shown, index) =>
      shown.state === 'applied' || shown.state === 'unknown'
        ? { ...shown, request, step: shown.retries ?? { planId, index } }
        : [],
    ),
  );
}

/**
 * Lists what stands of these changes, and every active change, newest first. Only the list of active changes says
 * whether a timed step stands.
 */
export function standingSteps(changes: Reply[], active: ActiveChange[]): StandingStep[] {
  const untimed = changes.flatMap(stepsInEffect).filter(({ forMs }) => forMs === undefined);
  // A step that was planned again is on the cards of two requests.
  const distinct = new Map([...untimed, ...active].map((each) => [stepName(each.step), each]));
  const askedAt = ({ request }: { request: Request }): number => Date.parse(request.asOf);
  return [...distinct.values()].sort((a, b) => askedAt(b) - askedAt(a));
}

/** Names some steps in one line, by the first of them. */
export function titleOf([first, ...more]: Pick<StandingStep, 'title'>[], language: Language): string {
  return `${first?.title[language]}${more.length > 0 ? ` (+${more.length})` : ''}`;
}
