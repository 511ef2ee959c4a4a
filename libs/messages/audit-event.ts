import { z } from 'zod';

export const AuditEvent = z.object({
  /** A redelivered event has the same id and is stored once. */
  id: z.string(),
  at: z.iso.datetime(),
  service: z.string(),
  kind: z.enum([
    'question',
    'access_denied',
    'classification',
    'program',
    'call',
    'model',
    'outcome',
    'key',
    'plan',
    'decision',
    'intent',
    'write',
    'undone',
    'freeze',
    'budget',
    'feedback',
    'recipe',
  ]),
  requestId: z.string(),
  actor: z.string(),
  /** `http`, `mcp:<agent>` or `slack:<channel id>`. */
  place: z.string(),
  /** Tokenized before it is published. */
  detail: z.record(z.string(), z.unknown()),
});
export type AuditEvent = z.infer<typeof AuditEvent>;
