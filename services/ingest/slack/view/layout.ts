import { hash } from 'node:crypto';
import { clip, formatInstant, type Phrase } from '#libs/base';
import {
  missingTable,
  toPlots,
  type Answer,
  type Link,
  type Plot,
  type Reply,
  type Status,
  type Table,
} from '#libs/messages';
import { toCsv } from '#libs/replies';
import type { Attachment } from '../posts/posts.ts';
import { tableExcerpt, type Excerpt } from './excerpt.ts';
import { createCutter, type Sizes } from './sizes.ts';
import { factLines, footerWithoutBasis, warningLines } from './text.ts';

const MAX_CSV_FILES = 9;
const MAX_LINK_CHARS = 3_000;
const MARKS: Partial<Record<Status, string>> = { working: '⏳ ', refused: '⛔ ', failed: '⚠️ ' };

/**
 * A reply shortened to fit one message. If anything was cut, the footer says so and `files` returns the full content.
 */
export interface Layout {
  reading: string;
  headline: string;
  prose: string;
  code: string[];
  facts: NonNullable<Answer['facts']>;
  excerpts: Excerpt[];
  charts: Plot[];
  notices: string;
  links: Link[];
  footer: string[];
  files: () => Attachment[];
}

export interface LayoutOptions {
  sizes: Sizes;
  /** The most plots that are drawn as charts. Any further ones are shown as tables. */
  maxCharts: number;
  /** Why the files could not be uploaded. */
  uploadFailure: string | undefined;
}

export function layOut(reply: Reply, { sizes, maxCharts, uploadFailure }: LayoutOptions): Layout {
  const { request, answer, isExport } = reply;
  const plots = toPlots(answer);
  const tables = [
    ...(answer.tables ?? []),
    ...plots.slice(maxCharts).flatMap((plot) => missingTable(plot, answer, request.language)),
  ].filter(({ title, columns, rows }) => columns.length > 0 && (rows.length > 0 || title));
  const excerpts = tables.slice(0, isExport ? 0 : sizes.tables).map((table) => tableExcerpt(table, sizes, request));
  const cutTables = tables.filter((_, index) => excerpts[index]?.isCut ?? true);

  const { words, basis, isCut: isTextCut } = fitText(sizes, reply);

  function files(): Attachment[] {
    const stem = fileStem(reply);
    return [
      ...csvFiles(cutTables, stem),
      ...(answer.file ? [{ filename: `${stem}-${answer.file.name}`, content: answer.file.content }] : []),
      ...(isTextCut ? [{ filename: `${stem}.txt`, content: wholeText(reply) }] : []),
    ];
  }
  const remark = filesNote(isTextCut || tables.length > excerpts.length, uploadFailure)[request.language];
  // An export's headline already says that it comes as files.
  const needsRemark = isTextCut || (isExport ? uploadFailure !== undefined : cutTables.length > 0);
  return {
    ...words,
    excerpts,
    charts: plots.slice(0, maxCharts),
    footer: [...(needsRemark ? [remark] : []), ...basis, ...footerWithoutBasis(reply)],
    files,
  };
}

type FittedText = Pick<Layout, 'reading' | 'headline' | 'prose' | 'code' | 'facts' | 'notices' | 'links'>;

function fitText(
  sizes: Sizes,
  { status, answer, evidence }: Reply,
): { words: FittedText; basis: string[]; isCut: boolean } {
  const { fit, take, hasCut } = createCutter();
  const { reading = '', headline, paragraphs = [], facts = [] } = answer;
  const code = (answer.code ?? []).filter((text) => text.trim() !== '');
  const links = (evidence.links ?? []).map((link) => safeLink(link, sizes));
  const words = {
    reading: fit(reading, sizes.line),
    headline: (MARKS[status] ?? '') + (fit(headline.trim(), sizes.text) || '–'),
    prose: fit(paragraphs.join('\n\n').trim(), sizes.text),
    code: take(
      code,
      Math.max(
        countWithin(
          code.map(({ length }) => length),
          sizes.text,
        ),
        1,
      ),
    ).map((text) => fit(text, sizes.text)),
    facts: take(facts, sizes.rows).map(({ label, value }) => ({
      label: fit(label, sizes.line),
      value: fit(value, sizes.line),
    })),
    notices: fit(warningLines(evidence.notices), sizes.text),
    // A shortened URL would lead somewhere else, so a link is either shown whole or left for the attached file.
    links: take(
      links,
      countWithin(
        links.map(({ label, url }) => (url.length > MAX_LINK_CHARS ? Infinity : label.length + url.length)),
        sizes.text,
      ),
    ),
  };
  const basis = take(evidence.basis ?? [], sizes.rows).map((line) => fit(line, sizes.line));
  return { words, basis, isCut: hasCut() };
}

/** Counts how many sizes, from the start of the list, add up to no more than `max`. */
function countWithin(sizes: number[], max: number): number {
  let total = 0;
  return sizes.filter((size) => (total += size) <= max).length;
}

/** Puts the label on one line, and encodes the characters that would end a link in Slack's markup. */
function safeLink({ label, url }: Link, sizes: Sizes): Link {
  const { href, host } = new URL(url);
  return {
    label: clip(label.replaceAll(/\s+/g, ' ').trim() || host, sizes.line),
    url: href.replaceAll(/[|`]/g, encodeURIComponent),
  };
}

function wholeText({ answer, evidence }: Reply): string {
  const { reading, headline, paragraphs = [], code = [], facts = [] } = answer;
  const { notices, links = [], basis = [] } = evidence;
  const addresses = factLines(links.map(({ label, url }) => ({ label, value: url })));
  return [reading, headline, ...paragraphs, ...code, factLines(facts), warningLines(notices), addresses, ...basis]
    .filter(Boolean)
    .join('\n\n');
}

/**
 * Makes a file name without its extension, such as "dns.list-2026-09-15-1200-3fa9c1". The hash at the end tells the
 * file apart from others in the thread.
 */
function fileStem({ request, recipe, form, sequence }: Reply): string {
  const moment = formatInstant(request.asOf, request.timezone).replace(' ', '-').replace(':', '');
  return [recipe?.name ?? form?.of ?? 'answer', moment, hash('sha256', `${request.id}:${sequence}`).slice(0, 6)].join(
    '-',
  );
}

function filesNote(isShortened: boolean, uploadFailure: string | undefined): Phrase {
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

/**
 * Makes a CSV file for each table. Slack takes ten files at once, so the last CSV file holds all the remaining tables.
 */
function csvFiles(tables: Table[], stem: string): Attachment[] {
  return tables.slice(0, MAX_CSV_FILES).map((table, index) => ({
    filename: `${stem}-${index + 1}.csv`,
    content: toCsv(index === MAX_CSV_FILES - 1 ? tables.slice(index) : [table]),
  }));
}
