import { z } from 'zod';

/** How hard one replica may press one server. */
export const loadLimits = {
  concurrency: z.int().min(1).max(32).default(4).describe('Calls that one replica makes at once.'),
  timeoutSeconds: z.number().positive().max(60).default(20).describe('The time limit of one call.'),
};
export type LoadLimits = z.infer<z.ZodObject<typeof loadLimits>>;
