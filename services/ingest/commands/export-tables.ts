// Works out the tables that stand for an answer in CSV.
import { isRecord, type Language } from '#libs/base';
import { isNumeric, missingTable, toPlots, type Cell, type Reply, type Table } from '#libs/messages';

/** Data with more values than this is not one row. */
const MAX_COLUMNS = 100;
const VALUE = { en: 'value', ko: '값' };

type Field = [label: string, cell: Cell];

/** Returns each table that has rows, and a table for each chart. An answer with neither may still be one row. */
export function exportTables({ answer, data }: Pick<Reply, 'answer' | 'data'>, language: Language): Table[] {
  const charts = toPlots(answer).flatMap((plot) => missingTable(plot, answer, language));
  const tables = [...(answer.exported ?? answer.tables ?? []), ...charts];
  if (tables.length > 0) return tables.filter(({ rows }) => rows.length > 0);

  // The headline and the facts round their figures, so the data comes first.
  const fields = singleRow(data, language) ?? answer.facts?.map(({ label, value }): Field => [label, value]) ?? [];
  if (fields.length === 0) return [];
  const columns = fields.map(([label, cell]) => ({ label, kind: isNumeric(cell) ? 'count' : 'text' }) as const);
  return [{ columns, rows: [fields.map(([, cell]) => cell)] }];
}

function singleRow(data: unknown, language: Language): Field[] | undefined {
  if (typeof data === 'number' || (typeof data === 'string' && isNumeric(data))) return [[VALUE[language], data]];
  if (!isRecord(data)) return undefined;
  const fields: Field[] = [];

  /** Returns false for a value that does not fit in one row. */
  function add(path: string, value: unknown): boolean {
    if (isRecord(value)) return Object.entries(value).every(([key, item]) => add(`${path}.${key}`, item));
    if (Array.isArray(value) && value.some(isRecord)) return value.length === 1 && add(path, value[0]);
    return fields.push([path, toCell(value)]) <= MAX_COLUMNS;
  }
  const fits = Object.entries(data).every(([key, value]) => isCommentary(key, value) || add(key, value));
  return fits && fields.length > 0 ? fields : undefined;
}

/** A program's `headline` and a form's `coverage`, which names every place that was read, are about the values. */
function isCommentary(key: string, value: unknown): boolean {
  if (key === 'headline') return typeof value === 'string';
  return key === 'coverage' && isRecord(value) && Array.isArray(value.read);
}

function toCell(value: unknown): Cell {
  if (typeof value === 'string' || typeof value === 'number') return value;
  if (Array.isArray(value)) return value.join(', ');
  return typeof value === 'boolean' ? String(value) : null;
}
