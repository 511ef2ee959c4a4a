import { OpsError, resolveWindow, type Window, type WindowParams } from '#libs/base';
import { epochSeconds } from '../instants.ts';
import type { TelemetryClient } from './client.ts';

export const windowSeconds = ({ from, to }: Window): number => epochSeconds(to) - epochSeconds(from);

/** The window that a program asked for, counted from the time of the request. Throws if it exceeds `maxHours`. */
export function cappedWindow(client: TelemetryClient, { hours, from, to }: WindowParams): Window {
  // The default window is 24 hours. It is shortened if `maxHours` is lower, so that the default never fails.
  const fallback = from === undefined ? Math.min(24, client.policy.maxHours) : undefined;
  const window = resolveWindow({ hours: hours ?? fallback, from, to }, client.run);
  requireWithinCap(client, windowSeconds(window));
  return window;
}

export function requireWithinCap({ title, policy: { maxHours } }: TelemetryClient, seconds: number): void {
  if (seconds <= maxHours * 3_600) return;
  throw new OpsError(
    {
      en: `One query to ${title} may cover ${maxHours} hours. Ask about a shorter period, or have an admin raise maxHours.`,
      ko: `${title} 쿼리 하나는 최대 ${maxHours}시간까지 조회할 수 있습니다. 기간을 줄이거나 관리자에게 maxHours 상향을 요청하세요.`,
    },
    { code: 'window_too_long' },
  );
}
