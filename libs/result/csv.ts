import { stringify } from 'csv-stringify/sync';
import type { Column, Table } from '#libs/answer';

const UNITS: Partial<Record<Column['kind'], string>> = { bytes: ' (B)', percent: ' (%)' };

/** Exact values. Several tables follow one another, each under its title. */
export function csvOf(tables: Table[]): string {
  const records = tables.flatMap(({ title = '', columns, rows }) => [
    ...(tables.length > 1 ? [[title]] : []),
    columns.map(({ label, kind }) => label + (UNITS[kind] ?? '')),
    ...rows,
  ]);
  return stringify(records, {
    // Without the mark, Excel reads Korean in a legacy code page.
    bom: true,
    record_delimiter: 'windows',
    quoted_string: true,
    escape_formulas: true,
    // A negative number is no formula.
    cast: { number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}
