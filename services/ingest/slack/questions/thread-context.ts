import { clipBetweenValues } from '#libs/base';
import { typedText } from '#libs/understanding';

/** A text that is cut gets an ellipsis, which brings it to 4,000 characters. */
const MAX_CONTEXT_CHARS = 3_999;
const MAX_DEPTH = 12;
const WORD_KEYS = ['pretext', 'title', 'text', 'value', 'footer'];
const PART_KEYS = ['blocks', 'attachments', 'elements', 'fields', 'rows'];
const CONTROLS = new Set<unknown>(['actions', 'button']);

/** Collects the text from every part of a thread's first message. Alerts often have only attachments or blocks. */
export function messageText(message: unknown): string | undefined {
  // Repeated lines are dropped, because a message's `text` usually repeats its blocks as a fallback.
  const lines = new Set(collectLines(message, 0).filter((line) => line !== ''));
  return clipBetweenValues([...lines].join('\n'), MAX_CONTEXT_CHARS) || undefined;
}

function collectLines(node: unknown, depth: number): string[] {
  if (typeof node === 'string') return [typedText(node)];
  if (typeof node !== 'object' || node === null || depth > MAX_DEPTH) return [];
  const within = (part: unknown): string[] => collectLines(part, depth + 1);
  if (Array.isArray(node)) return node.flatMap(within);

  const part: Record<string, unknown> = { ...node };
  if (CONTROLS.has(part.type)) return [];
  if (part.type === 'rich_text_section' && Array.isArray(part.elements))
    return [part.elements.map(runText).join('').trim()];
  if (typeof part.title === 'string' && typeof part.value === 'string') return within(`${part.title}: ${part.value}`);
  const lines = [...WORD_KEYS, ...PART_KEYS].flatMap((key) => within(part[key]));
  return lines.length > 0 ? lines : within(part.fallback);
}

/** Returns the text of one run, which is a piece of a line of rich text. Slack does not escape the text of a run. */
function runText({ text, url }: { text?: unknown; url?: unknown }): string {
  return [text, url].find((words) => typeof words === 'string') ?? '';
}
