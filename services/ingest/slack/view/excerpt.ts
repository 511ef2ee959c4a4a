import { clip, counted, type Locale, type Phrase } from '#libs/base';
import { formatCell, formatCount, type Table } from '#libs/messages';
import { createCutter, type Sizes } from './sizes.ts';

/** What a message shows of a table. */
export interface Excerpt {
  title: string | undefined;
  /** Which columns hold amounts. */
  numeric: boolean[];
  /** The rows to show, starting with the header row. */
  rows: string[][];
  caption: string;
  isCut: boolean;
}

export function tableExcerpt(table: Table, sizes: Sizes, { language, timezone }: Locale): Excerpt {
  const { fit, hasCut } = createCutter();
  const columns = table.columns.slice(0, sizes.columns);
  const body = table.rows
    .slice(0, sizes.rows)
    .map((row) => columns.map(({ kind }, index) => formatCell(row[index] ?? null, kind, timezone)));
  const rows = [columns.map(({ label }) => label), ...body].map((row) =>
    row.map((text) => (text.trim() ? fit(text, sizes.line) : '–')),
  );

  const [total, width] = [table.rows.length, table.columns.length];
  const caption: Phrase[] = [
    body.length < total
      ? {
          en: `First ${body.length} of ${counted(total, 'row')}`,
          ko: `전체 ${formatCount(total)}행 중 처음 ${body.length}행`,
        }
      : { en: counted(total, 'row'), ko: `전체 ${total}행` },
  ];
  if (columns.length < width)
    caption.push({ en: `${columns.length} of ${width} columns`, ko: `${width}열 중 ${columns.length}열` });
  if (hasCut()) caption.push({ en: 'long values shortened', ko: '긴 값은 줄여서 표시' });
  return {
    title: table.title?.trim() ? clip(table.title, sizes.line) : undefined,
    numeric: columns.map(({ kind }) => kind !== 'text' && kind !== 'time'),
    rows,
    caption: caption.map((part) => part[language]).join(' · '),
    isCut: body.length < total || columns.length < width || hasCut(),
  };
}
