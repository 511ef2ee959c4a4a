// Finds the steps of a request to extend. They come from the records of the timed changes, never from the request.
import { refusal } from '#libs/base';
import { TimeLimit, type Revisit, type StepId } from '#libs/messages';
import type { PlanStep, StoredPlan } from '../plan.ts';
import { endOf, type TimedChange } from './change.ts';
import { ENDED } from './limits.ts';
import type { NewsStore } from './news-store.ts';
import type { TimedStore } from './store.ts';

const REASONS = {
  untimed: {
    en: 'That request applied nothing with a time limit, so there is nothing to extend.',
    ko: '그 요청에서 시간 제한을 두고 적용한 것이 없어 연장할 수 없습니다.',
  },
  permanent: {
    en: 'That change has been made permanent, so there is nothing to extend.',
    ko: '그 조치는 영구 적용으로 바뀌어 연장할 필요가 없습니다.',
  },
  bounds: {
    en: 'An extension is at least 1 minute, and the new end must be within 7 days from now. Nothing was changed.',
    ko: '연장은 1분 이상이어야 하고, 새 종료 시각은 지금부터 7일 이내여야 합니다. 아무것도 변경하지 않았습니다.',
  },
};

export interface ExtendingDeps {
  timed: TimedStore;
  news: NewsStore;
  now: () => number;
}

const isSameStep = (one: StepId, other: StepId): boolean => one.planId === other.planId && one.index === other.index;

/** `plans` are those of the request to extend. Each step repeats the change as it was last asked for, with a new end. */
export async function stepsToExtend(
  { timed, news, now }: ExtendingDeps,
  plans: StoredPlan[],
  { byMs, steps: meant }: Pick<Revisit, 'byMs' | 'steps'>,
): Promise<PlanStep[]> {
  const ids = await Promise.all(plans.map(async ({ card }) => (await news.read(card.id)).changeIds));
  const found = await Promise.all([...new Set(ids.flat())].sort().map((id) => timed.read(id)));
  const isMeant = ({ terms }: TimedChange): boolean =>
    !meant || terms.some(({ id, retries = id }) => meant.some((step) => isSameStep(step, retries)));
  const changes = found.flatMap((read) => read?.change ?? []).filter(isMeant);
  const standing = changes.filter(({ end }) => !end);
  if (changes.length === 0) throw refusal('not_timed', REASONS.untimed);
  if (standing.length === 0)
    throw refusal('ended', changes.some(({ end }) => end?.how === 'permanent') ? REASONS.permanent : ENDED);

  return standing.map((change) => {
    const timedTerms = change.terms.filter(({ endsAt }) => endsAt !== null);
    const { source, instance, action, args, forMs } = (timedTerms.at(-1) ?? change.terms[0]).step;
    const from = Math.max(endOf(change), now());
    const roomMs = now() + (TimeLimit.maxValue ?? 0) - from;
    const extraMs = byMs ?? Math.min(forMs ?? 0, roomMs);
    if (!TimeLimit.safeParse(extraMs).success || extraMs > roomMs) throw refusal('time_limit', REASONS.bounds);
    return { source, instance, action, args, forMs: extraMs, until: from + extraMs };
  });
}
