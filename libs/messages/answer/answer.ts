import { z } from 'zod';
import type { Language, Phrase } from '#libs/base';
import { Link } from './evidence.ts';

/** Cells hold exact values; a column's kind says how to show them. A percent is 0 to 100, a time is ISO 8601. */
export const Cell = z.union([z.string(), z.number(), z.null()]);
export type Cell = z.infer<typeof Cell>;

export const Column = z.object({
  label: z.string(),
  kind: z.enum(['text', 'count', 'bytes', 'percent', 'ms', 'time']),
});
export type Column = z.infer<typeof Column>;

/** A table in an answer. It holds every row, and each interface, such as Slack, decides how many rows to show. */
export const Table = z.object({
  title: z.string().optional(),
  columns: z.array(Column),
  rows: z.array(z.array(Cell)),
});
export type Table = z.infer<typeof Table>;

const Points = z.array(z.object({ at: z.string(), value: z.number() }));

/** A time series, oldest point first. `at` is the start of a point's interval. `toPlots` arranges it for drawing. */
export const Series = z.object({
  title: z.string(),
  /** Names the series among others that have the same title, such as one for each country. */
  group: z.string().optional(),
  kind: z.enum(['count', 'bytes', 'percent', 'ms']),
  points: Points,
  /** Set when the answer's words already give the figures that matter, so that text need not list every point. */
  isIllustration: z.literal(true).optional(),
  /** A second line, for the period that is compared. Its points are moved in time to lie over this series' points. */
  compared: z.object({ title: z.string(), points: Points }).optional(),
});
export type Series = z.infer<typeof Series>;

/** The content of a reply, for any interface, in the asker's language. Every string is plain text, never markup. */
export const Answer = z.object({
  /** The form that was read, in words. It is shown before the headline, so that a misreading shows. */
  reading: z.string().optional(),
  headline: z.string(),
  paragraphs: z.array(z.string()).optional(),
  /** Blocks of text to show in a fixed-width font, with their line breaks and indents. */
  code: z.array(z.string()).optional(),
  facts: z.array(z.object({ label: z.string(), value: z.string() })).optional(),
  tables: z.array(Table).optional(),
  /** What an export gives in place of `tables`, if they lack something that the answer shows in another way. */
  exported: z.array(Table).optional(),
  series: z.array(Series).optional(),
  /** An export that is not a table, such as a zone file. */
  file: z.object({ name: z.string(), content: z.string() }).optional(),
});
export type Answer = z.infer<typeof Answer>;

type ColumnOf<Row> = [label: Phrase, cell: (row: Row) => Cell | undefined, kind?: Column['kind']];

export function buildTable<Row>(rows: readonly Row[], columns: ColumnOf<Row>[], language: Language): Table {
  return {
    columns: columns.map(([label, , kind = 'text']) => ({ label: label[language], kind })),
    rows: rows.map((row) => columns.map(([, cell]) => cell(row) ?? null)),
  };
}

/** The repository issues in an answer's table, for an interface that can show them to a person one at a time. */
export const Triage = z.object({
  repository: z.string(),
  issues: z.array(z.object({ number: z.int(), answer: Answer, link: Link })),
});
export type Triage = z.infer<typeof Triage>;
