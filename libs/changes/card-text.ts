// The text of a card, in English and Korean. Every interface that shows a card lays out these same lines.
import { counted, formatInstant, type Language, type Locale, type Phrase } from '#libs/base';
import { formatCount, type Card, type CardStep, type Reply, type Status, type StepState } from '#libs/messages';
import { secondPersonHint } from './approvers.ts';
import { laterOutcome, tookEffect, type LaterOutcome } from './card-state.ts';
import { isLarge, LARGE_PLAN } from './plan-size.ts';

const STATES: Record<Exclude<StepState, 'waiting'>, Phrase> = {
  in_place: { en: 'already in place', ko: '이미 적용되어 있음' },
  applied: { en: 'applied', ko: '적용됨' },
  failed: { en: 'not applied', ko: '적용되지 않음' },
  unknown: { en: 'outcome unknown', ko: '결과를 알 수 없음' },
  not_sent: { en: 'not sent', ko: '보내지 않음' },
  undone: { en: 'undone', ko: '되돌림' },
};

const LIFTED = { en: 'lifted', ko: '해제됨' };

const OUTCOMES: Record<Status | LaterOutcome, Phrase> = {
  working: { en: 'in progress', ko: '진행 중' },
  answered: STATES.in_place,
  clarify: { en: 'stopped', ko: '중단됨' },
  refused: { en: 'refused', ko: '거절됨' },
  failed: STATES.failed,
  awaiting_approval: { en: 'awaiting approval', ko: '승인 대기' },
  applied: STATES.applied,
  partly_applied: { en: 'partly applied', ko: '일부 적용됨' },
  rejected: { en: 'rejected', ko: '거부됨' },
  expired: { en: 'expired', ko: '만료됨' },
  undone: STATES.undone,
  partly_undone: { en: 'partly undone', ko: '일부 되돌림' },
  applied_later: { en: 'applied by a later plan', ko: '이후 계획에서 적용됨' },
  partly_applied_later: { en: 'partly applied by a later plan', ko: '이후 계획에서 일부 적용됨' },
};

const HOURS = LARGE_PLAN.applyWithinMs / 3_600_000;
const IN_WAVES = {
  en: `in waves, as the API quota allows, for up to ${HOURS} hours. It can be stopped at any time`,
  ko: `API 호출 한도에 맞춰 최대 ${HOURS}시간 동안 나누어 보내며, 언제든 중지할 수 있습니다`,
};

/** Names the current state of a change, in a word or two. */
export function outcomeName({ status, cards = [] }: Reply, language: Language): string {
  const outcome = laterOutcome(cards) ?? status;
  return (outcome === 'undone' && wasLifted(cards.flatMap(({ steps }) => steps)) ? LIFTED : OUTCOMES[outcome])[
    language
  ];
}

/** Whether every step that was taken back was lifted at the end of its time. */
const wasLifted = (steps: CardStep[]): boolean => steps.every(({ state, isLifted }) => state !== 'undone' || isLifted);

export function cardHeadline(card: Card, language: Language): string {
  const { state, kind, steps, highRisk, leavesBehind, decidedBy } = card;
  const count = (wanted: StepState): number => steps.filter((step) => step.state === wanted).length;
  const [total, unknown, undone] = [steps.length - count('in_place'), count('unknown'), count('undone')];
  const applied = steps.filter((step) => tookEffect(step) && !step.sentIn).length;
  const later = steps.filter((step) => tookEffect(step) && step.sentIn).length;
  const isResumed = steps.some(({ sentIn }) => sentIn);
  const noun = kind === 'undo' ? { en: 'undo step', ko: '되돌리기' } : { en: 'change', ko: '변경' };
  const all = { en: counted(total, noun.en), ko: `${noun.ko} ${formatCount(total)}건` };
  const doubt =
    unknown > 0
      ? {
          en:
            unknown > 1
              ? ` The outcomes of ${unknown} are unknown: check them.`
              : ' The outcome of one is unknown: check it.',
          ko: ` ${unknown}건은 결과를 알 수 없으니 직접 확인하세요.`,
        }
      : undefined;
  const resumed = {
    en: `It was then planned again, which applied ${later} of ${all.en}.`,
    ko: `이후 다시 계획되어 ${all.ko} 중 ${later}건을 적용했습니다.`,
  };
  const rest = isResumed
    ? { en: resumed.en + (doubt?.en ?? ''), ko: resumed.ko + (doubt?.ko ?? '') }
    : { en: 'Nothing on this card was applied.', ko: '이 카드의 내용은 적용하지 않았습니다.' };
  const then = isResumed ? { en: ` ${rest.en}`, ko: ` ${rest.ko}` } : doubt;

  const done = isLarge(card)
    ? { en: ` ${formatCount(applied)} done.`, ko: ` ${formatCount(applied)}건 완료.` }
    : undefined;

  const inPlace = decidedBy
    ? {
        en: 'That was already in place by its turn, so nothing was sent.',
        ko: '적용할 차례에 이미 그렇게 되어 있어 아무것도 보내지 않았습니다.',
      }
    : {
        en: 'That is already in place, so there is nothing to approve.',
        ko: '이미 그렇게 되어 있어 승인할 내용이 없습니다.',
      };

  const headlines: Record<Card['state'], Phrase> = {
    pending: {
      en: `Approval needed: ${all.en}${highRisk ? ', high risk' : ''}.`,
      ko: `승인이 필요합니다: ${all.ko}${highRisk ? ', 고위험' : ''}.`,
    },
    applying: {
      en: `Approved. Applying ${all.en}…${done?.en ?? ''}`,
      ko: `승인되었습니다. ${all.ko}을 적용하고 있습니다…${done?.ko ?? ''}`,
    },
    applied: total === 0 ? inPlace : { en: `Applied ${all.en}.`, ko: `${all.ko}을 적용했습니다.` },
    partly_applied: {
      en: `Stopped after applying ${formatCount(applied)} of ${all.en}.${then?.en ?? ''}`,
      ko: `${all.ko} 중 ${formatCount(applied)}건을 적용하고 멈췄습니다.${then?.ko ?? ''}`,
    },
    failed: { en: `Stopped. ${rest.en}`, ko: `중단했습니다. ${rest.ko}` },
    rejected: { en: `Rejected. ${rest.en}`, ko: `거부되었습니다. ${rest.ko}` },
    // A plan from a backup may have been decided after the backup was made.
    expired:
      doubt && !isResumed
        ? { en: `Closed with no decision on record.${doubt.en}`, ko: `결정 기록 없이 종료되었습니다.${doubt.ko}` }
        : { en: `Expired with no decision. ${rest.en}`, ko: `결정 없이 만료되었습니다. ${rest.ko}` },
  };
  const left = {
    en: ` Not taken back: ${leavesBehind} of the original changes.`,
    ko: ` 원래 변경 중 ${leavesBehind}건은 되돌리지 못합니다.`,
  };
  const how = wasLifted(steps) ? { en: 'lifted', ko: '해제했습니다' } : { en: 'undone', ko: '되돌렸습니다' };
  const since =
    undone >= applied + later
      ? { en: ` That has since been ${how.en}.`, ko: ` 이후 모두 ${how.ko}.` }
      : { en: ` Since ${how.en}: ${undone} of them.`, ko: ` 이후 ${undone}건을 ${how.ko}.` };
  return headlines[state][language] + (leavesBehind ? left[language] : '') + (undone ? since[language] : '');
}

