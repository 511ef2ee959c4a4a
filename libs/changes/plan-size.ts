// A plan with more steps than a program may have is large. It gets more time, and is sent in waves.
import { MAX_STEPS } from '#libs/messages';

/** How long an approval is valid. After this time, no more steps of the approved plan are sent. */
export const APPLY_WITHIN_MS = 15 * 60_000;

export const LARGE_PLAN = { maxSteps: 2_000, cardMs: 30 * 60_000, applyWithinMs: 2 * 3_600_000 };

type Sized = { steps: unknown[] };

export const isLarge = ({ steps }: Sized): boolean => steps.length > MAX_STEPS;

export const applyWithinMs = (plan: Sized): number => (isLarge(plan) ? LARGE_PLAN.applyWithinMs : APPLY_WITHIN_MS);
