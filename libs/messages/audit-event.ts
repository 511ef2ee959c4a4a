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
    'watch',
    'alert',
  ]),
  requestId: z.string(),
  actor: z.string(),
  /** Where the request came from: `http`, `mcp:<agent>`, `slack:<channel id>`, `watch:<id>` or `alert:<id>`. */
  place: z.string(),
  /** The event's own fields. Personal data in them is replaced with tokens before the event is published. */
  detail: z.record(z.string(), z.unknown()),
});
export type AuditEvent = z.infer<typeof AuditEvent>;
