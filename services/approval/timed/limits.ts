// How far a timed change can be extended.
import { formatDuration, refusal } from '#libs/base';
import type { Step } from '#libs/messages';
import { catalogs } from '#libs/sources';
import type { Action } from '#libs/sources/kit';
import type { PlanStep } from '../plan.ts';
import { startOf, type TimedChange } from './change.ts';

export const MAX_EXTENSIONS = 100;

export const ENDED = {
  en: 'That change has already ended, or someone has altered it, so there is nothing to extend. To have it back, ask for it again.',
  ko: '그 조치는 이미 끝났거나 누군가 바꾸어 연장할 수 없습니다. 다시 적용하려면 새로 요청하세요.',
};
const TOO_OFTEN = {
  en: `A change can be extended ${MAX_EXTENSIONS} times. Ask for it permanently, or undo it and ask again.`,
  ko: `조치는 ${MAX_EXTENSIONS}번까지 연장할 수 있습니다. 영구 적용을 요청하거나, 되돌린 뒤 다시 요청하세요.`,
};

/** What the catalog says about time limits on a step's action. */
export function timedRules({ source, action }: Pick<Step, 'source' | 'action'>): Action['timed'] {
  return catalogs.find(({ name }) => name === source)?.changes?.actions.find(({ name }) => name === action)?.timed;
}

/** When a step that is sent at `sentAt` asks to end. Null if it has no time limit. */
export const endAskedBy = ({ forMs, until }: PlanStep, sentAt: number): number | null =>
  forMs === undefined ? null : (until ?? sentAt + forMs);

export function requireRoomToExtend(change: TimedChange, step: PlanStep, now: number): void {
  const end = endAskedBy(step, now);
  if (end !== null && change.terms.length > MAX_EXTENSIONS) throw refusal('extended_too_often', TOO_OFTEN);
  const lapsesAfterMs = timedRules(step)?.lapsesAfterMs;
  if (lapsesAfterMs === undefined || (end ?? Infinity) <= startOf(change) + lapsesAfterMs) return;
  throw refusal('lapses_sooner', {
    en: `This ends by itself ${formatDuration(lapsesAfterMs, 'en')} after it was turned on, so it cannot be extended that far. Undo it, and then ask for it again.`,
    ko: `이 조치는 켠 지 ${formatDuration(lapsesAfterMs, 'ko')} 뒤에 저절로 끝나므로 그만큼 연장할 수 없습니다. 되돌린 뒤 다시 요청하세요.`,
  });
}
