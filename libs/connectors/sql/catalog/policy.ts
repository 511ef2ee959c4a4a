import { z } from 'zod';

const names = z.array(z.string().trim().min(1)).default([]);

const DatabasePolicy = z.strictObject({
  /** By `table` or `schema.table`. No other table can be read. */
  tables: z.record(z.string(), z.strictObject({ deny: names, pii: names })).default({}),
  /** Allowed besides the built-in list. */
  functions: z.array(z.string().trim().toLowerCase().min(1)).default([]),
  timeoutSeconds: z.number().min(0.1).max(120).default(10),
  /** False leaves a database that sleeps when idle asleep until the first question. */
  checkAtStart: z.boolean().default(true),
});
export type DatabasePolicy = z.infer<typeof DatabasePolicy>;

/** The `sql` section of `opsgate.yaml`. A further instance inherits nothing. */
export const SqlPolicy = DatabasePolicy.extend({ instances: z.record(z.string(), DatabasePolicy).default({}) });

export function policyOf(section: unknown, instance: string): DatabasePolicy {
  const { instances, ...main } = SqlPolicy.parse(section ?? {});
  return instance === 'default' ? main : (instances[instance] ?? DatabasePolicy.parse({}));
}
