import { stringify } from 'csv-stringify/sync';
import type { Column, Table } from '#libs/answer';
import type { Attachment } from '../posts.ts';

const MAX_CSV_FILES = 9;
const UNITS: Partial<Record<Column['kind'], string>> = { bytes: ' (B)', percent: ' (%)' };

/** A file for each table. Slack takes ten at once, so the last holds any that remain. */
export function csvFiles(tables: Table[], stem: string): Attachment[] {
  return tables.slice(0, MAX_CSV_FILES).map((table, index) => ({
    filename: `${stem}-${index + 1}.csv`,
    content: csvOf(index === MAX_CSV_FILES - 1 ? tables.slice(index) : [table]),
  }));
}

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
