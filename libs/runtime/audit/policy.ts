import { z } from 'zod';

/** The `audit` section of `opsgate.yaml`. */
export const AuditPolicy = z.strictObject({
  retentionDays: z.int().min(1).max(36_500).default(400).describe('How long events are kept.'),
});
