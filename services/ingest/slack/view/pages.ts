import { clip } from '#libs/base';
import type { Answer } from '#libs/messages';
import type { Content } from '../posts.ts';
import { codeBlocks, paragraph } from './blocks.ts';
import { blocksFit, MAX_BLOCK_CHARS, notificationOf, textFits } from './limits.ts';
import { fenced } from './text.ts';

/** Leaves a page room for its heading. */
const CODE_PIECE_CHARS = MAX_BLOCK_CHARS - 1_000;
/** Fits a page even when all of it is escaped. */
const TEXT_PIECE_CHARS = 600;

export function noteContent(text: string): Content {
  return { text: notificationOf(text), blocks: paragraph(clip(text, MAX_BLOCK_CHARS)) };
}

/** A headline and all of its code, numbered when they take more than one message. */
export function notePages({ headline, code = [] }: Answer): Content[] {
  const pageOf = (pieces: string[], number = ''): Content => {
    const { text, blocks } = noteContent(headline + number);
    return { text, blocks: [...blocks, ...codeBlocks(pieces)] };
  };
  const pieces = code.flatMap((program) => piecesOf(program, CODE_PIECE_CHARS));
  const pages = pack(pieces, (page) => blocksFit(pageOf(page, ' (999/999)')));
  if (pages.length <= 1) return [pageOf(pieces)];
  return pages.map((page, index) => pageOf(page, ` (${index + 1}/${pages.length})`));
}

/** All of a text as numbered messages with no blocks. Undefined when it needs too many. */
export function textPages(text: string, maxPages: number): Content[] | undefined {
  const pageOf = (pieces: string[], number: number, total: number): Content => ({
    text: `${fenced(pieces.join(''))}\n${number}/${total}`,
    blocks: [],
  });
  const pages = pack(piecesOf(text, TEXT_PIECE_CHARS), (page) => textFits(pageOf(page, maxPages, maxPages)));
  return pages.length > maxPages ? undefined : pages.map((page, index) => pageOf(page, index + 1, pages.length));
}

/** Broken between lines where it can be, and never on half a character. */
function piecesOf(text: string, max: number): string[] {
  return text.match(new RegExp(`[^]{1,${max - 1}}(?:$|\\n)|[^]{1,${max}}(?<![\\uD800-\\uDBFF])`, 'g')) ?? [];
}

function pack(pieces: string[], fits: (page: string[]) => boolean): string[][] {
  const pages: string[][] = [];
  for (const piece of pieces) {
    const last = pages.at(-1);
    if (last && fits([...last, piece])) last.push(piece);
    else pages.push([piece]);
  }
  return pages;
}
