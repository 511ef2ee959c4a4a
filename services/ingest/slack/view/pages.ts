// Short notes, and long texts that are spread over several messages.
import { clip } from '#libs/base';
import type { Answer } from '#libs/messages';
import type { Content } from '../posts/posts.ts';
import { codeBlocks, paragraph } from './blocks.ts';
import { blocksFit, MAX_BLOCK_CHARS, notificationText, textFits } from './limits.ts';
import { fenced } from './text.ts';

/** Leaves a page room for its heading. */
const CODE_PIECE_CHARS = MAX_BLOCK_CHARS - 1_000;
/** Fits a page even when all of it is escaped. */
const TEXT_PIECE_CHARS = 600;

export function noteContent(text: string): Content {
  return { text: notificationText(text), blocks: paragraph(clip(text, MAX_BLOCK_CHARS)) };
}

/** A headline and all of its code, numbered when they take more than one message. */
export function notePages({ headline, code = [] }: Answer): Content[] {
  const toPage = (pieces: string[], number = ''): Content => {
    const { text, blocks } = noteContent(headline + number);
    return { text, blocks: [...blocks, ...codeBlocks(pieces)] };
  };
  const pieces = code.flatMap((program) => splitText(program, CODE_PIECE_CHARS));
  const pages = pack(pieces, (page) => blocksFit(toPage(page, ' (999/999)')));
  if (pages.length <= 1) return [toPage(pieces)];
  return pages.map((page, index) => toPage(page, ` (${index + 1}/${pages.length})`));
}

/** All of a text as numbered messages with no blocks. Undefined when it needs too many. */
export function textPages(text: string, maxPages: number): Content[] | undefined {
  const toPage = (pieces: string[], number: number, total: number): Content => ({
    text: `${fenced(pieces.join(''))}\n${number}/${total}`,
    blocks: [],
  });
  const pages = pack(splitText(text, TEXT_PIECE_CHARS), (page) => textFits(toPage(page, maxPages, maxPages)));
  return pages.length > maxPages ? undefined : pages.map((page, index) => toPage(page, index + 1, pages.length));
}

/** Broken between lines where it can be, and never on half a character. */
function splitText(text: string, max: number): string[] {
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
