import { z } from 'zod';

/** The `cloudflare` section of `opsgate.yaml`. The defaults leave a fifth of each quota to people's dashboards. */
export const CloudflarePolicy = z.strictObject({
  requestsPer5Minutes: z
    .int()
    .min(10)
    .max(1_000_000)
    .default(960)
    .describe(
      "API calls for an instance's two tokens together, or for each if an account owns one, across all replicas. GraphQL queries count here too.",
    ),
  graphqlPer5Minutes: z.int().min(10).max(1_000_000).default(240).describe('GraphQL queries, counted in the same way.'),
});
export type CloudflarePolicy = z.infer<typeof CloudflarePolicy>;
