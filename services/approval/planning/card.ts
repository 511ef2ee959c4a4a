// Builds the card of a new plan: all that an approver sees before deciding.
import { clipBetweenValues, type Phrase } from '#libs/base';
import { isLarge, LARGE_PLAN, needsSecondPerson } from '#libs/changes';
import { requestText, type Card, type CardStep, type Request } from '#libs/messages';
import type { Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';
import { timingWarnings } from '#libs/understanding';
import { mayBeAlone, timedFields, timedWarnings } from '../timed/card.ts';
import type { Draft } from './draft.ts';

const MAX_WORDS_CHARS = 2_000;

const MORE_MAY_FOLLOW = {
  en: 'The program needs the result of these changes to go on, so another card may follow.',
  ko: '프로그램이 이 변경의 결과를 받아야 계속할 수 있어, 카드가 더 이어질 수 있습니다.',
};

const inDoubt = (step: number): Phrase => ({
  en: `Step ${step} was sent before, and its outcome is unknown. Check first, or it may be done twice.`,
  ko: `${step}단계는 이전에 보냈으나 결과를 알 수 없습니다. 두 번 적용될 수 있으니 먼저 확인하세요.`,
});

export function buildCard(
  { policy, now }: Pick<Service, 'policy' | 'now'>,
  request: Request,
  draft: Draft,
  id: string,
): Card {
  const steps = draft.steps.map((drafted): CardStep => {
    const { action, instance, undoes, retries } = drafted.step;
    const { preview, inPlace } = drafted.inspection;
    const state = inPlace ? 'in_place' : 'waiting';
    return { ...preview, ...timedFields(drafted), action, instance, undoes, retries, state };
  });
  const toSend = steps.filter(({ state }) => state === 'waiting');
  const reviews = catalogs.flatMap(
    ({ changes }) =>
      changes?.review?.(toSend.filter(({ action }) => changes.actions.some(({ name }) => name === action))) ?? [],
  );
  const isRiskyAsWhole = isLarge(draft) || reviews.some((review) => review.highRisk);
  const highRisk = isRiskyAsWhole || toSend.some((step) => step.highRisk);
  const person = draft.author?.person ?? request.asker.person;
  const isException = !isRiskyAsWhole && mayBeAlone(draft.steps, steps, { person, policy, now: now() });
  const isTimed = draft.steps.every(({ step }) => step.forMs !== undefined);
  const titles = toSend.map(({ title }) => title);
  const warnings: Phrase[] = [
    ...(draft.undoOf ? [] : timingWarnings('text' in request.input ? request.input.text : '', titles, isTimed)),
    ...timedWarnings(draft.steps),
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
    person,
    words: clipBetweenValues(requestText(request), MAX_WORDS_CHARS).toWellFormed(),
    expiresAt: new Date(now() + Math.max(policy.approval.ttl, isLarge(draft) ? LARGE_PLAN.cardMs : 0)).toISOString(),
    highRisk,
    needsSecondPerson: needsSecondPerson(highRisk, policy) && !isException,
    mayBeAlone: isException || undefined,
    warnings,
    steps,
    leavesBehind: draft.leftBehind?.length,
    state: 'pending',
  };
}
