// Splits CSV into rows of cells, each with the number of its line.
import { CsvError, parse } from 'csv-parse/sync';
import type { Fault } from './entry.ts';

export interface Row {
  line: number;
  cells: string[];
}

const UNCLOSED = { en: 'A quote is not closed.', ko: '따옴표가 닫히지 않았습니다.' };

/** `first` is the number of the text's first line. Reading stops at a quote that is not closed. */
export function readRows(text: string, delimiter: string, first: number): { rows: Row[]; faults: Fault[] } {
  const rows: Row[] = [];
  // A quoted cell may have line breaks, so a row begins on the line after the one on which the row before it ended.
  let line = first;
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      // A cell that was typed by hand, as in `0 issue "ca.example"`, keeps its quotes.
      relax_quotes: true,
      ltrim: true,
      on_record(cells: string[], { lines }) {
        rows.push({ line, cells: cells.map((cell) => cell.trim()) });
        line = first + lines;
        return null;
      },
    });
    return { rows, faults: [] };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { rows, faults: [{ line, cause: UNCLOSED }] };
  }
}
