import { domainToASCII } from 'node:url';
import ms, { type StringValue } from 'ms';
import { z } from 'zod';
import { isTimezone } from '#libs/time';

const slackId = (pattern: RegExp, message: string): z.ZodString =>
  z.string().trim().toUpperCase().regex(pattern, message);
const slackIds = (pattern: RegExp, message: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(slackId(pattern, message)).default([]);

const channel = slackId(/^[CG][A-Z\d]+$/, 'Use a channel id such as C0123ABCD, not its name');
const people = slackIds(/^[UWS][A-Z\d]+$/, 'Use a member id (U0123ABCD) or a user group id (S0123ABCD), not a name');

const word = z.string().trim().toLowerCase();
const PERCENT = 'Use a whole number from 1 to 100';
const DURATION = 'Use a duration with its unit, such as 5m or 90s, up to 24h';

/** In milliseconds. A bare number could be seconds or minutes. */
const duration = z
  .string(DURATION)
  .trim()
  .regex(/^[\d.]+ *[a-z]+$/i, DURATION)
  .transform((text) => ms(text as StringValue))
  .pipe(z.number(DURATION).positive(DURATION).max(ms('24h'), DURATION));

/** `opsgate.yaml`, less the section that each source adds. */
export const Policy = z.strictObject({
  version: z.coerce.number().pipe(z.literal(1)).default(1),
  timezone: z.string().trim().refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul').default('UTC'),
  defaultZone: z.string().trim().toLowerCase().optional(),
  /** These take no change, whoever approves. */
  protectedZones: z
    .array(
      word
        .transform((zone) => domainToASCII(zone).replace(/\.$/, ''))
        .pipe(z.string().regex(/^[a-z\d-]+(\.[a-z\d-]+)+$/, 'Use a zone name such as example.com')),
    )
    .default([]),
  slack: z
    .strictObject({
      channels: z.array(channel).default([]),
      users: people,
      approvers: people,
      /** Gets a copy of every card that is raised anywhere else. */
      approvalsChannel: channel.optional(),
    })
    .prefault({}),
  approval: z
    .strictObject({
      ttl: duration.prefault('5m'),
      secondPerson: word.pipe(z.enum(['never', 'high-risk', 'always'])).default('high-risk'),
      openPlansPerPerson: z.int().positive().default(25),
    })
    .prefault({}),
  /** Callers of `/mcp`. The limit is for each key, across all replicas. */
  agents: z.strictObject({ callsPerMinute: z.int().positive().default(60) }).prefault({}),
  /** Action name to its class, where that is not the default. */
  actions: z.record(z.string(), word.pipe(z.enum(['approval', 'forbidden']))).default({}),
  /** Source name to the channels, people and user groups that may read it. */
  grants: z.record(z.string(), slackIds(/^[CGUWS][A-Z\d]+$/, 'Use a Slack channel, member or group id')).default({}),
  /** Source name to the names of its further instances. */
  instances: z.record(z.string(), z.array(z.string().regex(/^[a-z][a-z\d_]*$/i))).default({}),
  budget: z
    .strictObject({
      dailyTokens: z.int().nonnegative().default(300_000).describe('Model tokens for everyone together in a day.'),
      monthlyTokens: z
        .int()
        .nonnegative()
        .default(6_000_000)
        .describe('Model tokens for everyone together in a month.'),
      percentPerPerson: z
        .int(PERCENT)
        .min(1, PERCENT)
        .max(100, PERCENT)
        .default(50)
        .describe('How much of dailyTokens one person may use, with all of their keys. 100 sets no personal limit.'),
      maxExtraTokens: z
        .int()
        .nonnegative()
        .default(1_000_000)
        .describe("How many tokens approvers may add to one day's budget, in all. 0 allows none."),
    })
    .prefault({})
    .describe('Limits on model use. Days and months begin at midnight in timezone.'),
});
export type Policy = z.infer<typeof Policy>;
