import { z } from 'zod';
import { isTimezone } from '#libs/time';

const slackIds = (pattern: RegExp, message: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(z.string().trim().toUpperCase().regex(pattern, message)).default([]);

const channels = slackIds(/^[CG][A-Z\d]+$/, 'Use a channel id such as C0123ABCD, not its name');
const people = slackIds(/^[UWS][A-Z\d]+$/, 'Use a member id (U0123ABCD) or a user group id (S0123ABCD), not a name');

/** `opsgate.yaml`, less the section that each source adds. */
export const Policy = z.strictObject({
  version: z.literal(1).default(1),
  timezone: z.string().trim().refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul').default('UTC'),
  defaultZone: z.string().trim().toLowerCase().optional(),
  slack: z.strictObject({ channels, users: people, approvers: people }).prefault({}),
  /** Source name to the channels, people and user groups that may read it. */
  grants: z.record(z.string(), slackIds(/^[CGUWS][A-Z\d]+$/, 'Use a Slack channel, member or group id')).default({}),
  /** Source name to the names of its further instances. */
  instances: z.record(z.string(), z.array(z.string().regex(/^[a-z][a-z\d_]*$/i))).default({}),
  budget: z
    .strictObject({
      dailyTokens: z.int().nonnegative().default(300_000),
      monthlyTokens: z.int().nonnegative().default(6_000_000),
    })
    .prefault({}),
});
export type Policy = z.infer<typeof Policy>;
