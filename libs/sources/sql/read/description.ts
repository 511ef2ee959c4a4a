import { OpsError } from '#libs/base';
import { MAX_SCHEMA_CHARS } from '../catalog/limits.ts';
import type { Schema, Table, TableColumn } from './guard/schema.ts';
import type { Database } from './database.ts';

const isVisible = ({ access, isGranted }: TableColumn): boolean => access !== 'denied' && isGranted;

/** One line for each table, such as `rooms(id int8 pk, owner_id int8 →users.id)`. */
export async function tableLines(database: Database): Promise<Record<string, string>> {
  const [schema, { quote }] = await Promise.all([database.schema(), database.dialect]);
  return Object.fromEntries(schema.tables.map((table) => [table.label, tableLine(table, schema, quote)]));
}

function tableLine({ label, columns, fault }: Table, schema: Schema, quote: (name: string) => string): string {
  const path = (name: string): string => name.split('.').map(quote).join('.');
  if (fault) return `${path(label)}: closed until an admin corrects sql.tables`;
  const parts = columns.filter(isVisible).map((column) => {
    const target = foreignKeyTarget(column, schema);
    const marks = [column.isPrimary && 'pk', target && `→${path(target)}`, column.access === 'pii' && 'pii'];
    return [quote(column.name), column.type, ...marks].filter(Boolean).join(' ');
  });
  return `${path(label)}(${parts.join(', ')})`;
}

/** Names the column that a foreign key points to, but only if that column may be seen. */
function foreignKeyTarget({ references }: TableColumn, { tables }: Schema): string | undefined {
  const table = tables.find(({ schema, name }) => schema === references?.schema && name === references.table);
  const column = table?.columns.find(({ name }) => name === references?.name);
  return table && !table.fault && column && isVisible(column) ? `${table.label}.${column.name}` : undefined;
}

/**
 * Describes a database's tables for a prompt. If the database is down, the text says so. No error is thrown then, so
 * that questions about other sources still work.
 */
export async function describe(database: Database): Promise<string> {
  const option = database.name === 'default' ? '' : `, { instance: '${database.name}' }`;
  const heading = (title: string): string => (option ? `${title}, read with sql.query(text, params${option})` : title);
  try {
    const [{ title, timezone }, lines] = await Promise.all([database.schema(), tableLines(database)]);
    const tables = withinCap(lines, option).join('\n') || 'None is listed.';
    return `${heading(title)}, session time zone ${timezone}. Tables:\n${tables}`;
  } catch (error) {
    if (error instanceof OpsError) return `${heading((await database.dialect).title)}: ${error.message}`;
    throw error;
  }
}

/**
 * Fits the tables into `MAX_SCHEMA_CHARS`. Tables are described in full while they fit, and the remaining space lists
 * the other tables by name.
 */
function withinCap(lines: Record<string, string>, option: string): string[] {
  const all = Object.values(lines);
  if (all.join('\n').length <= MAX_SCHEMA_CHARS) return all;

  let room = MAX_SCHEMA_CHARS;
  function take(text: string, reserve: number): boolean {
    const fits = text.length + 2 <= room - reserve;
    if (fits) room -= text.length + 2;
    return fits;
  }
  const shown = new Map(Object.entries(lines).filter(([, line]) => take(line, MAX_SCHEMA_CHARS / 4)));
  const rest = Object.keys(lines).filter((label) => !shown.has(label));
  const names = rest.filter((label) => take(label, 0)).join(', ');
  const how = `await sql.schema(text${option}) describes the tables whose names contain text`;
  return [...shown.values(), `${rest.length} more (${how}): ${names}`];
}
