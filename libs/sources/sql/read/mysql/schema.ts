import type { Connection, RowDataPacket } from 'mysql2/promise';
import { tableId, StoredSchema, type StoredView, type TableName } from '../guard/stored.ts';

const SETTINGS = `SELECT if(version() LIKE '%MariaDB%', 'MariaDB', 'MySQL') AS title, coalesce(database(), '') AS home,
  if(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone) AS timezone`;

// These information_schema queries show only the objects on which the account has some privilege.
const TABLES = `
  SELECT table_schema AS \`schema\`, table_name AS name, table_type AS type
  FROM information_schema.tables WHERE table_name IN (?)`;
const VIEWS = `
  SELECT table_schema AS \`schema\`, table_name AS name, view_definition AS definition
  FROM information_schema.views WHERE table_name IN (?)`;
const COLUMNS = `
  SELECT c.table_schema AS \`schema\`, c.table_name AS \`table\`, c.column_name AS name,
    if(c.data_type IN ('enum', 'set'), c.column_type, c.data_type) AS type,
    if(c.column_key = 'PRI', 'yes', '') AS isPrimary,
    (SELECT json_object('schema', k.referenced_table_schema, 'table', k.referenced_table_name,
        'name', k.referenced_column_name)
      FROM information_schema.key_column_usage k
      WHERE k.table_schema = c.table_schema AND k.table_name = c.table_name AND k.column_name = c.column_name
        AND k.referenced_table_name IS NOT NULL LIMIT 1) AS target,
    if(find_in_set('select', c.privileges), 'yes', '') AS isGranted,
    nullif(c.generation_expression, '') AS generatedAs
  FROM information_schema.columns c
  WHERE c.table_name IN (?)
  ORDER BY c.table_schema, c.table_name, c.ordinal_position`;

// When the server prints a view's definition, it writes every table as `schema`.`name` after FROM or JOIN. It also puts
// the name of a stored function in backticks.
const NAME = '`((?:[^`]|``)+)`';
const READ = new RegExp(String.raw`(?:from|join)[ (]+${NAME}\.${NAME}(?!\.)`, 'gi');
/**
 * Matches a call of a stored function. It skips a CTE's column list, which MariaDB prints like the arguments of a call.
 */
const CALL = /`([^`]+)`\((?![^()]*\) ?as ?\()/gi;

function parseView(definition: string): StoredView {
  const unquote = (name = ''): string => name.replaceAll('``', '`');
  const reads = [...definition.matchAll(READ)].map(([, schema, name]) => ({
    schema: unquote(schema),
    name: unquote(name),
  }));
  return {
    definition,
    reads: definition ? reads : null,
    calls: [...definition.matchAll(CALL)].map(([, name = '']) => name),
  };
}

/** A row from any of the schema queries above. Each query returns only some of these fields. */
type Row = RowDataPacket & TableName & { table: string; definition: string | null };

export async function readSchema(connection: Connection, tableNames: string[]): Promise<StoredSchema> {
  const rowsOf = async (sql: string, names: string[]): Promise<Row[]> =>
    names.length > 0 ? (await connection.query<Row[]>(sql, [names]))[0] : [];
  const [[settings]] = await connection.query<RowDataPacket[]>(SETTINGS);

  const names = new Set(tableNames);
  const views = new Map<string, StoredView>();
  for (let next = tableNames; next.length > 0;) {
    const known = names.size;
    for (const row of await rowsOf(VIEWS, next)) {
      const view = parseView(row.definition ?? '');
      views.set(tableId(row), view);
      for (const { name } of view.reads ?? []) names.add(name);
    }
    next = [...names].slice(known);
  }

  const columns = Map.groupBy(await rowsOf(COLUMNS, [...names]), ({ schema, table }) =>
    tableId({ schema, name: table }),
  );
  const tables = (await rowsOf(TABLES, [...names])).map((row) => ({
    ...row,
    columns: (columns.get(tableId(row)) ?? []).map(toColumn),
    view: row.type === 'VIEW' ? (views.get(tableId(row)) ?? parseView('')) : null,
    relatives: [],
  }));
  return StoredSchema.parse({ ...settings, tables });
}

function toColumn(row: Row): object {
  // MySQL adds an extra backslash before the quotes of strings in a generated column's expression. Remove it.
  const generatedAs = row.generatedAs === null ? null : String(row.generatedAs).replace(/_\w+\\'(.*?)\\'/g, "'$1'");
  return { ...row, references: JSON.parse(String(row.target)) as unknown, generatedAs };
}
