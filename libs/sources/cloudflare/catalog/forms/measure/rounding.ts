// Moves a window to the whole hours or UTC days in which Cloudflare keeps its totals.
import { DateTime } from 'luxon';
import type { Clock, Window } from '#libs/base';
import { isoFromMillis } from '#libs/sources/kit';
import { DAY_SECONDS, windowSeconds } from '../../analytics/window.ts';

export const DAY_MS = DAY_SECONDS * 1000;
export const HOUR_MS = 3_600_000;
/** From this length on, moving each end of a window to midnight UTC still gives about the period that was asked for. */
const LONG_DAYS = 7;

function isLong(window: Window): boolean {
  return windowSeconds(window) >= LONG_DAYS * DAY_SECONDS;
}

/** Whether whole days are a fair stand-in for the window. The two sides of a comparison can lose their last hours. */
export function suitsDays(window: Window, { timezone }: Clock, isCompared: boolean): boolean {
  const [startsDay, endsDay] = [window.from, window.to].map((end) => dateStartedBy(end, timezone) !== undefined);
  return isLong(window) || (!!startsDay && (!!endsDay || (isCompared && windowSeconds(window) >= 2 * DAY_SECONDS)));
}

/** Returns the date that begins at this instant, if the instant is midnight in the asker's time zone or in UTC. */
function dateStartedBy(instant: string, timezone: string): string | undefined {
  const times = [timezone, 'utc'].map((zone) => DateTime.fromISO(instant, { zone }));
  return times.find((time) => time.equals(time.startOf('day')))?.toISODate() ?? undefined;
}

/**
 * Rounds a window to whole units. The asker's midnight maps to the same date in UTC, so November stays November in any
 * time zone. Other times go to the nearest unit, and an end of "now" stays. In a comparison they go down instead, so
 * that a running day is not set against a whole one.
 */
export function roundWindow(window: Window, unitMs: number, { asOf, timezone }: Clock, isCompared: boolean): Window {
  const now = Math.floor(Date.parse(asOf) / 1000) * 1000;
  const to = (round: (units: number) => number, instant: string): number => {
    const date = unitMs === DAY_MS ? dateStartedBy(instant, timezone) : undefined;
    return round(Date.parse(date ?? instant) / unitMs) * unitMs;
  };
  const round = isCompared ? Math.floor : Math.round;
  const start = to(round, window.from);
  const end = Math.min(to(!isCompared && Date.parse(window.to) >= now ? Math.ceil : round, window.to), now);
  if (start < end) return { from: isoFromMillis(start), to: isoFromMillis(end) };
  // A window that would shrink to nothing becomes the unit that it starts in.
  const first = Math.floor(Date.parse(window.from) / unitMs) * unitMs;
  return { from: isoFromMillis(first), to: isoFromMillis(Math.min(first + unitMs, now)) };
}
