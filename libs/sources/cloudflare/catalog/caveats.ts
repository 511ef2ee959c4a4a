// Notes that appear under an answer. Both recipes and programs use them.
import type { Phrase } from '#libs/base';
import type { Run } from '#libs/sources/kit';

/** Cloudflare's figures for the latest minutes keep rising for about this long. */
export const UNSETTLED_MINUTES = 5;
/** In a window this short, the minutes whose figures are still rising can change the conclusion. */
const SHORT_WINDOW_MINUTES = 30;

const UNSETTLED: Phrase = {
  en: `The last ${UNSETTLED_MINUTES} minutes are unsettled: their figures may still rise.`,
  ko: `최근 ${UNSETTLED_MINUTES}분은 아직 집계 중이어서 수치가 늘어날 수 있습니다.`,
};

/** The note for an empty list of zones. A token without the Zone Read permission gets an empty list, not an error. */
export const NO_ZONES: Phrase = {
  en: "The Cloudflare token sees no zones. If there should be some, check the token's scope: it needs Zone Read for them.",
  ko: 'Cloudflare 토큰으로 조회되는 존이 없습니다. 존이 있어야 한다면 토큰 범위(Zone Read 권한)를 확인해 주세요.',
};

/**
 * Adds a note if the window includes minutes whose figures may still rise, and marks a short window as incomplete.
 * `from` and `to` are ISO times or epoch milliseconds.
 */
export function markUnsettled(run: Run, { from, to }: Record<'from' | 'to', string | number>): void {
  const secondsAgo = (time: string | number): number =>
    Math.floor((Date.parse(run.asOf) - new Date(time).getTime()) / 1000);
  if (secondsAgo(to) >= UNSETTLED_MINUTES * 60) return;
  run[secondsAgo(from) <= SHORT_WINDOW_MINUTES * 60 ? 'incomplete' : 'notice'](UNSETTLED);
}
