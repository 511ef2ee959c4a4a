import type { ClientBase } from 'pg';
import { tableId, StoredSchema, type StoredTable } from '../guard/stored.ts';

const SETTINGS = `SELECT 'PostgreSQL' AS title, coalesce(current_schema(), '') AS home, current_setting('TimeZone') AS timezone`;
// With no search path, a view's definition is printed with the schema of every table.
const QUALIFY = `SET LOCAL search_path = ''; SET LOCAL jit = off`;

const dependsOn = (catalog: string, view: string): string => `pg_rewrite w
  JOIN pg_depend d ON w.ev_class = ${view} AND w.ev_type = '1' AND d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid
    AND d.refclassid = '${catalog}'::regclass AND d.refobjid <> w.ev_class`;

const namesOf = (ids: string): string => `(
  SELECT coalesce(json_agg(json_build_object('schema', nspname, 'name', relname)), '[]')
  FROM pg_class r JOIN pg_namespace s ON s.oid = r.relnamespace WHERE r.oid IN (${ids}))`;

// pg_catalog, unlike information_schema, also shows the columns that the account may not read.
const COLUMNS = `
  SELECT a.attname AS name,
    coalesce(
      (SELECT 'enum(' || string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) || ')'
        FROM pg_enum WHERE enumtypid = a.atttypid),
      (SELECT regexp_replace(b.typname, '^_(.*)', '\\1[]')
        FROM pg_type t JOIN pg_type b ON b.oid = coalesce(nullif(t.typbasetype, 0), t.oid) WHERE t.oid = a.atttypid)
    ) AS type,
    EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p' AND a.attnum = ANY (conkey)) AS "isPrimary",
    (SELECT json_build_object('schema', tn.nspname, 'table', t.relname, 'name', ta.attname)
      FROM pg_constraint k
      JOIN pg_class t ON t.oid = k.confrelid
      JOIN pg_namespace tn ON tn.oid = t.relnamespace
      JOIN pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = k.confkey[array_position(k.conkey, a.attnum)]
      WHERE k.conrelid = c.oid AND k.contype = 'f' ORDER BY k.oid LIMIT 1) AS references,
    has_column_privilege(c.oid, a.attnum, 'SELECT') AS "isGranted",
    (SELECT CASE WHEN c.oid IN (TABLE locked) THEN '' ELSE pg_get_expr(adbin, adrelid) END
      FROM pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum AND a.attgenerated <> '') AS "generatedAs"
  FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`;

const READS = `SELECT d.refobjid FROM ${dependsOn('pg_class', 'c.oid')}`;

// The functions that a view calls, except compiled and immutable ones, which only compute. The server records no
// dependency on its built-in functions, so `READING_FUNCTION` finds those in the text.
const CALLS = `
  SELECT coalesce(json_agg(DISTINCT proname), '[]') FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
  WHERE NOT (lanname IN ('c', 'internal') AND provolatile = 'i') AND p.oid IN (
    SELECT d.refobjid FROM ${dependsOn('pg_proc', 'c.oid')}
    UNION SELECT oprcode::oid FROM ${dependsOn('pg_operator', 'c.oid')} JOIN pg_operator o ON o.oid = d.refobjid)`;

/** The server's own functions that run a query which they are given as text, or show those of other sessions. */
const READING_FUNCTION = /\b(?:\w+_to_xml\w*|ts_stat|ts_rewrite|pg_stat_get_(?:backend_)?activity)(?=\()/g;

// Printing a definition waits for a lock on each table that it uses. So the definition is left empty if any of those
// tables is locked.
const TABLES = `
  WITH RECURSIVE
    listed AS (SELECT oid FROM pg_class WHERE relname = ANY ($1) AND relkind IN ('r', 'p', 'v', 'm', 'f')),
    wanted (oid) AS (TABLE listed UNION SELECT d.refobjid FROM wanted, LATERAL (SELECT d.refobjid FROM ${dependsOn('pg_class', 'wanted.oid')}) d),
    below (root, oid) AS (SELECT oid, oid FROM wanted UNION SELECT root, inhrelid FROM below JOIN pg_inherits ON inhparent = oid),
    family (root, oid) AS (TABLE below UNION SELECT root, inhparent FROM family JOIN pg_inherits ON inhrelid = oid),
    locked AS (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
  SELECT n.nspname AS schema, c.relname AS name,
    (SELECT coalesce(json_agg(a), '[]') FROM (${COLUMNS}) a) AS columns,
    ${namesOf('SELECT oid FROM family JOIN listed USING (oid) WHERE root = c.oid AND oid <> c.oid')} AS relatives,
    CASE WHEN c.relkind IN ('v', 'm') THEN json_build_object(
      'definition', CASE WHEN EXISTS (SELECT FROM locked WHERE relation = c.oid OR relation IN (${READS})) THEN ''
        ELSE coalesce(pg_get_viewdef(c.oid), '') END,
      'reads', ${namesOf(READS)},
      'calls', (${CALLS})
    ) END AS view
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.oid IN (TABLE wanted)`;

/** Makes a function that reads the schema. When a lock hides a definition, it uses the one from its previous read. */
export function createSchemaReader(): (client: ClientBase, tableNames: string[]) => Promise<StoredSchema> {
  let earlier = new Map<string, StoredTable>();

  return async (client, tableNames) => {
    const settings = await client.query<object>(SETTINGS);
    await client.query(QUALIFY);
    const { rows: tables } = await client.query(TABLES, [tableNames]);
    const schema = StoredSchema.parse({ ...settings.rows[0], tables });

    for (const { view, columns, ...table } of schema.tables) {
      const before = earlier.get(tableId(table));
      if (view) view.definition ||= before?.view?.definition ?? '';
      view?.calls.push(...(view.definition.match(READING_FUNCTION) ?? []));
      for (const column of columns.filter(({ generatedAs }) => generatedAs === '')) {
        column.generatedAs = before?.columns.find(({ name }) => name === column.name)?.generatedAs ?? '';
      }
    }
    earlier = new Map(schema.tables.map((table) => [tableId(table), table]));
    return schema;
  };
}
