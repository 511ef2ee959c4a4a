import type { ClientBase } from 'pg';
import { StoredSchema } from '../guard/schema.ts';

const SETTINGS = `SELECT coalesce(current_schema(), '') AS home, current_setting('TimeZone') AS timezone`;

// pg_catalog, unlike information_schema, also shows the columns that the account may not read.
const COLUMNS = `
  SELECT n.nspname AS schema, c.relname AS table, a.attname AS name,
    coalesce(
      (SELECT 'enum(' || string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) || ')'
        FROM pg_enum WHERE enumtypid = a.atttypid),
      (SELECT regexp_replace(typname, '^_(.*)', '\\1[]') FROM pg_type WHERE oid = a.atttypid)
    ) AS type,
    EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p' AND a.attnum = ANY (conkey)) AS "isPrimary",
    (SELECT json_build_object('schema', tn.nspname, 'table', t.relname, 'name', ta.attname)
      FROM pg_constraint k
      JOIN pg_class t ON t.oid = k.confrelid
      JOIN pg_namespace tn ON tn.oid = t.relnamespace
      JOIN pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = k.confkey[array_position(k.conkey, a.attnum)]
      WHERE k.conrelid = c.oid AND k.contype = 'f' ORDER BY k.oid LIMIT 1) AS references,
    has_column_privilege(c.oid, a.attnum, 'SELECT') AS "isGranted"
  FROM pg_class c
  JOIN pg_namespace n ON n.oid = c.relnamespace
  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  WHERE c.relname = ANY ($1) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
  ORDER BY c.oid, a.attnum`;

export async function readSchema(client: ClientBase, tableNames: string[]): Promise<StoredSchema> {
  const settings = await client.query<object>(SETTINGS);
  const columns = await client.query(COLUMNS, [tableNames]);
  return StoredSchema.parse({ ...settings.rows[0], columns: columns.rows });
}
