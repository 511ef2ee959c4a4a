import type { Connection, RowDataPacket } from 'mysql2/promise';
import { StoredSchema } from '../guard/schema.ts';
import { json } from '../read/values.ts';

const SETTINGS = `SELECT coalesce(database(), '') AS home,
  if(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone) AS timezone`;

// It shows only the columns on which the account has some privilege.
const COLUMNS = `
  SELECT c.table_schema AS \`schema\`, c.table_name AS \`table\`, c.column_name AS name,
    if(c.data_type IN ('enum', 'set'), c.column_type, c.data_type) AS type,
    if(c.column_key = 'PRI', 'yes', '') AS isPrimary,
    (SELECT json_object('schema', k.referenced_table_schema, 'table', k.referenced_table_name,
        'name', k.referenced_column_name)
      FROM information_schema.key_column_usage k
      WHERE k.table_schema = c.table_schema AND k.table_name = c.table_name AND k.column_name = c.column_name
        AND k.referenced_table_name IS NOT NULL LIMIT 1) AS target,
    if(find_in_set('select', c.privileges), 'yes', '') AS isGranted
  FROM information_schema.columns c
  WHERE c.table_name IN (?)
  ORDER BY c.table_schema, c.table_name, c.ordinal_position`;

export async function readSchema(connection: Connection, tableNames: string[]): Promise<StoredSchema> {
  const [[settings]] = await connection.query<RowDataPacket[]>(SETTINGS);
  const [rows] = tableNames.length > 0 ? await connection.query<RowDataPacket[]>(COLUMNS, [tableNames]) : [[]];
  const columns = rows.map((row) => ({ ...row, references: json(String(row.target)) }));
  return StoredSchema.parse({ ...settings, columns });
}
