// Slack's limits on the size of a message.
import { clip } from '#libs/base';
import type { Content } from '../posts/posts.ts';
import { escapeText } from './text.ts';

/**
 * Slack's limit on the characters in a table's cells. We apply it to all of a message's text, which also avoids the
 * error `msg_blocks_too_long`.
 */
export const MAX_BLOCK_CHARS = 10_000;
/**
 * The longest text that `chat.update` accepts. The limit is counted here in bytes, which is stricter than characters.
 */
const MAX_TEXT_BYTES = 4_000;
const MAX_BLOCKS = 50;
const MAX_NOTIFICATION_CHARS = 300;

export function blocksFit({ blocks }: Content): boolean {
  return blocks.length <= MAX_BLOCKS && textLength(blocks) <= MAX_BLOCK_CHARS;
}

export function textFits({ text }: Content): boolean {
  return Buffer.byteLength(text) <= MAX_TEXT_BYTES;
}

export function notificationText(text: string): string {
  return escapeText(clip(text, MAX_NOTIFICATION_CHARS));
}

function textLength(node: unknown): number {
  if (typeof node !== 'object' || node === null) return 0;
  const address = 'url' in node ? String(node.url) : '';
  if ('text' in node && typeof node.text === 'string') return node.text.length + address.length;
  return Object.values(node).reduce((sum: number, part) => sum + textLength(part), 0);
}
