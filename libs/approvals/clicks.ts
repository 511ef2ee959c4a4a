import type { Redis } from 'ioredis';
import type { Decision } from '#libs/messages';

/** An approval is for now, and the decider's rights were read at the click. Later than this, nothing is sent on it. */
export const APPLY_WITHIN_MS = 15 * 60_000;

type Click = Pick<Decision, 'id' | 'planId'>;

/**
 * Which decisions are still on their way from ingest to approval. A plan is not expired while one is.
 * This only delays: whether a decision counts rests on what ingest signed.
 */
export interface Clicks {
  markSent(click: Click): Promise<unknown>;
  /** May come before `markSent`. */
  markHeard(click: Click): Promise<unknown>;
  isHeard(click: Click): Promise<boolean>;
  isAnyOnItsWay(planId: string): Promise<boolean>;
}

const keyOf = (planId: string): string => `clicks:${planId}`;

export function openClicks(redis: Redis): Clicks {
  const keep = (planId: string): Promise<unknown> => redis.pexpire(keyOf(planId), APPLY_WITHIN_MS);
  return {
    markSent: ({ id, planId }) => Promise.all([redis.hsetnx(keyOf(planId), id, 'sent'), keep(planId)]),
    markHeard: ({ id, planId }) => Promise.all([redis.hset(keyOf(planId), id, 'heard'), keep(planId)]),
    isHeard: async ({ id, planId }) => (await redis.hget(keyOf(planId), id)) === 'heard',
    isAnyOnItsWay: async (planId) => (await redis.hvals(keyOf(planId))).includes('sent'),
  };
}
