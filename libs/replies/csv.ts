import { stringify } from 'csv-stringify/sync';
import { isNumeric, type Cell, type Column, type Table } from '#libs/messages';

const UNITS: Partial<Record<Column['kind'], string>> = { bytes: ' (B)', percent: ' (%)' };

const isAmount = (cell: Cell, column?: Column): boolean =>
  typeof cell === 'string' && column?.kind !== 'text' && isNumeric(cell);
const unescaped = (value: unknown): { value: string; escape_formulas: false } => ({
  value: String(value),
  escape_formulas: false,
});

/** Writes tables as CSV, with exact values. If there are several tables, each is written under its title. */
export function toCsv(tables: Table[]): string {
  const records = tables.flatMap(({ title = '', columns, rows }) => [
    ...(tables.length > 1 ? [[title]] : []),
    columns.map(({ label, kind }) => label + (UNITS[kind] ?? '')),
    // A decimal held as text is wrapped in an object, so that `cast` writes it as a number with all of its digits.
    ...rows.map((row) => row.map((cell, index) => (isAmount(cell, columns[index]) ? { digits: String(cell) } : cell))),
  ]);
  return stringify(records, {
    // Without a byte order mark, Excel reads Korean in a legacy code page.
    bom: true,
    record_delimiter: 'windows',
    quoted_string: true,
    escape_formulas: true,
    // A negative number starts with a minus sign, but must not be escaped as a formula.
    cast: { number: unescaped, object: ({ digits }) => unescaped(digits) },
  });
}
