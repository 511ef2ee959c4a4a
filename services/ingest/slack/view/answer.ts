// Renders an answer as one Slack message. What does not fit Slack's limits is cut, and attached as a file.
import { HELP, isKeepable, type Reply, type Status } from '#libs/messages';
import { buttonRow, choiceRows, REVIEWS, type FixedAction } from './buttons.ts';
import type { Attachment, Content } from '../posts/posts.ts';
import { answerBlocks } from './blocks.ts';
import { layOut, type Layout, type LayoutOptions } from './layout.ts';
import { blocksFit, notificationText, textFits } from './limits.ts';
import type { Sizes } from './sizes.ts';
import { fencedText } from './text.ts';

const MAX_CHARTS = 2;
const NOT_ANSWERS = new Set<Status>(['working', 'clarify', 'refused']);

/** These sizes are tried in turn, largest first, until the message fits. */
const SIZES: Sizes[] = [
  { text: 6_000, line: 1_000, rows: 30, columns: 20, tables: 6 },
  { text: 3_000, line: 500, rows: 15, columns: 20, tables: 6 },
  { text: 2_000, line: 200, rows: 10, columns: 12, tables: 6 },
  { text: 1_000, line: 100, rows: 5, columns: 8, tables: 3 },
  { text: 300, line: 60, rows: 3, columns: 5, tables: 1 },
];
/** The last resort. With these sizes, any answer fits in a message. */
const SMALLEST_SIZES: Sizes = { text: 80, line: 20, rows: 2, columns: 2, tables: 1 };

export interface AnswerView {
  content: Content;
  files: () => Attachment[];
}

export function richView(reply: Reply, uploadFailure?: string): AnswerView {
  return largestView(
    reply,
    { maxCharts: MAX_CHARTS, uploadFailure },
    (layout) => ({
      text: notificationText(layout.headline),
      blocks: [...answerBlocks(layout, reply.request), ...choiceRows(reply), ...buttonRow(reviewButtons(reply))],
    }),
    blocksFit,
  );
}

/**
 * Renders the answer as plain text, for when Slack refuses the blocks. The empty `blocks` list removes the blocks of an
 * earlier version of the message.
 */
export function plainView(reply: Reply, uploadFailure?: string): AnswerView {
  return largestView(
    reply,
    { maxCharts: 0, uploadFailure },
    (layout) => ({ text: fencedText(layout), blocks: [] }),
    textFits,
  );
}

/** Only an answer that ran something can be rated, or has code to show. */
function reviewButtons(reply: Reply): FixedAction[] {
  const { request, status, recipe, form, programs = [] } = reply;
  const ranSomething = programs.length > 0 || form !== undefined || (recipe !== undefined && recipe.name !== HELP.name);
  if (!ranSomething || NOT_ANSWERS.has(status)) return [];
  return [...REVIEWS, ...(isKeepable(reply) ? (['watch'] as const) : [])].map((to) => ({
    to,
    requestId: request.id,
    language: request.language,
  }));
}

function largestView(
  reply: Reply,
  options: Omit<LayoutOptions, 'sizes'>,
  render: (layout: Layout) => Content,
  fits: (content: Content) => boolean,
): AnswerView {
  const layoutIn = (sizes: Sizes): Layout => layOut(reply, { ...options, sizes });
  const sizes = SIZES.find((candidate) => fits(render(layoutIn(candidate)))) ?? SMALLEST_SIZES;
  const layout = layoutIn(sizes);
  return { content: render(layout), files: layout.files };
}
