import { z } from 'zod';
import { ruleLists } from '#libs/privacy';

const TablePolicy = z.strictObject({
  ...ruleLists('Columns'),
  inherit: z
    .boolean()
    .default(true)
    .describe('False gives a view only its own deny and pii lists, and none of the rules of the tables that it reads.'),
});

const DatabasePolicy = z.strictObject({
  tables: z
    .record(z.string(), TablePolicy)
    .default({})
    .describe('By table or schema.table. No other table can be read.'),
  functions: z
    .array(z.string().trim().toLowerCase().min(1))
    .default([])
    .describe('Functions allowed besides the built-in list.'),
  timeoutSeconds: z.number().min(0.1).max(120).default(10).describe('The time limit of one query.'),
  checkAtStart: z
    .boolean()
    .default(true)
    .describe('False leaves a database that sleeps when idle asleep until the first question.'),
});
export type DatabasePolicy = z.infer<typeof DatabasePolicy>;

/** The `sql` section of `opsgate.yaml`. */
export const SqlPolicy = DatabasePolicy.extend({
  instances: z
    .record(z.string(), DatabasePolicy)
    .default({})
    .describe('The same keys for each further instance, which inherits nothing.'),
});

export function instancePolicy(section: unknown, instance: string): DatabasePolicy {
  const { instances, ...main } = SqlPolicy.parse(section ?? {});
  return instance === 'default' ? main : (instances[instance] ?? DatabasePolicy.parse({}));
}
