// The plain-text form of a message, for when Slack refuses its blocks.
import { footerLines, type Link, type Reply } from '#libs/messages';
import { textTable } from '#libs/replies';
import type { Layout } from './layout.ts';
import type { CardText } from './card-text.ts';

/** With `<` escaped, no text can become a mention or a labelled link. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function fencedText(layout: Layout): string {
  const { reading, headline, prose, code, facts, excerpts, notices, links, footer } = layout;
  const fence = fenced(
    reading,
    headline,
    prose,
    ...code,
    factLines(facts),
    ...excerpts.map(({ title, rows, numeric, caption }) =>
      [title, textTable(rows, numeric), caption].filter(Boolean).join('\n'),
    ),
    notices,
    footer.join('\n'),
  );
  return [fence, ...links.map(linkMarkup)].join('\n');
}

function linkMarkup({ label, url }: Link): string {
  // A backtick would open a code span, and take the link's closing bracket with it.
  return `<${escapeText(url)}|${escapeText(label).replaceAll('`', 'ˋ')}>`;
}

export function footerWithoutBasis(reply: Reply): string[] {
  return footerLines({ ...reply, evidence: { ...reply.evidence, basis: [] } });
}

export function fencedCard({ headline, facts, steps, warnings, footer }: CardText): string {
  return fenced(
    headline,
    factLines(facts),
    ...steps.map(({ title, diff, details, remarks }) =>
      [title, diff, ...details, warningLines(remarks)].filter(Boolean).join('\n'),
    ),
    warningLines(warnings),
    footer.join('\n'),
  );
}

export function warningLines(warnings: string[]): string {
  return warnings.map((warning) => `⚠️ ${warning}`).join('\n');
}

export function factLines(facts: Layout['facts']): string {
  return facts.map(({ label, value }) => `${label}: ${value}`).join('\n');
}

/** Paragraphs as one code block, inside which Slack formats nothing. */
export function fenced(...parts: string[]): string {
  // A zero-width space keeps backticks in the data from closing the fence.
  const body = escapeText(parts.filter(Boolean).join('\n\n')).replace(/`(?=`)/g, '`\u200b');
  return `\`\`\`\n${body}\n\`\`\``;
}
