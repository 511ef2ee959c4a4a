import { formatCell, formatCount, type Answer, type Series, type Table } from '#libs/answer';
import { counted, type Language, type Locale, type Phrase } from '#libs/language';
import { footerLines, type Reply, type Status } from '#libs/messages';
import { clip } from '../clip.ts';
import type { Attachment } from '../posts.ts';
import { csvOf } from './csv.ts';
import { factLines, warningLines } from './text.ts';

const MAX_CSV_FILES = 9;
const MARKS: Partial<Record<Status, string>> = { working: '⏳ ', refused: '⛔ ', failed: '⚠️ ' };

/** How much of an answer a message shows. */
export interface Room {
  /** Characters of the headline, of the paragraphs and of the notices. */
  text: number;
  /** Characters of a cell, title or fact. */
  line: number;
  /** Rows of a table, and facts. */
  rows: number;
  columns: number;
  tables: number;
}

export interface Excerpt {
  title: string | undefined;
  /** Which columns hold amounts. */
  numeric: boolean[];
  /** The header first. */
  rows: string[][];
  caption: string;
}

/** A reply cut to a room. Whatever is cut is said to be, and is whole in `files`. */
export interface Layout {
  headline: string;
  prose: string;
  facts: NonNullable<Answer['facts']>;
  excerpts: Excerpt[];
  charts: Series[];
  notices: string;
  footer: string[];
  files: () => Attachment[];
}

export interface LayoutOptions {
  room: Room;
  /** Further series are shown as tables. */
  maxCharts: number;
  /** Why the files could not be uploaded. */
  uploadFailure: string | undefined;
}

export function layOut(reply: Reply, { room, maxCharts, uploadFailure }: LayoutOptions): Layout {
  const { request, answer, evidence, sequence } = reply;
  const series = (answer.series ?? []).filter(({ points }) => points.length > 0);
  const tables = [
    ...(answer.tables ?? []),
    ...series.slice(maxCharts).map((each) => seriesTable(each, request.language)),
  ].filter(({ title, columns, rows }) => columns.length > 0 && (rows.length > 0 || title));
  const excerpts = tables.slice(0, room.tables).map((table) => excerptOf(table, room, request));
  const cutTables = tables.filter((_, index) => excerpts[index]?.isCut ?? true);

  const { fit, hasCut } = createCutter();
  const allFacts = answer.facts ?? [];
  const prose = (answer.paragraphs ?? []).join('\n\n').trim();
  const notices = warningLines(evidence.notices);
  const words = {
    headline: (MARKS[reply.status] ?? '') + (fit(answer.headline.trim(), room.text) || '–'),
    prose: fit(prose, room.text),
    facts: allFacts
      .slice(0, room.rows)
      .map(({ label, value }) => ({ label: fit(label, room.line), value: fit(value, room.line) })),
    notices: fit(notices, room.text),
  };
  const isTextCut = hasCut() || allFacts.length > room.rows;

  function files(): Attachment[] {
    const stem = `${request.id}-${sequence}`;
    const content = [answer.headline, prose, factLines(allFacts), notices].filter(Boolean).join('\n\n');
    return [...csvFiles(cutTables, stem), ...(isTextCut ? [{ filename: `${stem}.txt`, content }] : [])];
  }
  const remark = filesRemark(isTextCut || tables.length > excerpts.length, uploadFailure)[request.language];
  return {
    ...words,
    excerpts,
    charts: series.slice(0, maxCharts),
    footer: [...(isTextCut || cutTables.length > 0 ? [remark] : []), ...footerLines(reply)],
    files,
  };
}

function createCutter(): { fit: typeof clip; hasCut: () => boolean } {
  let isCut = false;
  return {
    fit(text, max) {
      isCut ||= text.length > max;
      return clip(text, max);
    },
    hasCut: () => isCut,
  };
}

function excerptOf(table: Table, room: Room, { language, timezone }: Locale): Excerpt & { isCut: boolean } {
  const { fit, hasCut } = createCutter();
  const columns = table.columns.slice(0, room.columns);
  const body = table.rows
    .slice(0, room.rows)
    .map((row) => columns.map(({ kind }, index) => formatCell(row[index] ?? null, kind, timezone)));
  const rows = [columns.map(({ label }) => label), ...body].map((row) =>
    row.map((text) => (text.trim() ? fit(text, room.line) : '–')),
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
    title: table.title?.trim() ? clip(table.title, room.line) : undefined,
    numeric: columns.map(({ kind }) => kind !== 'text' && kind !== 'time'),
    rows,
    caption: caption.map((part) => part[language]).join(' · '),
    isCut: body.length < total || columns.length < width || hasCut(),
  };
}

function seriesTable({ title, kind, points }: Series, language: Language): Table {
  return {
    title,
    columns: [
      { label: { en: 'From', ko: '시작 시각' }[language], kind: 'time' },
      { label: title, kind },
    ],
    rows: points.map(({ at, value }) => [at, value]),
  };
}

/** A file for each table. Slack takes ten at once, so the last holds any that remain. */
function csvFiles(tables: Table[], stem: string): Attachment[] {
  return tables.slice(0, MAX_CSV_FILES).map((table, index) => ({
    filename: `${stem}-${index + 1}.csv`,
    content: csvOf(index === MAX_CSV_FILES - 1 ? tables.slice(index) : [table]),
  }));
}

function filesRemark(isShortened: boolean, uploadFailure: string | undefined): Phrase {
  if (uploadFailure !== undefined) {
    return {
      en: `⚠️ Only part of the answer is shown, and the file with all of it could not be uploaded (${uploadFailure}). Narrow the question, or ask an admin to check that the app may upload files.`,
      ko: `⚠️ 답변의 일부만 표시했으며, 전체 내용을 담은 파일은 올리지 못했습니다(${uploadFailure}). 질문 범위를 좁히거나 관리자에게 앱의 파일 업로드 권한 확인을 요청해 주세요.`,
    };
  }
  return isShortened
    ? {
        en: 'Shortened to fit. The rest is attached below.',
        ko: '내용이 길어 일부만 표시했습니다. 나머지는 아래 첨부 파일에 있습니다.',
      }
    : { en: 'The full list is in the CSV file below.', ko: '전체 목록은 아래 CSV 파일에 있습니다.' };
}
