// What the fleet review is given besides the API: the exceptions that the policy accepts, and its memory.
import { z } from 'zod';
import { Phrase } from '#libs/base';
import { DnsName, HostName } from './names.ts';

const MAX_ACCEPTED = 5_000;
const MAX_REASON_CHARS = 300;

/** The review's checks. Among findings of one severity, this is their order. */
export const CHECK_NAMES = [
  'certificates',
  'sslMode',
  'exposedOrigins',
  'danglingCnames',
  'status',
  'underAttack',
  'developmentMode',
  'minTls',
  'alwaysHttps',
  'mx',
  'spf',
  'dkim',
  'dmarc',
  'dnssec',
] as const;
export type CheckName = (typeof CHECK_NAMES)[number];

const Acceptance = z.strictObject({
  check: z.enum(CHECK_NAMES, `Use one of ${CHECK_NAMES.join(', ')}`).describe('The check whose finding is accepted.'),
  zone: HostName.optional().describe('The zone. Without it, the finding is accepted in every zone.'),
  name: DnsName.optional().describe("Accepts only the finding about this record's name or certificate's host."),
  reason: z.string().trim().min(1).max(MAX_REASON_CHARS).describe('Why it is accepted. The review shows this.'),
});
export type Acceptance = z.infer<typeof Acceptance>;

export const AcceptedFindings = z
  .array(Acceptance)
  .max(MAX_ACCEPTED)
  .default([])
  .describe('Findings of the fleet review that the team has accepted. The review counts them apart.');

/** What one check found in one zone, in the review that was asked for `at` that time. */
const Seen = z.object({
  at: z.string(),
  findings: z.array(z.object({ key: z.string(), text: Phrase, via: z.array(z.string()).optional() })),
});
export type Seen = z.infer<typeof Seen>;

/** For each check of one zone, the last two reviews that read it, newest first. */
export const ZoneMemory = z.object({ version: z.literal(1), checks: z.record(z.string(), z.array(Seen)) });
export type ZoneMemory = z.infer<typeof ZoneMemory>;

export interface Reviews {
  accepted: Acceptance[];
  /** Returns undefined if nothing is kept under this name, or if what is kept can no longer be opened. */
  recall(name: string): Promise<ZoneMemory | undefined>;
  remember(name: string, memory: ZoneMemory): Promise<void>;
}
