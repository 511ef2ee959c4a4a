// Turns a laid-out answer or card into Slack's Block Kit blocks.
import type {
  ContextBlock,
  KnownBlock,
  RichTextBlock,
  RichTextElement,
  RichTextLink,
  RichTextText,
  TableBlock,
} from '@slack/types';
import type { Locale } from '#libs/base';
import type { Link } from '#libs/messages';
import { textTable } from '#libs/replies';
import { chartBlock } from './chart.ts';
import type { Excerpt } from './excerpt.ts';
import type { Layout } from './layout.ts';
import type { CardText } from './card-text.ts';
import { warningLines } from './text.ts';

/** The longest first line that is shown in bold. More bold text than this is hard to read. */
const MAX_BOLD_CHARS = 300;

/** Every string goes in an element that Slack does not parse: rich text, `raw_text` or `plain_text`. */
export function answerBlocks(layout: Layout, locale: Locale): KnownBlock[] {
  const { reading, headline, prose, code, facts, excerpts, charts, notices, links, footer } = layout;
  return [
    ...(reading === '' ? [] : [smallPrint(reading)]),
    ...opening(headline),
    ...paragraph(prose),
    ...codeBlocks(code),
    ...factList(facts),
    ...charts.map((plot) => chartBlock(plot, locale)),
    ...excerpts.flatMap((excerpt, index) => [
      ...richText(excerpt.title === undefined ? [] : [[bold(excerpt.title)]]),
      // A message may hold only one table block, so any further table is shown as preformatted text.
      index === 0 ? tableBlock(excerpt) : preformatted(textTable(excerpt.rows, excerpt.numeric)),
      smallPrint(excerpt.caption),
    ]),
    ...paragraph(notices),
    ...richText(links.map((each) => [link(each)])),
    ...footer.map(smallPrint),
  ];
}

export function cardBlocks({ headline, facts, steps, warnings, footer }: CardText): KnownBlock[] {
  // All the steps share one block, because a message holds at most 50 blocks.
  const elements = steps
    .flatMap(({ title, diff, details, remarks }) => [
      ...richText([[bold(title)]]),
      ...(diff === '' ? [] : [preformatted(diff)]),
      ...paragraph(details.join('\n')),
      ...paragraph(warningLines(remarks)),
    ])
    .flatMap((block) => block.elements);
  return [
    ...richText([[bold(headline)]]),
    ...factList(facts),
    ...(elements.length > 0 ? [{ type: 'rich_text', elements } as const] : []),
    ...paragraph(warningLines(warnings)),
    ...footer.map(smallPrint),
  ];
}

export function paragraph(text: string): RichTextBlock[] {
  return richText(text === '' ? [] : [[regular(text)]]);
}

export function codeBlocks(code: string[]): RichTextBlock[] {
  return code.length > 0 ? [{ type: 'rich_text', elements: code.flatMap((text) => preformatted(text).elements) }] : [];
}

/** A model's headline can run to paragraphs, so only a short first line is bold. */
function opening(headline: string): RichTextBlock[] {
  const [first = ''] = headline.split('\n', 1);
  if (first.length > MAX_BOLD_CHARS) return paragraph(headline);
  const rest = headline.slice(first.length);
  return richText([[bold(first), ...(rest === '' ? [] : [regular(rest)])]]);
}

function factList(facts: Layout['facts']): RichTextBlock[] {
  return richText(facts.map(({ label, value }) => [bold(`${label}: `), regular(value || '–')]));
}

function richText(lines: RichTextElement[][]): RichTextBlock[] {
  if (lines.length === 0) return [];
  return [{ type: 'rich_text', elements: lines.map((elements) => ({ type: 'rich_text_section', elements })) }];
}

function regular(text: string): RichTextText {
  return { type: 'text', text };
}

function bold(text: string): RichTextText {
  return { ...regular(text), style: { bold: true } };
}

function link({ label, url }: Link): RichTextLink {
  return { type: 'link', text: label, url };
}

function preformatted(text: string): RichTextBlock {
  return { type: 'rich_text', elements: [{ type: 'rich_text_preformatted', elements: [regular(text)] }] };
}

function smallPrint(text: string): ContextBlock {
  return { type: 'context', elements: [{ type: 'plain_text', text, emoji: false }] };
}

function tableBlock({ numeric, rows }: Excerpt): TableBlock {
  return {
    type: 'table',
    column_settings: numeric.map((isAmount) => (isAmount ? { align: 'right' } : { is_wrapped: true })),
    rows: rows.map((row) => row.map((text) => ({ type: 'raw_text', text }))),
  };
}
