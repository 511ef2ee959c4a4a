import type { Table } from '#libs/messages';
import { toCsv } from '#libs/replies';
import type { Attachment } from '../posts.ts';

const MAX_CSV_FILES = 9;

/** A file for each table. Slack takes ten at once, so the last holds any that remain. */
export function csvFiles(tables: Table[], stem: string): Attachment[] {
  return tables.slice(0, MAX_CSV_FILES).map((table, index) => ({
    filename: `${stem}-${index + 1}.csv`,
    content: toCsv(index === MAX_CSV_FILES - 1 ? tables.slice(index) : [table]),
  }));
}
