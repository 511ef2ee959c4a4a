import type { Window } from '#libs/base';
import { isoFromMillis } from '#libs/sources/kit';

export const DAY_SECONDS = 86_400;
/**
 * The most slices for one window. A window that needs more is sent whole, and Cloudflare's refusal states its limit.
 */
const MAX_SLICES = 93;

export function windowMinutes({ from, to }: Window): number {
  return (Date.parse(to) - Date.parse(from)) / 60_000;
}

export function timeFilter({ from, to }: Window): object {
  return { datetime_geq: from, datetime_lt: to };
}

export function windowSeconds(window: Window): number {
  return windowMinutes(window) * 60;
}

/** Builds a filter by date, for a window that starts and ends at midnight UTC. */
export function dateFilter({ from, to }: Window): object {
  return { date_geq: from.slice(0, 10), date_lt: to.slice(0, 10) };
}

/**
 * Splits a window into slices of `seconds` each, working back from the end. Any shorter slice is thus the oldest, and
 * the latest minutes, whose figures may still rise, fall in a full-length slice.
 */
export function splitWindow(window: Window, seconds: number): Window[] {
  const length = Math.ceil((windowMinutes(window) * 60) / seconds);
  if (length <= 1 || length > MAX_SLICES) return [window];
  const back = (slices: number): string =>
    slices === length ? window.from : isoFromMillis(Date.parse(window.to) - slices * seconds * 1000);
  return Array.from({ length }, (_, index) => ({ from: back(index + 1), to: back(index) })).reverse();
}
