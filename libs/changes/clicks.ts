import type { Redis } from 'ioredis';
import { z } from 'zod';
import { Decision } from '#libs/messages';
import { APPLY_WITHIN_MS } from './plan-size.ts';

/** How long a click stays first while it is unpublished. If its replica dies, another click can then be first. */
const PUBLISH_WITHIN_MS = 15_000;

type Click = Pick<Decision, 'id' | 'planId'>;

const First = Decision.pick({ id: true, verdict: true, at: true }).extend({ by: z.string() });
type First = z.infer<typeof First>;

/**
 * Tracks which decisions (clicks) are on their way from ingest to the approval service, and which came first. A plan
 * does not expire while a decision is on its way. These records can only cause a delay: whether a decision counts
 * depends on what ingest signed.
 */
export interface Clicks {
  /** Registers a decision before it is sent, because the bus keeps no order. Returns the plan's first click. */
  register(decision: Decision): Promise<First>;
  /** Forgets a decision that could not be sent, so that another click can be first. */
  forget(click: Click): Promise<unknown>;
  first(planId: string): Promise<First | undefined>;
  markSent(click: Click): Promise<unknown>;
  /**
   * Records that the approval service has received the click, which may happen before `markSent`. If the click did not
   * count, the next click becomes the first.
   */
  markHeard(click: Click, counted: boolean): Promise<unknown>;
  isHeard(click: Click): Promise<boolean>;
  isAnyOnItsWay(planId: string): Promise<boolean>;
}

/** Sets when the record of the first click expires, if it still names this click. Zero milliseconds remove it. */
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
