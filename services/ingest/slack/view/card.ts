import { commandName, type Phrase } from '#libs/base';
import { cardHash, nextActions } from '#libs/changes';
import { isFinal } from '#libs/messages';
import { buttonRow, type Choice } from '../buttons.ts';
import type { Handout } from '../post-state.ts';
import type { Content } from '../posts.ts';
import { sheetBlocks } from './blocks.ts';
import { blocksFit, notificationOf, textFits } from './limits.ts';
import { isLatest, shortSheet, wholeSheet, type Scene, type Sheet, type SheetRoom } from './sheet.ts';
import { fencedSheet } from './text.ts';

/** Tried in turn: steps give way before warnings do. */
const ROOMS: SheetRoom[] = [
  { steps: 10, warnings: Infinity, part: 1_000 },
  { steps: 3, warnings: Infinity, part: 600 },
  { steps: 0, warnings: Infinity, part: 400 },
  { steps: 1, warnings: 30, part: 300 },
  { steps: 1, warnings: 8, part: 200 },
];
/** Fits whatever the plan holds. */
const SMALLEST_ROOM: SheetRoom = { steps: 0, warnings: 2, part: 60 };

const WHEREABOUTS: Record<Handout, Phrase> = {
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
  /** Whether the full plan has to go with it. */
  isCut: boolean;
}

/** `handout` is what became of the full plan, once that is known. Approve waits until all of the plan can be read. */
export function richCard(scene: Scene, handout: Handout | undefined): CardView {
  const isHandedOut = handout === 'attached' || handout === 'posted';
  return largestCard(scene, handout, blocksFit, (sheet, isCut) => {
    const choices = choicesOf(scene).filter(({ to }) => to !== 'approve' || !isCut || isHandedOut);
    return { text: notificationOf(sheet.headline), blocks: [...sheetBlocks(sheet), ...buttonRow(choices)] };
  });
}

/** For when Slack refuses the blocks. Buttons are blocks, so it has none. */
export function plainCard(scene: Scene, handout: Handout | undefined): CardView {
  const obstacles = [...scene.obstacles, NO_BUTTONS];
  return largestCard({ ...scene, obstacles }, handout, textFits, (sheet) => ({ text: fencedSheet(sheet), blocks: [] }));
}

function largestCard(
  scene: Scene,
  handout: Handout | undefined,
  fits: (content: Content) => boolean,
  render: (sheet: Sheet, isCut: boolean) => Content,
): CardView {
  const { language } = scene.reply.request;
  function viewOf(sheet: Sheet, isCut: boolean): CardView {
    const obstacles = [...scene.obstacles, ...(isCut && handout === 'missing' ? [UNSEEN] : [])];
    const remarks = [...(isCut ? [WHEREABOUTS[handout ?? 'attached']] : []), ...wayOut(scene, obstacles)];
    const warnings = [...sheet.warnings, ...remarks.map((remark) => remark[language])];
    return { content: render({ ...sheet, warnings }, isCut), isCut };
  }
  const viewIn = (room: SheetRoom): CardView => viewOf(shortSheet(scene, room), true);

  const whole = viewOf(wholeSheet(scene), false);
  if (fits(whole.content)) return whole;
  return viewIn(ROOMS.find((room) => fits(viewIn(room).content)) ?? SMALLEST_ROOM);
}

function wayOut({ card }: Scene, obstacles: Phrase[]): Phrase[] {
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

function choicesOf(scene: Scene): Choice[] {
  const { reply, card } = scene;
  // While the program goes on after a round, another card may follow.
  if (!isLatest(scene) || !isFinal(reply)) return [];
  const { id: requestId, language } = reply.request;
  const offers = nextActions(reply.cards ?? []);
  if (offers.decide) {
    const plan = { planId: card.id, hash: cardHash(card), language };
    return (['approve', 'reject'] as const).map((to) => ({ to, ...plan }));
  }
  return (['undo', 'resume'] as const).filter((to) => offers[to]).map((to) => ({ to, requestId, language }));
}
