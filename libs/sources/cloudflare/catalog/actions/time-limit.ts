import { z } from 'zod';

/** How long a mitigation lasts when nobody says. */
const USUAL_MINUTES = 60;

/** A time limit as it is asked for. `none` is for good. The gate checks the bounds, and says them in both languages. */
export const Minutes = z.union([z.number(), z.literal('none')]);
export type Minutes = z.infer<typeof Minutes>;

export function timeLimitMs(minutes: Minutes = USUAL_MINUTES): number | undefined {
  return minutes === 'none' ? undefined : Math.round(minutes * 60_000);
}
