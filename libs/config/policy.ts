import ms, { type StringValue } from 'ms';
import { z } from 'zod';
import { isTimezone, Language } from '#libs/base';

/**
 * Tells a Slack id from a name. The first letter is not enough, because "general" and "security" start as ids do. An id
 * has a digit, or is made of nine or more capitals.
 */
const NOT_A_NAME = /^(?:[A-Za-z]*\d[A-Za-z\d]*|[A-Z]{9,})$/;

const slackId = (pattern: RegExp, message: string): z.ZodString =>
  z
    .string(message)
    .trim()
    .regex(NOT_A_NAME, { error: message, abort: true })
    .toUpperCase()
    .refine((id) => pattern.test(id), message);
const slackIds = (pattern: RegExp, message: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(slackId(pattern, message)).default([]);

const channel = slackId(/^[CG][A-Z\d]+$/, 'Use a channel id such as C0123ABCD, not its name');
const people = slackIds(/^[UWS][A-Z\d]+$/, 'Use a member id (U0123ABCD) or a user group id (S0123ABCD), not a name');

const word = z.string().trim().toLowerCase();
const PERCENT = 'Use a whole number from 1 to 100';
const DURATION = 'Use a duration with its unit, such as 5m or 90s, up to 24h';

/**
 * Parses a duration such as `5m` into milliseconds. The unit is required: a bare number could be seconds or minutes.
 */
const duration = z
  .string(DURATION)
  .trim()
  .regex(/^[\d.]+ *[a-z]+$/i, DURATION)
  .transform((text) => ms(text as StringValue))
  .pipe(z.number(DURATION).positive(DURATION).max(ms('24h'), DURATION));

/** A label is text, even where YAML reads `tier: 1` as a number. */
const labelValue = z.preprocess(
  (value) => (['number', 'boolean'].includes(typeof value) ? String(value) : value),
  z.string(),
);

const AlertRoute = z.strictObject({
  match: z
    .record(z.string(), z.union([labelValue.transform((value) => [value]), z.array(labelValue).min(1)]))
    .default({})
    .describe('Labels that an alert must have, each with a value or a list of values. With none, every alert matches.'),
  channel: channel.optional().describe('Where these alerts are posted, in place of alerts.channel.'),
  diagnose: z.boolean().default(false).describe('Lets a model go on from the first look, within budget.alertTokens.'),
});

/** The schema of `opsgate.yaml`, without the sections that the sources add. */
export const Policy = z.strictObject({
  version: z.coerce.number().pipe(z.literal(1)).default(1).describe('The version of this format.'),
  timezone: z
    .string()
    .trim()
    .refine(isTimezone, 'Use an IANA time zone such as Asia/Seoul')
    .default('UTC')
    .describe("An IANA time zone, for when an asker's own is unknown."),
  slack: z
    .strictObject({
      channels: z.array(channel).default([]).describe('Ids of the channels where any full member may ask.'),
      users: people.describe('Ids of the people and user groups who may ask in any channel, and in direct messages.'),
      approvers: people.describe('Ids of the people and user groups who approve changes.'),
      approvalsChannel: channel.optional().describe('Gets a copy of every card that is raised anywhere else.'),
    })
    .prefault({})
    .describe('Who is served in Slack. Nobody is until named here.'),
  approval: z
    .strictObject({
      ttl: duration.prefault('5m').describe('How long a plan waits for a decision, such as 5m. Up to 24h.'),
      secondPerson: word
        .pipe(z.enum(['never', 'high-risk', 'always']))
        .default('high-risk')
        .describe('When the approver must be someone other than the requester.'),
      aloneUpTo: duration
        .prefault('1h')
        .describe(
          'An approver may approve their own narrow mitigation if it ends this soon after its start. Up to 24h.',
        ),
      openPlansPerPerson: z.int().positive().default(25).describe('How many plans of one person may wait at once.'),
    })
    .prefault({})
    .describe('How changes are decided.'),
  alerts: z
    .strictObject({
      channel: channel.optional().describe('Where alerts are posted. Without it, they go to the console alone.'),
      language: word.pipe(Language).default('en').describe('The language of what opsgate says about an alert.'),
      routes: z.array(AlertRoute).max(100).default([]).describe('An alert takes the first route that it matches.'),
    })
    .prefault({})
    .describe('Alerts from Alertmanager, Grafana and Cloudflare.'),
  agents: z
    .strictObject({ callsPerMinute: z.int().positive().default(60).describe('For each key, across all replicas.') })
    .prefault({})
    .describe('Callers of /mcp.'),
  personalData: z
    .strictObject({
      open: z
        .array(z.string().trim().min(1))
        .default([])
        .describe("Keys or paths, such as stores.street, that look like a person's name or address and stay readable."),
    })
    .prefault({})
    .describe("Names and addresses in an application's data."),
  actions: z
    .record(z.string(), word.pipe(z.enum(['approval', 'forbidden'])))
    .default({})
    .describe('The class of each action, where it is not the default.'),
  grants: z
    .record(z.string(), slackIds(/^[CGUWS][A-Z\d]+$/, 'Use a Slack channel, member or group id'))
    .default({})
    .describe('For each source, the Slack channels, people and user groups that may read it.'),
  instances: z
    .record(z.string(), z.array(z.string().regex(/^[a-zA-Z]\w*$/, 'Use letters, digits and _')))
    .default({})
    .describe('For each source, the names of its further instances. Their variables take the name as a suffix.'),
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
      alertTokens: z
        .int()
        .nonnegative()
        .default(100_000)
        .describe('How much of dailyTokens the diagnoses of all alerts may use.'),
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
