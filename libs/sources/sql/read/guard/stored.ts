// The schema as the server reports it, before the policy is applied.
import { z } from 'zod';

const TableName = z.object({ schema: z.string(), name: z.string() });
export type TableName = z.infer<typeof TableName>;

export const tableId = ({ schema, name }: TableName): string => `${schema}.${name}`;

const StoredColumn = z.object({
  name: z.string(),
  /** The column's type. For an enum, the text includes the allowed values. */
  type: z.string(),
  isPrimary: z.coerce.boolean(),
  references: z.object({ schema: z.string(), table: z.string(), name: z.string() }).nullable(),
  /** Whether the database account's grants allow it to read the column. */
  isGranted: z.coerce.boolean(),
  /** The expression of a generated column. Empty if it cannot be read. */
  generatedAs: z.string().nullable(),
});
export type StoredColumn = z.infer<typeof StoredColumn>;

const StoredView = z.object({
  /** The view's SQL. Empty if it cannot be read. */
  definition: z.string(),
  /** The tables and views that the view reads. The list may have a few extra entries. Null if they are not known. */
  reads: z.array(TableName).nullable(),
  /** The functions that the view calls and that could read a table. */
  calls: z.array(z.string()),
});
export type StoredView = z.infer<typeof StoredView>;

const StoredTable = TableName.extend({
  /** Empty if the database account cannot see any of the table's columns. */
  columns: z.array(StoredColumn),
  view: StoredView.nullable(),
  /** The listed tables that share rows with this table, as partitions or by inheritance. */
  relatives: z.array(TableName),
});
export type StoredTable = z.infer<typeof StoredTable>;

/** The listed tables and views, and every table that those views read, as the server reports them. */
export const StoredSchema = z.object({
  /** The server's product name. It is needed because MariaDB lacks some of MySQL's syntax. */
  title: z.string(),
  /** The default schema, which is used for a table name that has no schema prefix. */
  home: z.string(),
  timezone: z.string(),
  tables: z.array(StoredTable),
});
export type StoredSchema = z.infer<typeof StoredSchema>;
