// The schema as the server reports it, before the policy is applied.
import { z } from 'zod';

const TableName = z.object({ schema: z.string(), name: z.string() });
export type TableName = z.infer<typeof TableName>;

export const tableId = ({ schema, name }: TableName): string => `${schema}.${name}`;

const StoredColumn = z.object({
  name: z.string(),
  /** With its values, for an enum. */
  type: z.string(),
  isPrimary: z.coerce.boolean(),
  references: z.object({ schema: z.string(), table: z.string(), name: z.string() }).nullable(),
  /** Whether the account's own grants let it be read. */
  isGranted: z.coerce.boolean(),
  /** The expression of a generated column. Empty if it cannot be read. */
  generatedAs: z.string().nullable(),
});
export type StoredColumn = z.infer<typeof StoredColumn>;

const StoredView = z.object({
  /** Empty if it cannot be read. */
  definition: z.string(),
  /** The tables and views that it names, or a few more. Null if they are not known. */
  reads: z.array(TableName).nullable(),
  /** The functions that it calls and that could read a table. */
  calls: z.array(z.string()),
});
export type StoredView = z.infer<typeof StoredView>;

const StoredTable = TableName.extend({
  /** Empty if the account is not shown any. */
  columns: z.array(StoredColumn),
  view: StoredView.nullable(),
  /** The listed tables that share rows with it, as partitions or by inheritance. */
  relatives: z.array(TableName),
});
export type StoredTable = z.infer<typeof StoredTable>;

/** The listed tables, and all that the views among them read, as the server reports them. */
export const StoredSchema = z.object({
  /** Which server it is, since MariaDB lacks some of MySQL's syntax. */
  title: z.string(),
  /** Where a table with no prefix is looked for. */
  home: z.string(),
  timezone: z.string(),
  tables: z.array(StoredTable),
});
export type StoredSchema = z.infer<typeof StoredSchema>;
