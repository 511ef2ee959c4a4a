// Renders a card as one Slack message, as large as Slack's limits allow.
import { commandName, type Phrase } from '#libs/base';
import { cardHash, groupedBody, isLarge, nextActions, wholeBody } from '#libs/changes';
import { isFinal } from '#libs/messages';
import { buttonRow, type FixedAction } from './buttons.ts';
import type { FullPlanStatus } from '../posts/state.ts';
import type { Content } from '../posts/posts.ts';
import { cardBlocks } from './blocks.ts';
import { blocksFit, notificationText, textFits } from './limits.ts';
import { isLatest, shortCardText, cardText, type CardContext, type CardText, type CardSizes } from './card-text.ts';
import { withMentions } from './mentions.ts';
import { fencedCard } from './text.ts';

/** These sizes are tried in turn, largest first, until the card fits. Steps are dropped before warnings are. */
const SIZES: CardSizes[] = [
  { steps: 25, warnings: Infinity, part: 1_000 },
  { steps: 10, warnings: Infinity, part: 1_000 },
  { steps: 3, warnings: Infinity, part: 600 },
  { steps: 0, warnings: Infinity, part: 400 },
  { steps: 1, warnings: 30, part: 300 },
  { steps: 1, warnings: 8, part: 200 },
];
/** The last resort. With these sizes, any plan fits in a message. */
const SMALLEST_SIZES: CardSizes = { steps: 0, warnings: 2, part: 60 };

const FULL_PLAN_NOTES: Record<FullPlanStatus, Phrase> = {
  attached: {
    en: 'Shortened to fit. The full plan is attached in this thread as a text file.',
    ko: '내용이 길어 일부만 표시했습니다. 전체 계획은 이 스레드에 텍스트 파일로 첨부했습니다.',
  },
  posted: {
    en: 'Shortened to fit. The file could not be uploaded, so the full plan is posted in this thread as text.',
    ko: '내용이 길어 일부만 표시했습니다. 파일을 올리지 못해 전체 계획을 이 스레드에 메시지로 남겼습니다.',
  },
  missing: {
    en: 'Shortened to fit, and the full plan could be neither attached nor posted. Ask an admin to check that the app may upload files.',
    ko: '내용이 길어 일부만 표시했으며, 전체 계획은 첨부하지도 게시하지도 못했습니다. 관리자에게 앱의 파일 업로드 권한 확인을 요청해 주세요.',
  },
};
const UNSEEN = {
  en: 'A plan that cannot be read in full cannot be approved here.',
  ko: '전체를 볼 수 없는 계획은 여기서 승인할 수 없습니다.',
};
const NO_BUTTONS = { en: 'Slack refused the buttons of this card.', ko: 'Slack이 이 카드의 버튼을 거부했습니다.' };

export interface CardView {
  content: Content;
  /** Whether the card was shortened, so that the full plan has to be sent with it. */
  isCut: boolean;
}

/**
 * Renders a card as blocks. `fullPlan` says how the full plan was sent, once that is known. A shortened card offers
 * Approve only after the full plan can be read.
 */
export function richCard(context: CardContext, fullPlan: FullPlanStatus | undefined): CardView {
  const isReadable = fullPlan === 'attached' || fullPlan === 'posted';
  return largestCard(context, fullPlan, blocksFit, (text, isCut) => {
    const buttonActions = cardButtons(context).filter(({ to }) => to !== 'approve' || !isCut || isReadable);
    return {
      text: notificationText(text.headline),
      blocks: [...cardBlocks(text), ...buttonRow(buttonActions)],
    };
  });
}

/** Renders a card as plain text, for when Slack refuses the blocks. Buttons are blocks, so this card has no buttons. */
export function plainCard(context: CardContext, fullPlan: FullPlanStatus | undefined): CardView {
  const obstacles = [...context.obstacles, NO_BUTTONS];
  return largestCard({ ...context, obstacles }, fullPlan, textFits, (text) => ({
    text: fencedCard(text),
    blocks: [],
  }));
}

function largestCard(
  context: CardContext,
  fullPlan: FullPlanStatus | undefined,
  fits: (content: Content) => boolean,
  render: (text: CardText, isCut: boolean) => Content,
): CardView {
  const { language } = context.reply.request;
  function toView(text: CardText, isCut: boolean): CardView {
    const obstacles = [...context.obstacles, ...(isCut && fullPlan === 'missing' ? [UNSEEN] : [])];
    const remarks = [
      ...(isCut ? [FULL_PLAN_NOTES[fullPlan ?? 'attached']] : []),
      ...terminalFallback(context, obstacles),
    ];
    const warnings = [...text.warnings, ...remarks.map((remark) => remark[language])];
    return { content: withMentions(render({ ...text, warnings }, isCut), context.mentions), isCut };
  }

  const whole = isLarge(context.card) ? undefined : toView(cardText(context, wholeBody(context.card, language)), false);
  if (whole && fits(whole.content)) return whole;
  const grouped = groupedBody(context.card, language);
  const viewIn = (sizes: CardSizes): CardView => toView(shortCardText(context, grouped, sizes), true);
  return viewIn(SIZES.find((sizes) => fits(viewIn(sizes).content)) ?? SMALLEST_SIZES);
}

function terminalFallback({ card }: CardContext, obstacles: Phrase[]): Phrase[] {
  if (card.state !== 'pending' || obstacles.length === 0) return [];
  const command = `${commandName()} approvals approve ${card.id}`;
  return [
    ...obstacles,
    {
      en: `An approver can decide it from a terminal: ${command}`,
      ko: `승인자가 터미널에서 승인할 수 있습니다: ${command}`,
    },
  ];
}

function cardButtons(context: CardContext): FixedAction[] {
  const { reply, card } = context;
  if (!isLatest(context)) return [];
  const { id: requestId, language } = reply.request;
  const offers = nextActions(reply.cards ?? []);
  if (offers.stop && isLarge(card)) return [{ to: 'stop', planId: card.id, language }];
  // No buttons are shown while the program is still running after a round, because another card may follow.
  if (!isFinal(reply)) return [];
  if (offers.decide) {
    const plan = { planId: card.id, hash: cardHash(card), language };
    return (['approve', 'reject'] as const).map((to) => ({ to, ...plan }));
  }
  return (['undo', 'resume'] as const).filter((to) => offers[to]).map((to) => ({ to, requestId, language }));
}