/** Lists a card's labelled facts, such as its requester. `nameOf` formats an actor such as `slack:U0ALICE`. */
export function cardFacts(
  card: Card,
  { language, timezone }: Locale,
  nameOf = (actor: string) => actor,
): { label: string; value: string }[] {
  const { state, decidedBy, decidedAt, stopped } = card;
  const time = (instant: string): string => `${formatInstant(instant, timezone)} (${timezone})`;
  const standing = card.steps.filter((step) => step.state === 'applied' || step.state === 'unknown');
  const lastEnd = standing
    .flatMap(({ endsAt }) => endsAt ?? [])
    .sort()
    .at(-1);
  const [firstEnd] = card.steps.flatMap((step) => step.extends?.endsAt ?? []).sort();
  const liftsAt =
    state === 'pending'
      ? firstEnd && time(firstEnd) + { en: ', unless this is approved', ko: ', 승인하지 않을 경우' }[language]
      : lastEnd && time(lastEnd) + { en: ', unless extended', ko: ', 연장하지 않을 경우' }[language];
  const anyone = { en: 'any approver', ko: '승인자 누구나' };
  const another = { en: 'an approver other than the requester', ko: '요청자가 아닌 승인자' };
  const facts: [Phrase, string | false | undefined][] = [
    [{ en: 'Requested by', ko: '요청자' }, nameOf(card.requester)],
    [{ en: 'Request', ko: '요청 내용' }, card.words],
    [{ en: 'Needs', ko: '승인 가능' }, state === 'pending' && (card.needsSecondPerson ? another : anyone)[language]],
    [
      { en: 'How', ko: '승인 방법' },
      state === 'pending' && card.needsSecondPerson && secondPersonHint(card)?.[language],
    ],
    [{ en: 'Sending', ko: '전송 방식' }, state === 'pending' && isLarge(card) && IN_WAVES[language]],
    [{ en: 'Deadline', ko: '승인 기한' }, (state === 'pending' || state === 'expired') && time(card.expiresAt)],
    [
      state === 'rejected' ? { en: 'Rejected by', ko: '거부자' } : { en: 'Approved by', ko: '승인자' },
      decidedBy && decidedAt && `${nameOf(decidedBy)}, ${time(decidedAt)}`,
    ],
    [{ en: 'Lifts at', ko: '해제 예정' }, liftsAt],
    [{ en: 'Stopped by', ko: '중지한 사람' }, stopped && `${nameOf(stopped.by)}, ${time(stopped.at)}`],
    [{ en: 'Plan', ko: '계획 ID' }, card.id],
    [{ en: 'Continued in', ko: '이어진 계획' }, card.resumedAs],
    [{ en: 'Undone in', ko: '되돌린 계획' }, card.undoneIn?.join(', ')],
  ];
  return facts.flatMap(([label, value]) => (value ? [{ label: label[language], value }] : []));
}

/** What follows a step's title, such as " (high risk, applied)". */
export function stepMarks(step: CardStep, language: Language): string {
  const marks = [
    step.instance !== 'default' && step.instance,
    step.highRisk && step.state !== 'in_place' && { en: 'high risk', ko: '고위험' }[language],
    step.state !== 'waiting' && (step.isLifted ? LIFTED : STATES[step.state])[language],
  ].filter(Boolean);
  return marks.length > 0 ? ` (${marks.join(', ')})` : '';
}
