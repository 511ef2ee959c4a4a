import type { Redis } from 'ioredis';
import { z } from 'zod';
import { Decision } from '#libs/messages';

/** How long an approval holds. After this, nothing more of its plan is sent. */
export const APPLY_WITHIN_MS = 15 * 60_000;
/** If a replica dies before it publishes the first click, another click can be first after this long. */
const PUBLISH_WITHIN_MS = 15_000;

type Click = Pick<Decision, 'id' | 'planId'>;

const First = Decision.pick({ id: true, verdict: true, at: true }).extend({ by: z.string() });
type First = z.infer<typeof First>;

/**
 * Which decisions are still on their way from ingest to approval, and which came first. A plan is not expired while
 * one is on its way. This only delays: whether a decision counts rests on what ingest signed.
 */
export interface Clicks {
  /** The bus keeps no order, so the order is settled here, before a decision is sent. Returns the plan's first click. */
  register(decision: Decision): Promise<First>;
  /** For a decision that could not be sent. */
  forget(click: Click): Promise<unknown>;
  first(planId: string): Promise<First | undefined>;
  markSent(click: Click): Promise<unknown>;
  /** Approval has received it, which may happen before `markSent`. If it did not count, the next click is first. */
  markHeard(click: Click, counted: boolean): Promise<unknown>;
  isHeard(click: Click): Promise<boolean>;
  isAnyOnItsWay(planId: string): Promise<boolean>;
}

/** Sets how long a click stays the first, if it still is. Zero milliseconds remove it. */
const KEEP_FIRST = `
local first = redis.call('GET', KEYS[1])
if first and cjson.decode(first).id == ARGV[1] then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end`;

const clicksKey = (planId: string): string => `clicks:${planId}`;
const firstClickKey = (planId: string): string => `clicks:${planId}:first`;

export function openClicks(redis: Redis): Clicks {
  const keep = (planId: string): Promise<unknown> => redis.pexpire(clicksKey(planId), APPLY_WITHIN_MS);
  const keepFirst = ({ id, planId }: Click, ms: number): Promise<unknown> =>
    redis.eval(KEEP_FIRST, 1, firstClickKey(planId), id, ms);
  const parsed = (stored: string | null): First | undefined => (stored ? First.parse(JSON.parse(stored)) : undefined);

  return {
    async register({ id, planId, verdict, decider, at }) {
      const own: First = { id, verdict, by: decider.id, at };
      return (
        parsed(await redis.set(firstClickKey(planId), JSON.stringify(own), 'PX', PUBLISH_WITHIN_MS, 'NX', 'GET')) ?? own
      );
    },
    forget: (click) => keepFirst(click, 0),
    first: async (planId) => parsed(await redis.get(firstClickKey(planId))),
    markSent: ({ id, planId }) =>
      Promise.all([
        redis.hsetnx(clicksKey(planId), id, 'sent'),
        keep(planId),
        keepFirst({ id, planId }, APPLY_WITHIN_MS),
      ]),
    markHeard: ({ id, planId }, counted) =>
      Promise.all([redis.hset(clicksKey(planId), id, 'heard'), keep(planId), counted || keepFirst({ id, planId }, 0)]),
    isHeard: async ({ id, planId }) => (await redis.hget(clicksKey(planId), id)) === 'heard',
    isAnyOnItsWay: async (planId) => (await redis.hvals(clicksKey(planId))).includes('sent'),
  };
}
