// Short notes, and long texts that are spread over several messages.
import { clip } from '#libs/base';
import type { Answer } from '#libs/messages';
import type { Content } from '../posts/posts.ts';
import { codeBlocks, paragraph } from './blocks.ts';
import { blocksFit, MAX_BLOCK_CHARS, notificationText, textFits } from './limits.ts';
import { fenced } from './text.ts';

/** The size of one piece of code. It leaves room in the message for a heading. */
const CODE_PIECE_CHARS = MAX_BLOCK_CHARS - 1_000;
/** The size of one piece of text. A piece fits in a message even when every character has to be escaped. */
const TEXT_PIECE_CHARS = 600;

export function noteContent(text: string): Content {
  return { text: notificationText(text), blocks: paragraph(clip(text, MAX_BLOCK_CHARS)) };
}

/** Renders a headline and all of its code as messages. The messages are numbered if there is more than one. */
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

/** Splits a text into numbered messages with no blocks. Returns undefined if it needs more than `maxPages` messages. */
export function textPages(text: string, maxPages: number): Content[] | undefined {
  const toPage = (pieces: string[], number: number, total: number): Content => ({
    text: `${fenced(pieces.join(''))}\n${number}/${total}`,
    blocks: [],
  });
  const pages = pack(splitText(text, TEXT_PIECE_CHARS), (page) => textFits(toPage(page, maxPages, maxPages)));
  return pages.length > maxPages ? undefined : pages.map((page, index) => toPage(page, index + 1, pages.length));
}

/** Splits text into pieces of at most `max` characters, at line breaks where possible, and never inside a character. */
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
