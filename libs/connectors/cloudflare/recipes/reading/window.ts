import type { Run } from '#libs/source';
import type { Window } from '#libs/time';

/** A window that needs more slices is sent whole, and so refused with the plan's limit. */
const MAX_SLICES = 93;
const UNSETTLED_MINUTES = 5;
/** In a window this short the unsettled minutes weigh enough to mislead. */
const SHORT_WINDOW_MINUTES = 30;

export function minutesOf({ from, to }: Window): number {
  return (Date.parse(to) - Date.parse(from)) / 60_000;
}

export function instantOf(epochMs: number): string {
  return new Date(epochMs).toISOString().replace('.000', '');
}

export function timeFilter({ from, to }: Window): object {
  return { datetime_geq: from, datetime_lt: to };
}

/** Cut from the end, so that the odd piece is the oldest and the unsettled minutes sit in a whole slice. */
export function slicesOf(window: Window, seconds: number): Window[] {
  const length = Math.ceil((minutesOf(window) * 60) / seconds);
  if (length <= 1 || length > MAX_SLICES) return [window];
  const back = (slices: number): string =>
    slices === length ? window.from : instantOf(Date.parse(window.to) - slices * seconds * 1000);
  return Array.from({ length }, (_, index) => ({ from: back(index + 1), to: back(index) })).reverse();
}

export function markUnsettled(run: Run, window: Window): void {
  if (minutesOf({ from: window.to, to: run.asOf }) >= UNSETTLED_MINUTES) return;
  const warning = {
    en: `The last ${UNSETTLED_MINUTES} minutes are unsettled: their figures may still rise.`,
    ko: `최근 ${UNSETTLED_MINUTES}분은 아직 집계 중이어서 수치가 늘어날 수 있습니다.`,
  };
  if (minutesOf(window) <= SHORT_WINDOW_MINUTES) run.incomplete(warning);
  else run.notice(warning);
}
