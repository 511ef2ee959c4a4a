import { NONE, PERSONAL, STATEMENT, type Origins } from './origins.ts';
import type { TableName } from './stored.ts';

const SYSTEM_SCHEMA = /^(pg_catalog|information_schema|performance_schema|sys|mysql)$/i;
/** Matches statistics views by name alone, because an extension's views can be installed in any schema. */
const STATISTICS = /^pg_(stat_|qualstats|store_plans)/;

const STATEMENT_COLUMN =
  /^((\w+_)?(query|statement)|top_query|(processlist_)?info|sql_text|query_sample_text|statement_text|argument)$/i;
const SAMPLE_COLUMN =
  /^(most_common_(vals|elems)|(range_bounds_)?histogram(_bounds)?|stavalues\d|(min|max)_value|lock_data|info_binary|message_text|constvalue|(query_)?plan)$/i;

/** Whether this is one of the server's own tables or views, which show its sessions and statistics. */
export const isServerTable = ({ schema, name }: TableName): boolean =>
  SYSTEM_SCHEMA.test(schema) || STATISTICS.test(name);

/**
 * Marks the columns of a server table that can quote the application's data. These columns hold statements that the
 * server has seen, or values that it has sampled.
 */
export function serverOrigins(table: TableName, column: string): Origins {
  if (!isServerTable(table)) return NONE;
  if (STATEMENT_COLUMN.test(column)) return new Set([STATEMENT]);
  return SAMPLE_COLUMN.test(column) ? new Set([PERSONAL]) : NONE;
}
