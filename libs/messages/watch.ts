// A watch is a read that is kept: what to read, when, how to judge the result, and where to tell of it.
import { z } from 'zod';
import { isTimezone, Language } from '#libs/base';
import { Form } from './form.ts';
import { Place } from './place.ts';
import { MAX_CODE_CHARS, MAX_TEXT_CHARS, RecipeCall } from './request.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const Instant = z.iso.datetime();
const Timezone = z.string().refine(isTimezone, 'Not an IANA time zone');
const minutesUpTo = (mostMs: number): z.ZodInt => z.int().min(MINUTE_MS).max(mostMs).multipleOf(MINUTE_MS);

/** `cron` has five fields. An interval is counted from midnight UTC. No run is planned after `until`. */
export const Schedule = z.union([
  z.strictObject({ cron: z.string().max(200), timezone: Timezone, until: Instant.optional() }),
  z.strictObject({ everyMs: minutesUpTo(31 * DAY_MS), until: Instant.optional() }),
]);
export type Schedule = z.infer<typeof Schedule>;

/** None of these calls a model. A recipe's `form` is the one that it is a preset of. */
export const WatchRead = z.union([
  z.strictObject({ recipe: RecipeCall, form: Form.optional(), answeredByForm: z.literal(true).optional() }),
  z.strictObject({ form: Form }),
  z.strictObject({ code: z.string().min(1).max(MAX_CODE_CHARS) }),
]);
export type WatchRead = z.infer<typeof WatchRead>;

/** A limit on the one figure of a form: a measure, or the number of things in a list. */
export const Threshold = z.strictObject({
  kind: z.literal('threshold'),
  op: z.enum(['over', 'under']),
  /** In the figure's own unit: a percent is 0 to 100, a time is in milliseconds and a size is in bytes. */
  value: z.number().nonnegative(),
  /** The length that each figure is taken over, as in "100 a minute". */
  perMs: minutesUpTo(DAY_MS).optional(),
  /** How long the figure must stay beyond the limit. */
  forMs: minutesUpTo(DAY_MS).optional(),
});
export type Threshold = z.infer<typeof Threshold>;

/** What a watch tells of. */
export const WatchRule = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('report') }),
  z.strictObject({ kind: z.literal('change'), only: z.enum(['added', 'removed']).optional() }),
  Threshold,
  /** Its read is the form of a first look. */
  z.strictObject({ kind: z.literal('anomaly') }),
]);
export type WatchRule = z.infer<typeof WatchRule>;

/** What a person asks for. Without a schedule, the watch gets the usual one of its kind. */
export const WatchDraft = z.object({
  /** The request in the person's own words. */
  words: z.string().min(1).max(MAX_TEXT_CHARS),
  language: Language,
  timezone: Timezone,
  place: Place,
  read: WatchRead,
  rule: WatchRule,
  schedule: Schedule.optional(),
});
export type WatchDraft = z.infer<typeof WatchDraft>;

export const WatchState = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('active') }),
  z.object({ kind: z.literal('paused') }),
  z.object({ kind: z.literal('snoozed'), until: Instant }),
]);
export type WatchState = z.infer<typeof WatchState>;

export const Watch = WatchDraft.extend({
  version: z.literal(1),
  /** A `w` and a number, which is never used again. */
  id: z.string(),
  /** The id of the asker who made the watch, or last edited it. */
  owner: z.string(),
  createdAt: Instant,
  /** When the owner made or edited it. */
  since: Instant,
  schedule: Schedule,
  state: WatchState,
  /** The sources that it reads. Show a watch only to someone who is granted them all. */
  sources: z.array(z.string()),
});
export type Watch = z.infer<typeof Watch>;

/**
 * How a watch's last run went. `quiet` means that all is as it should be, `firing` that a breach or an anomaly lasts,
 * and `denied` that its owner or its place has lost a grant.
 */
export const WatchCondition = z.enum(['new', 'quiet', 'firing', 'no_data', 'failing', 'denied']);
export type WatchCondition = z.infer<typeof WatchCondition>;

/** A watch as it is listed. */
export const WatchStatus = Watch.extend({
  /** What it reads, in words. */
  reading: z.string(),
  condition: WatchCondition,
  lastRunAt: Instant.optional(),
  /** Up to three. There are none while it is paused. */
  nextRuns: z.array(Instant),
});
export type WatchStatus = z.infer<typeof WatchStatus>;
