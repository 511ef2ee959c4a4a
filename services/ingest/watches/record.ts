// What is stored about a watch: the watch itself, where its schedule stands, and what it takes of the API quotas.
import { z } from 'zod';
import { Spending, Watch, WatchCondition, type WatchStatus } from '#libs/messages';
import { iso } from './judging/time.ts';
import { runsFrom } from './schedule.ts';

const SHOWN_RUNS = 3;

/** A run that has been claimed and not yet judged. Times are epoch milliseconds. */
const Run = z.object({
  /** The id of its request. It holds the planned instant, so every replica arrives at the same one. */
  id: z.string(),
  plannedAt: z.number(),
  startedAt: z.number(),
  /** The first of the planned runs that this one stands for, if some were missed. */
  missedFrom: z.number().optional(),
  /** How often it has been continued, because the quota did not let it finish. */
  continued: z.int().optional(),
});
export type Run = z.infer<typeof Run>;

/** What a watch asks of the quotas. It is kept apart and in the clear, so that all can be summed quickly. */
export const Load = z.object({
  /** A digest of what is read and when. Watches with the same one share their calls. */
  likeness: z.string(),
  pace: z.enum(['prompt', 'unhurried']),
  shortestMs: z.number(),
  meanMs: z.number(),
  perRun: Spending,
});
export type Load = z.infer<typeof Load>;

export const WatchRecord = z.object({
  watch: Watch,
  reading: z.string(),
  load: Load,
  /** The next planned instant. Absent while the watch is paused, and after its last run. */
  due: z.number().optional(),
  run: Run.optional(),
  condition: WatchCondition,
  lastRunAt: z.number().optional(),
  /** Set from a pause or a snooze until the next run, which then does not tell what came and went meanwhile. */
  wasAsleep: z.boolean().optional(),
  /** What the last run took. */
  lastCost: Spending.optional(),
  /** What keeps it from being judged, for how many runs in a row, and whether people know. */
  trouble: z
    .object({ kind: WatchCondition, isPartial: z.boolean().default(false), runs: z.int(), isTold: z.boolean() })
    .optional(),
  /** When people were last told that there is no data. */
  noDataToldAt: z.number().optional(),
});
export type WatchRecord = z.infer<typeof WatchRecord>;

export function statusOf({ watch, reading, condition, lastRunAt, due }: WatchRecord, now: number): WatchStatus {
  const isAwake = watch.state.kind === 'snoozed' && Date.parse(watch.state.until) <= now;
  return {
    ...watch,
    ...(isAwake && { state: { kind: 'active' } }),
    reading,
    condition,
    lastRunAt: lastRunAt === undefined ? undefined : iso(lastRunAt),
    nextRuns: runsFrom(watch.schedule, due, SHOWN_RUNS).map(iso),
  };
}
