import { z } from 'zod';

/** The `cloudflare` section of `opsgate.yaml`. The defaults leave a fifth of each quota to people's dashboards. */
export const CloudflarePolicy = z.strictObject({
  requestsPer5Minutes: z.int().min(10).max(1_000_000).default(960),
  graphqlPer5Minutes: z.int().min(10).max(1_000_000).default(240),
});
export type CloudflarePolicy = z.infer<typeof CloudflarePolicy>;
