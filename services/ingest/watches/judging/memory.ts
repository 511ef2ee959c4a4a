// What a watch remembers from run to run. Each kind has its own part. Times are epoch milliseconds.
import { z } from 'zod';

/** Intervals in a row that were all beyond the limit, or all within it. */
const Streak = z.object({
  isBeyond: z.boolean(),
  from: z.number(),
  to: z.number(),
  events: z.number(),
  faults: z.number(),
  /** Set if nothing before it was read, so that it may have begun earlier. */
  isFirst: z.boolean().optional(),
});
export type Streak = z.infer<typeof Streak>;

export const BreachMemory = z.object({
  /** The end of the last interval that had a figure. */
  through: z.number().optional(),
  streak: Streak.optional(),
  /** When the breach that lasts began. */
  since: z.number().optional(),
  recoveredAt: z.number().optional(),
  /** How many breaches in a row came soon after a recovery. */
  flaps: z.int().optional(),
  /** The id of the bulletin in whose thread the latest breach is told. */
  thread: z.string().optional(),
});
export type BreachMemory = z.infer<typeof BreachMemory>;

export const Episode = z.object({
  thread: z.string(),
  onset: z.number(),
  symptoms: z.array(z.string()),
  /** The last look that found it going on. */
  seenAt: z.number(),
  endedAt: z.number().optional(),
});
export type Episode = z.infer<typeof Episode>;

export const Baseline = z.object({
  things: z.array(
    z.object({
      key: z.string(),
      parts: z.array(z.string()),
      values: z.record(z.string(), z.unknown()),
      name: z.string(),
    }),
  ),
  /** The parts that have never been read. What is first found there is not known to be new. */
  unseen: z.array(z.string()),
  /** The instant of the last read that was whole. */
  at: z.number(),
});
export type Baseline = z.infer<typeof Baseline>;

export const Memory = z.object({
  breach: BreachMemory.optional(),
  /** The latest anomaly of each zone. */
  episodes: z.record(z.string(), Episode).optional(),
  baseline: Baseline.optional(),
});
export type Memory = z.infer<typeof Memory>;
