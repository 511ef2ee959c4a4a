import { textTable } from '#libs/result';
import type { Layout } from './layout.ts';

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
    ...excerpts.map(({ title, rows, numeric, caption }) =>
      [title, textTable(rows, numeric), caption].filter(Boolean).join('\n'),
    ),
    notices,
    footer.join('\n'),
  ];
  // A zero-width space keeps backticks in the data from closing the fence.
  const body = escapeText(parts.filter(Boolean).join('\n\n')).replace(/`(?=`)/g, '`\u200b');
  return `\`\`\`\n${body}\n\`\`\``;
}
