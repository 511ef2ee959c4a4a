// What people have been told about the timed changes of one plan. The news of a plan is told together, so that a block
// in 300 zones makes one message and not 300.
import type { Redis } from 'ioredis';
import { openTimers, type Timers } from '#libs/runtime';

/** A plan's timer is due when there may be something to tell. Saving any of its changes makes it due. */
export const NEWS_TIMERS = 'timed:news';

/** A hash with a field `change:<id>` for each change, `told:<mark>` for each piece of news, and a count of `saves`. */
export const newsKey = (planId: string): string => `timed:news:${planId}`;

const REST = `
local news, timers = unpack(KEYS)
local planId, saves, dueAt = unpack(ARGV)
if (redis.call('HGET', news, 'saves') or '') ~= saves then return end
if dueAt == '' then redis.call('ZREM', timers, planId) else redis.call('ZADD', timers, dueAt, planId) end`;

export interface PlanNews {
  changeIds: string[];
  told: Set<string>;
  markTold(marks: string[]): Promise<unknown>;
  /** Sets the plan's timer, or cancels it. The timer stays due if a change has been saved since this was read. */
  restUntil(at: number | undefined): Promise<unknown>;
}

export interface NewsStore {
  read(planId: string): Promise<PlanNews>;
  timers: Timers;
}

export function createNewsStore(redis: Redis): NewsStore {
  async function read(planId: string): Promise<PlanNews> {
    const key = newsKey(planId);
    const fields = await redis.hgetall(key);
    const under = (prefix: string): string[] =>
      Object.keys(fields).flatMap((field) => (field.startsWith(prefix) ? field.slice(prefix.length) : []));
    return {
      changeIds: under('change:'),
      told: new Set(under('told:')),
      markTold: (marks) => redis.hset(key, ...marks.flatMap((mark) => [`told:${mark}`, 1])),
      restUntil: (at) => redis.eval(REST, 2, key, NEWS_TIMERS, planId, fields.saves ?? '', at ?? ''),
    };
  }
  return { read, timers: openTimers(redis, NEWS_TIMERS) };
}
