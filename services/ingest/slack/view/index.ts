import type { Reply } from '#libs/messages';
import { clip } from '../clip.ts';
import type { Attachment, Content } from '../posts.ts';
import { blocksOf, paragraph } from './blocks.ts';
import { layOut, type Layout, type LayoutOptions, type Room } from './layout.ts';
import { escapeText, fencedText } from './text.ts';

/** Slack's limit for a table's cells. Applied to all of a message's text, it also avoids `msg_blocks_too_long`. */
const MAX_BLOCK_CHARS = 10_000;
/** The most that `chat.update` takes. Counted in bytes, the stricter reading. */
const MAX_TEXT_BYTES = 4_000;
const MAX_NOTIFICATION_CHARS = 300;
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
    ({ blocks }) => textLength(blocks) <= MAX_BLOCK_CHARS,
  );
}

/** For when Slack refuses the blocks. The empty list removes those of an earlier version of the message. */
export function plainView(reply: Reply, uploadFailure?: string): View {
  return largestView(
    reply,
    { maxCharts: 0, uploadFailure },
    (layout) => ({ text: fencedText(layout), blocks: [] }),
    ({ text }) => Buffer.byteLength(text) <= MAX_TEXT_BYTES,
  );
}

export function noteContent(text: string): Content {
  return { text: notificationOf(text), blocks: paragraph(clip(text, MAX_BLOCK_CHARS)) };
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

function notificationOf(text: string): string {
  return escapeText(clip(text, MAX_NOTIFICATION_CHARS));
}

function textLength(node: unknown): number {
  if (typeof node !== 'object' || node === null) return 0;
  if ('text' in node && typeof node.text === 'string') return node.text.length;
  return Object.values(node).reduce((sum: number, part) => sum + textLength(part), 0);
}
