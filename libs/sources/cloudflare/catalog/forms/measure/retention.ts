// "The past month" is 31 days in most months, which is just more than Cloudflare keeps. Such a window is read from the
// oldest moment that is still kept.
import { formatInstant, type Clock, type Phrase } from '#libs/base';
import { isoFromMillis, type MeasurePlan } from '#libs/sources/kit';
import { DAY_MS } from './rounding.ts';

/** The limit moves on while a query waits for its turn. */
const MARGIN_MS = 10 * 60_000;
/** A window that would lose more than this share of its length is refused instead. */
const MAX_LOST = 0.05;

export interface Trimmed {
  plan: MeasurePlan;
  notice: Phrase;
  /** False if no more than the margin is lost. */
  isPartial: boolean;
}

/** A comparison is never trimmed, because its two sides would no longer be alike. */
export function trimToRetention(plan: MeasurePlan, keptSeconds: number, clock: Clock): Trimmed | undefined {
  const [window, compared] = plan.windows;
  const oldest = Date.parse(clock.asOf) - keptSeconds * 1000 + MARGIN_MS;
  const lost = oldest - Date.parse(window.from);
  if (compared || lost <= 0 || lost > MAX_LOST * (Date.parse(window.to) - Date.parse(window.from))) return undefined;

  const from = isoFromMillis(oldest);
  const [days, start] = [Math.floor((keptSeconds * 1000) / DAY_MS), formatInstant(from, clock.timezone)];
  return {
    plan: { ...plan, windows: [{ ...window, from }] },
    notice: {
      en: `The plan keeps this data for ${days} days, so the window starts at ${start}.`,
      ko: `플랜의 데이터 보관 기간이 ${days}일이어서 ${start}부터 조회했습니다.`,
    },
    isPartial: lost > MARGIN_MS + 1000,
  };
}
