import stringWidth from 'string-width';
import type { Excerpt, Layout } from './layout.ts';

/** One long value should not push every other row's next column off the screen. */
const MAX_PADDED_WIDTH = 32;

/** Without `<`, nothing is a mention or a link's label. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** A whole reply as one code block, inside which Slack formats nothing. */
export function fencedText({ headline, prose, facts, excerpts, notices, footer }: Layout): string {
  const parts = [
    headline,
    prose,
    facts.map(({ label, value }) => `${label}: ${value}`).join('\n'),
    ...excerpts.map((excerpt) => [excerpt.title, alignedRows(excerpt), excerpt.caption].filter(Boolean).join('\n')),
    notices,
    footer.join('\n'),
  ];
  // A zero-width space keeps backticks in the data from closing the fence.
  const body = escapeText(parts.filter(Boolean).join('\n\n')).replace(/`(?=`)/g, '`\u200b');
  return `\`\`\`\n${body}\n\`\`\``;
}

export function alignedRows({ kinds, rows }: Excerpt): string {
  // A line break inside a value would pass for a row of its own.
  const cells = rows.map((row) => row.map((text) => text.replace(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/g, '↵')));
  const widths = kinds.map((_, column) =>
    Math.min(Math.max(...cells.map((row) => stringWidth(row[column] ?? ''))), MAX_PADDED_WIDTH),
  );
  const pad = (text: string, column: number): string =>
    text + ' '.repeat(Math.max((widths[column] ?? 0) - stringWidth(text), 0));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
