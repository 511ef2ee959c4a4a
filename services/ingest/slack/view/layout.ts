import { hash } from 'node:crypto';
import { clip, formatInstant, type Phrase } from '#libs/base';
import type { Answer, Link, Reply, Series, Status } from '#libs/messages';
import type { Attachment } from '../posts.ts';
import { csvFiles } from './csv.ts';
import { excerptOf, seriesTable, type Excerpt } from './excerpt.ts';
import { createCutter, type Room } from './room.ts';
import { factLines, footerWithoutBasis, warningLines } from './text.ts';

const MAX_LINK_CHARS = 3_000;
const MARKS: Partial<Record<Status, string>> = { working: '⏳ ', refused: '⛔ ', failed: '⚠️ ' };

/** A reply cut to a room. Whatever is cut is said to be, and is whole in `files`. */
export interface Layout {
  headline: string;
  prose: string;
  code: string[];
  facts: NonNullable<Answer['facts']>;
  excerpts: Excerpt[];
  charts: Series[];
  notices: string;
  links: Link[];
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
  const { request, answer } = reply;
  const series = (answer.series ?? []).filter(({ points }) => points.length > 0);
  const tables = [
    ...(answer.tables ?? []),
    ...series.slice(maxCharts).map((each) => seriesTable(each, request.language)),
  ].filter(({ title, columns, rows }) => columns.length > 0 && (rows.length > 0 || title));
  const excerpts = tables.slice(0, room.tables).map((table) => excerptOf(table, room, request));
  const cutTables = tables.filter((_, index) => excerpts[index]?.isCut ?? true);

  const { words, basis, isCut: isTextCut } = wordsIn(room, reply);

  function files(): Attachment[] {
    const stem = fileStem(reply);
    return [
      ...csvFiles(cutTables, stem),
      ...(isTextCut ? [{ filename: `${stem}.txt`, content: wholeText(reply) }] : []),
    ];
  }
  const remark = filesRemark(isTextCut || tables.length > excerpts.length, uploadFailure)[request.language];
  return {
    ...words,
    excerpts,
    charts: series.slice(0, maxCharts),
    footer: [...(isTextCut || cutTables.length > 0 ? [remark] : []), ...basis, ...footerWithoutBasis(reply)],
    files,
  };
}

type Words = Pick<Layout, 'headline' | 'prose' | 'code' | 'facts' | 'notices' | 'links'>;

function wordsIn(room: Room, { status, answer, evidence }: Reply): { words: Words; basis: string[]; isCut: boolean } {
  const { fit, take, hasCut } = createCutter();
  const { headline, paragraphs = [], facts = [] } = answer;
  const code = (answer.code ?? []).filter((text) => text.trim() !== '');
  const links = (evidence.links ?? []).map((link) => safeLink(link, room));
  const words = {
    headline: (MARKS[status] ?? '') + (fit(headline.trim(), room.text) || '–'),
    prose: fit(paragraphs.join('\n\n').trim(), room.text),
    code: take(
      code,
      Math.max(
        countWithin(
          code.map(({ length }) => length),
          room.text,
        ),
        1,
      ),
    ).map((text) => fit(text, room.text)),
    facts: take(facts, room.rows).map(({ label, value }) => ({
      label: fit(label, room.line),
      value: fit(value, room.line),
    })),
    notices: fit(warningLines(evidence.notices), room.text),
    // Half an address leads somewhere else, so a link is whole or left to the file.
    links: take(
      links,
      countWithin(
        links.map(({ label, url }) => (url.length > MAX_LINK_CHARS ? Infinity : label.length + url.length)),
        room.text,
      ),
    ),
  };
  const basis = take(evidence.basis ?? [], room.rows).map((line) => fit(line, room.line));
  return { words, basis, isCut: hasCut() };
}

/** How many of the first sizes fit `max` together. */
function countWithin(sizes: number[], max: number): number {
  let total = 0;
  return sizes.filter((size) => (total += size) <= max).length;
}

/** On one line, and with nothing in the address that markup could end at. */
function safeLink({ label, url }: Link, room: Room): Link {
  const { href, host } = new URL(url);
  return {
    label: clip(label.replaceAll(/\s+/g, ' ').trim() || host, room.line),
    url: href.replaceAll(/[|`]/g, encodeURIComponent),
  };
}

function wholeText({ answer, evidence }: Reply): string {
  const { headline, paragraphs = [], code = [], facts = [] } = answer;
  const { notices, links = [], basis = [] } = evidence;
  const addresses = factLines(links.map(({ label, url }) => ({ label, value: url })));
  return [headline, ...paragraphs, ...code, factLines(facts), warningLines(notices), addresses, ...basis]
    .filter(Boolean)
    .join('\n\n');
}

/** "dns.list-2026-09-15-1200-3fa9c1". Its end tells it from any other file in the thread. */
function fileStem({ request, recipe, sequence }: Reply): string {
  const moment = formatInstant(request.asOf, request.timezone).replace(' ', '-').replace(':', '');
  return [recipe?.name ?? 'answer', moment, hash('sha256', `${request.id}:${sequence}`).slice(0, 6)].join('-');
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
