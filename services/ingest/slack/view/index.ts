import type { Reply } from '#libs/messages';
import { clip } from '../clip.ts';
import type { Attachment, Content } from '../posts.ts';
import { blocksOf, paragraph } from './blocks.ts';
import { layOut, type Layout, type LayoutOptions, type Room } from './layout.ts';
import { blocksFit, MAX_BLOCK_CHARS, notificationOf, textFits } from './limits.ts';
import { fenced, fencedText } from './text.ts';

export { plainCard, richCard } from './card.ts';
export { planText, type Scene } from './sheet.ts';

const MAX_CHARTS = 2;

/** Tried in turn. Six tables keep a message under 50 blocks. */
const ROOMS: Room[] = [
  { text: 6_000, line: 1_000, rows: 30, columns: 20, tables: 6 },
  { text: 3_000, line: 500, rows: 15, columns: 20, tables: 6 },
  { text: 2_000, line: 200, rows: 10, columns: 12, tables: 6 },
  { text: 1_000, line: 100, rows: 5, columns: 8, tables: 3 },
  { text: 300, line: 60, rows: 3, columns: 5, tables: 1 },
];
/** Fits whatever the answer holds. */
const SMALLEST_ROOM: Room = { text: 80, line: 20, rows: 2, columns: 2, tables: 1 };

export interface View {
  content: Content;
  files: () => Attachment[];
}

export function richView(reply: Reply, uploadFailure?: string): View {
  return largestView(
    reply,
    { maxCharts: MAX_CHARTS, uploadFailure },
    (layout) => ({ text: notificationOf(layout.headline), blocks: blocksOf(layout, reply.request) }),
    blocksFit,
  );
}

/** For when Slack refuses the blocks. The empty list removes those of an earlier version of the message. */
export function plainView(reply: Reply, uploadFailure?: string): View {
  return largestView(
    reply,
    { maxCharts: 0, uploadFailure },
    (layout) => ({ text: fencedText(layout), blocks: [] }),
    textFits,
  );
}

export function noteContent(text: string): Content {
  return { text: notificationOf(text), blocks: paragraph(clip(text, MAX_BLOCK_CHARS)) };
}

/** All of a text as numbered messages, broken between lines where it can be. Undefined when it needs too many. */
export function textPages(text: string, maxPages: number): Content[] | undefined {
  const pageOf = (body: string, number: number, total: number): Content => ({
    text: `${fenced(body)}\n${number}/${total}`,
    blocks: [],
  });
  const bodies: string[] = [];
  // Even escaped, 600 characters fit a page.
  for (const [piece] of text.matchAll(/[^\n]{1,600}\n?|\n/gu)) {
    const last = bodies.at(-1);
    if (last !== undefined && textFits(pageOf(last + piece, maxPages, maxPages))) bodies.splice(-1, 1, last + piece);
    else if (bodies.push(piece) > maxPages) return undefined;
  }
  return bodies.map((body, index) => pageOf(body, index + 1, bodies.length));
}

function largestView(
  reply: Reply,
  options: Omit<LayoutOptions, 'room'>,
  render: (layout: Layout) => Content,
  fits: (content: Content) => boolean,
): View {
  const layoutIn = (room: Room): Layout => layOut(reply, { ...options, room });
  const room = ROOMS.find((candidate) => fits(render(layoutIn(candidate)))) ?? SMALLEST_ROOM;
  const layout = layoutIn(room);
  return { content: render(layout), files: layout.files };
}
